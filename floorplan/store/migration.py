"""Version 0.1.0 recorded neither a folder's home nor its edits. This reads them from its files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from floorplan.core.errors import FloorplanError
from floorplan.core.ledger import Entry, holds_pixels, read_ledger
from floorplan.core.plan import FloorPlan
from floorplan.export.plan_json import plan_digest, read_plan
from floorplan.store.archive import KeptPictures


def saved_photos(folder: Path) -> dict[str, str]:
    """File names by digest, from the folder's plans. Failing those, the cache's, without names."""
    photos = {digest: file for plan in _plans(folder) for digest, file in plan.photos().items()}
    return photos or dict.fromkeys(KeptPictures(folder), "")


def migrated_ledger(folder: Path, photos: Mapping[str, str]) -> dict[str, Entry]:
    """`reconstruct` removed the files of all other plans, so any that are here came from edits."""
    ledger = read_ledger(folder)
    sources = {entry.wanted: entry.source for entry in ledger.values()}
    original = model = sources.get("plan.json")
    # An edited plan.json leaves the ledger. Then any drawing may show an edit, while the model and
    # the report are taken to be the original's unless they show the plan as it is now.
    if original is None and sources.get("model.glb") not in set(map(plan_digest, _plans(folder))):
        model = sources.get("model.glb")
    for name, entry in ledger.items():
        if entry.source and holds_pixels(entry.wanted):
            ledger[name] = replace(entry, from_edit=entry.source != model, photos=dict(photos))
        elif entry.source:
            ledger[name] = replace(entry, from_edit=entry.source != original)
    return ledger


def _plans(folder: Path) -> Iterator[FloorPlan]:
    for path in sorted(folder.glob("plan*.json")):
        with suppress(FloorplanError):
            yield read_plan(path, quietly=True)
