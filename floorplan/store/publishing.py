"""Puts a plan's files in a folder, and decides which earlier ones stay."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from floorplan.core.choices import Format, formats_named
from floorplan.core.digests import digest_of
from floorplan.core.ledger import Entry, holds_pixels, made_under, unedited
from floorplan.core.plan import LEFT_OUT, FloorPlan
from floorplan.export.drawing.floors import DrawingOptions
from floorplan.export.formats import PlanFiles
from floorplan.export.plan_json import is_saved_at
from floorplan.store.ownership import claim
from floorplan.store.results import Written, locked, publish


def export_plan(
    plan: FloorPlan,
    folder: Path,
    formats: Iterable[str],
    look: DrawingOptions,
    unwanted: Collection[str] = (),
) -> Written:
    """With a new plan.json, the files of other plans are stale, unless those plans were edited.

    Earlier files go in any case if they are `unwanted`, or show a photograph that is left out.
    """
    chosen, files = formats_named(formats), PlanFiles(plan, look, partial(made_under, folder))
    contents = {name: data for kind in chosen for name, data in getattr(files, kind)().items()}
    source, photos = digest_of(files.document), plan.photos()
    is_edited = source != plan.origin
    left_out = {entry.file for entry in plan.unplaced if entry.reason.startswith(LEFT_OUT)}
    # Only a plan as it was reconstructed can tell that a left-out photograph had another name.
    is_strict = bool(left_out) and not is_edited

    def is_private(entry: Entry) -> bool:
        gone = [file for digest, file in entry.photos.items() if digest not in photos]
        return any(is_strict or file in left_out for file in gone)

    with locked(folder):
        if photos or not is_saved_at(plan, folder / "plan.json"):
            claim(folder, photos, plan.pictures)
        ours = unedited(folder)
        remove = {name for name, e in ours.items() if e.wanted in unwanted or is_private(e)}
        edits = {name for name, e in ours.items() if e.from_edit and e.source != source}
        keep = set() if is_edited else edits - remove
        written = publish(
            folder,
            contents,
            source,
            Format.JSON in chosen,
            list(files.notes),
            from_edit=is_edited,
            photos=files.photos,
            keys=files.keys,
            keep=keep,
            remove=remove,
        )
    notes = [
        f"{name} is kept: it shows another plan, and may hold your edits."
        for name in sorted(keep - contents.keys())
    ]
    exposed = {own.name for own in written.kept if left_out and holds_pixels(own.name)} - keep
    exposed |= {name for name in unwanted if (folder / name).exists()}
    notes += [
        f"{name} is yours or was edited, so it is kept with any photographs in it."
        for name in sorted(exposed)
    ]
    return replace(written, notes=written.notes + notes)
