"""Finds a tour's photographs."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from floorplan.core.errors import FloorplanError
from floorplan.core.ledger import is_ours
from floorplan.photos.cube_files import files_of, tiles_folder

# Pictures that hold something other than a stitched sphere, though they may be 2:1.
UNSTITCHED = {".insp", ".dng", ".gpr", ".36p"}
# Pictures by any of these names are read, or reported. Other files are not photographs.
SUFFIXES = UNSTITCHED | {
    ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif", ".bmp",
    ".heic", ".heif", ".hif",
}  # fmt: skip
VIDEOS = {".mp4", ".mov", ".insv", ".lrv", ".360", ".avi", ".mkv", ".osv"}
OVERLAY_SUFFIX = ".layout.jpg"
OVERLAY = re.compile(r".+\.layout(\.new\d*)?\.jpg")
# What systems keep on a card or a share: deleted files and previews.
SYSTEM_FOLDERS = {"$recycle.bin", "system volume information", "__macosx", "@eadir", "#recycle"}
PREVIEW = "preview.jpg"  # beside a cube map's tiles
MAX_PICTURES, MAX_FILES = 5000, 100_000  # more is a whole disk, given by mistake


class NoPhotographs(FloorplanError):
    pass


@dataclass(frozen=True, eq=False)
class TourFolder:
    path: Path
    photos: dict[str, Path]  # by their path within it; pictures that we wrote are not among them
    files: list[Path]  # of every kind


def find_photos(tour: Path) -> TourFolder:
    """In a folder and its subfolders."""
    if not tour.exists():
        raise FloorplanError(f"There is no folder {tour}.")
    if not tour.is_dir():
        raise FloorplanError(f"{tour} is a file: give its folder, or use `layout` for one room.")
    photos: set[Path] = set()
    files = []
    for count, path in enumerate(_files_in(tour), 1):
        files.append(path)
        if path.suffix.lower() in SUFFIXES and not is_ours(path):
            cube = tiles_folder(path)
            photos.add(cube if cube and cube.is_relative_to(tour) else path)
        if len(photos) > MAX_PICTURES or count > MAX_FILES:
            limit = f"{MAX_FILES:,} files" if count > MAX_FILES else f"{MAX_PICTURES:,} pictures"
            raise FloorplanError(f"{tour} holds more than {limit}: give the folder of one home.")
    if not photos:
        has_video = any(path.suffix.lower() in VIDEOS for path in files)
        hint = " Videos are not read: take still panoramas." if has_video else ""
        raise NoPhotographs(
            f"No photographs in {tour}: expected 360° pictures, such as JPEGs.{hint}"
        )
    for photo in sorted(photos):
        photos -= {*files_of(photo), photo / PREVIEW} - {photo}
    named = {path.relative_to(tour).as_posix(): path for path in sorted(photos)}
    return TourFolder(tour, named, sorted(files))


def _files_in(tour: Path) -> Iterator[Path]:
    """With those in subfolders, but none that is hidden. Linked folders are followed, each once."""

    def refuse(error: OSError) -> None:
        raise FloorplanError(f"Cannot read {error.filename}: {error.strerror}.")

    visited = {tour.resolve()}
    for folder, subfolders, names in os.walk(tour, onerror=refuse, followlinks=True):
        wanted = []
        for name in sorted(subfolders):
            real = Path(folder, name).resolve()
            is_above = real in tour.resolve().parents
            if not (is_hidden(name) or real in visited or is_above):
                visited.add(real)
                wanted.append(name)
        subfolders[:] = wanted
        paths = (Path(folder, name) for name in names if not is_hidden(name))
        yield from (path for path in paths if path.is_file() or not path.exists())


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in {*SYSTEM_FOLDERS, "lost+found"}
