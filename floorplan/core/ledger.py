"""The ledger of a folder of results: which files we wrote there, and from what."""

import json
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from floorplan.core.digests import digest_of

STORE = ".floorplan"  # within the folder: the ledger, the lock, drafts, and the cache
LEDGER = f"{STORE}/written.json"


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    wanted: str  # its name, had no file been in the way
    source: str | None  # the digest of the plan that it shows. None if it never goes stale
    digests: tuple[str, ...]  # two while it is being replaced
    from_edit: bool = False  # that plan was edited, so `reconstruct` cannot make this file again
    photos: dict[str, str] = {}  # those whose pixels it holds: file names by digest
    key: str = ""  # of all that it was made from, if it is slow to make


def read_ledger(folder: Path) -> dict[str, Entry]:
    """By file name. With a damaged ledger, no file is known as ours."""
    try:
        return msgspec.convert(json.loads((folder / LEDGER).read_bytes()), dict[str, Entry])
    except OSError, ValueError:
        return {}


def ledger_json(entries: Mapping[str, Entry]) -> bytes:
    return json.dumps(msgspec.to_builtins(entries), indent=1, sort_keys=True).encode()


def unedited(folder: Path) -> dict[str, Entry]:
    """The entries whose files are still as we wrote them."""
    ledger, ours = read_ledger(folder), {}
    for path in sorted(folder.iterdir()) if ledger else ():
        if (entry := ledger.get(path.name)) and (digest := content_digest(path)) in entry.digests:
            ours[path.name] = replace(entry, digests=(digest,))
    return ours


def made_under(folder: Path, key: str) -> bytes | None:
    """The content of our file with this key, if it is still as we wrote it."""
    for name, entry in read_ledger(folder).items():
        if entry.key == key and (path := folder / name).is_file():
            data = path.read_bytes()
            if (digest_of(data),) == entry.digests[:1]:  # a second one is an earlier key's
                return data
    return None


def is_ours(path: Path) -> bool:
    entry = read_ledger(path.parent).get(path.name)
    return entry is not None and content_digest(path) in entry.digests


def content_digest(path: Path) -> str:
    return digest_of(path.read_bytes()) if path.is_file() and not path.is_symlink() else ""


def holds_pixels(name: str) -> bool:
    """Whether a plan's file of this name is the report, or a part of a textured model."""
    return name.startswith(("report.", "model"))
