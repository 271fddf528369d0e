"""What the page is told, as JSON."""

import json
from dataclasses import asdict
from typing import Any

from floorplan.core.choices import formats_named
from floorplan.core.plan import LEFT_OUT, FloorPlan
from floorplan.corrections.pointing.groups import places_for
from floorplan.editor.doubts import doubts
from floorplan.editor.session import Session
from floorplan.export.plan_json import plan_json
from floorplan.export.report.page import viewer_data
from floorplan.photos.reading import has_panorama_header

MAX_PLACES = 12


def state_of(session: Session) -> dict[str, Any]:
    with session.lock:
        version, outcome, settings = session.refresh(), session.outcome, session.settings
        plan, error = outcome.plan, session.error
        steps = {"canUndo": bool(session.done), "canRedo": bool(session.undone)}
    return steps | {
        "version": version,
        "frame": outcome.frame,
        "title": ", ".join(plan.presentation.address.splitlines()) or settings.tour.resolve().name,
        "units": settings.units,
        "plan": json.loads(plan_json(plan)),
        "viewer": viewer_data(plan, settings.units),
        "doubts": list(map(asdict, doubts(plan, settings.units))),
        "misfits": [
            {"line": number, "text": outcome.document.lines[number - 1], "cause": cause}
            for number, cause in outcome.misfits.items()
        ],
        "leftOut": [
            vars(entry)
            | {
                "canUse": entry.reason.startswith(LEFT_OUT)
                or has_panorama_header(settings.tour / entry.file)
            }
            for entry in plan.unplaced
        ],
        "formats": formats_named(["all"]),
        "error": error or None,
    }


def places_of(plan: FloorPlan, number: int) -> list[dict[str, Any]]:
    is_loose = 0 <= number < len(plan.floors) and not plan.floors[number].joined
    return [
        {
            "host": place.host,
            "at": place.door.line.centroid.coords[0],
            "to": place.host_door.line.centroid.coords[0],
            "pose": place.host_from_group.vector.tolist(),
            "score": round(float(place.odds), 2),
        }
        for place in (places_for(plan, number) if is_loose else [])[:MAX_PLACES]
    ]
