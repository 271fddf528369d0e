"""A folder of results belongs to one home, which is known by its photographs."""

from collections.abc import Collection, Mapping
from pathlib import Path

import msgspec

from floorplan.core.errors import FloorplanError
from floorplan.core.ledger import LEDGER, STORE, ledger_json, read_ledger
from floorplan.core.output import write_files
from floorplan.store.archive import KeptPictures
from floorplan.store.migration import migrated_ledger, saved_photos
from floorplan.store.results import locked

RECORD = f"{STORE}/home.json"


class _Home(msgspec.Struct, frozen=True):
    digests: frozenset[str] = frozenset()  # of every panorama that a plan here has used
    size: int = 0  # the most that one plan used


def claim(
    folder: Path, used: Collection[str], pictures: Mapping[str, bytes], unused: Collection[str] = ()
) -> None:
    """Records the folder as this home's, or refuses if it holds another home's results.

    `used` are the digests of the panoramas on the home's plan, `pictures` their JPEGs, and `unused`
    the digests of the tour's other pictures.
    """
    used = frozenset(used)
    if used and (home := _recorded(folder)) and used <= home.digests:
        return
    with locked(folder):
        home, ledger = _recorded(folder), read_ledger(folder)
        if home is None:
            photos = saved_photos(folder)
            home, ledger = _Home(frozenset(photos), len(photos)), migrated_ledger(folder, photos)
        listed = (folder / name for name, entry in ledger.items() if entry.source)
        if not (any(path.exists() for path in listed) or any(folder.glob("plan*.json"))):
            home = _Home()
        elif not home.digests:
            if used:  # Nothing says whose results these are, so they become the user's own files.
                ledger = {name: entry for name, entry in ledger.items() if not entry.source}
        elif not _is_same(folder, home, used | home.digests.intersection(unused), pictures):
            raise FloorplanError(
                f"{folder} holds the results of another home, made from other photographs. "
                "Choose another -o, or move those results away."
            )
        home = _Home(home.digests | used, max(home.size, len(used)))
        record = msgspec.json.encode(home, order="sorted")
        write_files(folder, {LEDGER: ledger_json(ledger), RECORD: record}, STORE)


def _recorded(folder: Path) -> _Home | None:
    try:
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=_Home)
    except OSError, msgspec.DecodeError:
        return None


def _is_same(
    folder: Path, home: _Home, digests: frozenset[str], pictures: Mapping[str, bytes]
) -> bool:
    """Over half of the smaller set of panoramas must be in the other, as files or as views."""
    shared, half = len(digests & home.digests), min(home.size, len(digests)) / 2
    if shared > half:
        return True

    from floorplan.photos.preparing import jpeg_thumbnail
    from floorplan.photos.repeats import view_labels

    # A photograph that was exported again, resized or retagged is another file of the same view.
    old = [jpeg for digest, jpeg in KeptPictures(folder).items() if digest not in digests]
    new = [pictures[digest] for digest in digests - home.digests if digest in pictures]
    labels = view_labels(list(map(jpeg_thumbnail, old + new)))
    return shared + len(set(labels[: len(old)]) & set(labels[len(old) :])) > half
