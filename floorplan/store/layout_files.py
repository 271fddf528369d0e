"""The files of `layout`, known by the view in their picture: names may repeat or change."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from floorplan.core.geometry import Pixels
from floorplan.core.ledger import read_ledger, unedited
from floorplan.photos.finding import OVERLAY_SUFFIX, TourFolder
from floorplan.photos.preparing import jpeg_thumbnail, level, thumbnail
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


def remove_layouts(tour: TourFolder, results: Path, photos: Collection[str]) -> list[Path]:
    """Removes the files of these photographs' views, from the tour and from the results."""
    folders = dict.fromkeys([results, *(path.parent for path in tour.files)]) if photos else {}
    holders = [
        folder
        for folder in folders
        if any(entry.wanted.endswith(OVERLAY_SUFFIX) for entry in read_ledger(folder).values())
    ]
    views, removed = [], []
    for photo in photos if holders else ():
        with suppress(UnusablePhoto):
            views.append(thumbnail(level(tour.photos[photo]).pixels))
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
