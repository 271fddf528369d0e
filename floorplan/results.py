"""A folder of results. A ledger says which files are ours and unedited: only those are touched."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec
from filelock import FileLock

from floorplan.fingerprints import digest_of
from floorplan.output import DRAFTS, write_files, writing_to

STORE = ".floorplan"  # within the folder: the ledger, the lock, drafts, and the cache
LEDGER = f"{STORE}/written.json"


@dataclass(frozen=True)
class Written:
    files: list[Path]
    kept: dict[Path, Path]  # each file of the user's that was in the way, and where ours went
    notes: list[str]


class _Entry(msgspec.Struct, frozen=True):
    wanted: str  # its name, had no file been in the way
    source: str | None  # the digest of the plan that it shows. None if it never goes stale
    digests: tuple[str, ...]  # two while it is being replaced


def publish(
    folder: Path,
    contents: Mapping[str, bytes],
    source: str | None = None,
    supersedes: bool = False,
    notes: Sequence[str] = (),
) -> Written:
    """Files from another `source` go: those of the same formats, or all if this `supersedes`."""
    with locked(folder):
        ours = _unedited(folder)
        names = {name: _free_name(folder, name, data, ours) for name, data in contents.items()}
        new = {names[n]: _Entry(n, source, (digest_of(data),)) for n, data in contents.items()}
        # A kill between two renames must leave both the old and the new known as ours.
        either = ours | {
            name: _Entry(entry.wanted, source, entry.digests + ours[name].digests)
            if name in ours
            else entry
            for name, entry in new.items()
        }
        files = {names[name]: data for name, data in contents.items()}
        _, *paths = write_files(folder, {LEDGER: _ledger(either), **files}, STORE)

        suffixes = {Path(name).suffix for name in contents}
        for name, entry in ours.items():
            outdated = source and entry.source and entry.source != source
            stale = outdated and (supersedes or Path(name).suffix in suffixes)
            if name in new:
                continue
            if stale or entry.wanted in contents:
                (folder / name).unlink()
            else:
                new[name] = entry
        write_files(folder, {LEDGER: _ledger(new)}, STORE)
    kept = {folder / name: folder / used for name, used in names.items() if used != name}
    return Written(paths, kept, list(notes))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One run at a time writes to a folder. So any drafts in it were left by a kill."""
    with writing_to(folder):
        (folder / STORE).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / STORE / "lock"):
            for draft in (folder / STORE).glob(DRAFTS):
                draft.unlink()
            yield


def _unedited(folder: Path) -> dict[str, _Entry]:
    """With a damaged ledger, no file is known as ours."""
    try:
        ledger = msgspec.convert(json.loads((folder / LEDGER).read_bytes()), dict[str, _Entry])
    except (OSError, ValueError):
        return {}
    ours = {}
    for path in folder.iterdir():
        if (entry := ledger.get(path.name)) and (digest := _digest(path)) in entry.digests:
            ours[path.name] = _Entry(entry.wanted, entry.source, (digest,))
    return ours


def _digest(path: Path) -> str:
    return digest_of(path.read_bytes()) if path.is_file() and not path.is_symlink() else ""


def _free_name(folder: Path, name: str, data: bytes, ours: Mapping[str, _Entry]) -> str:
    """`plan.svg`, or else `plan.new.svg`, `plan.new2.svg` and so on."""
    stem, suffix = Path(name).stem, Path(name).suffix
    others = (f"{stem}.new{number if number > 1 else ''}{suffix}" for number in count(1))
    while name not in ours and _is_taken(folder / name, data):
        name = next(others)
    return name


def _is_taken(path: Path, data: bytes) -> bool:
    return path.is_symlink() or (path.exists() and _digest(path) != digest_of(data))


def _ledger(entries: Mapping[str, _Entry]) -> bytes:
    return json.dumps(msgspec.to_builtins(entries), indent=1, sort_keys=True).encode()
