"""Writes a folder of results. Only files that the ledger knows as ours and unedited are touched."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace

from floorplan.core.digests import digest_of
from floorplan.core.ledger import (
    LEDGER,
    STORE,
    Entry,
    content_digest,
    holds_pixels,
    ledger_json,
    unedited,
)
from floorplan.core.output import DRAFTS, write_files, writing_to


@dataclass(frozen=True)
class Written:
    files: list[Path]
    kept: dict[Path, Path]  # each file of the user's that was in the way, and where ours went
    notes: list[str]
    removed: list[Path] = field(default_factory=list)


def publish(
    folder: Path,
    contents: Mapping[str, bytes],
    source: str | None = None,
    supersedes: bool = False,
    notes: Sequence[str] = (),
    *,
    from_edit: bool = False,
    photos: Mapping[str, str] | None = None,
    keys: Mapping[str, str] | None = None,
    keep: Collection[str] = (),
    remove: Collection[str] = (),
) -> Written:
    """Files from another `source` go: those of the same formats, or all if this `supersedes`.

    Whatever their source, our files named in `keep` stay, and those in `remove` go.
    `from_edit`, `photos` and each file's key in `keys` are as in the ledger's `Entry`.
    """
    with locked(folder):
        ours = unedited(folder)
        free = ours.keys() - keep
        names = {name: _free_name(folder, name, data, free) for name, data in contents.items()}
        new = {}
        for name, data in contents.items():
            shown = dict(photos) if photos and holds_pixels(name) else {}
            key = (keys or {}).get(name, "")
            new[names[name]] = Entry(name, source, (digest_of(data),), from_edit, shown, key)
        # A kill between two renames must leave both the old and the new known as ours.
        either = ours | new
        for name in ours.keys() & new.keys():
            old, entry = ours[name], new[name]
            either[name] = replace(
                entry, digests=entry.digests + old.digests, photos=entry.photos | old.photos
            )
        files = {names[name]: data for name, data in contents.items()}
        _, *paths = write_files(folder, {LEDGER: ledger_json(either), **files}, STORE)

        suffixes, removed = {Path(name).suffix for name in contents}, []
        for name, entry in ours.items():
            outdated = source and entry.source and entry.source != source
            stale = outdated and (supersedes or Path(name).suffix in suffixes)
            if name in new:
                continue
            if name in remove or (name in free and (stale or entry.wanted in contents)):
                (folder / name).unlink()
                removed.append(folder / name)
            else:
                new[name] = entry
        write_files(folder, {LEDGER: ledger_json(new)}, STORE)
    kept = {folder / name: folder / used for name, used in names.items() if used != name}
    return Written(paths, kept, list(notes), removed)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One run at a time writes to a folder. So any drafts in it were left by a kill. It nests."""
    with writing_to(folder):
        (folder / STORE).mkdir(parents=True, exist_ok=True)
        with FileLock((folder / STORE / "lock").resolve(), is_singleton=True):
            for draft in (folder / STORE).glob(DRAFTS):
                draft.unlink()
            yield


def _free_name(folder: Path, name: str, data: bytes, replaceable: Collection[str]) -> str:
    """`plan.svg`, or else `plan.new.svg`, `plan.new2.svg` and so on."""
    stem, suffix = Path(name).stem, Path(name).suffix
    others = (f"{stem}.new{number if number > 1 else ''}{suffix}" for number in count(1))
    while name not in replaceable and _is_taken(folder / name, data):
        name = next(others)
    return name


def _is_taken(path: Path, data: bytes) -> bool:
    return path.is_symlink() or (path.exists() and content_digest(path) != digest_of(data))
