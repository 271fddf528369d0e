"""The files of `layout`, known by the view in their picture: names may repeat or change."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from floorplan.core.geometry import Pixels
from floorplan.core.ledger import read_ledger, unedited
from floorplan.photos.finding import OVERLAY_SUFFIX
from floorplan.photos.preparing import jpeg_thumbnail, prepared, thumbnail
from floorplan.photos.reading import UnusablePhoto
from floorplan.photos.repeats import correlation
from floorplan.store.results import Written, locked, publish

SAME_VIEW = 0.4  # correlation of a photograph with a picture that has lines drawn over it


def publish_layout(folder: Path, contents: Mapping[str, bytes], panorama: Pixels) -> Written:
    """The files of another photograph with the same name are kept."""
    view, keep = thumbnail(panorama), []
    with locked(folder):
        for wanted, picture, names in _layouts(folder):
            if wanted in contents and not _shows(picture, view):
                keep += names
        return publish(folder, contents, keep=keep)


def remove_layouts(folders: Iterable[Path], photos: Iterable[Path]) -> list[Path]:
    """Removes from these folders the files of these photographs' views, and returns them."""
    holders = [
        folder
        for folder in folders
        if any(entry.wanted.endswith(OVERLAY_SUFFIX) for entry in read_ledger(folder).values())
    ]
    views, removed = [], []
    for photo in photos if holders else ():
        with suppress(UnusablePhoto):
            views.append(thumbnail(prepared(photo).pixels))
    for folder in holders:
        for _, picture, names in _layouts(folder):
            if any(_shows(picture, view) for view in views):
                removed += publish(folder, {}, remove=names).removed
    return removed


def _layouts(folder: Path) -> Iterator[tuple[str, Path, list[str]]]:
    """For each picture of ours: its wanted name, its path, and the names of its run's files."""
    ours = unedited(folder)
    for name, entry in ours.items():
        if entry.wanted.endswith(OVERLAY_SUFFIX):
            yield entry.wanted, folder / name, [n for n in ours if Path(n).stem == Path(name).stem]


def _shows(picture: Path, view: Pixels) -> bool:
    return correlation(jpeg_thumbnail(picture.read_bytes()), view) > SAME_VIEW
