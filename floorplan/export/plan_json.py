"""plan.json. docs/formats.md describes its fields."""

import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from shapely import Polygon

from floorplan.observations import ROOM_KINDS, Boundary, Role, RoomLayout
from floorplan.plan import Floor, FloorPlan, Opening
from floorplan.shapes import rings_of

FORMAT = 1


def plan_json(plan: FloorPlan, layout: RoomLayout | None = None) -> bytes:
    """With a `layout`, the network's reading of that one panorama is added."""
    document = {
        "format": FORMAT,
        "scale": asdict(plan.scale) | {"camera_height": _round(plan.scale.camera_height)},
        "floors": [floor_fields(floor) for floor in plan.floors],
        "unplaced": [asdict(unplaced) for unplaced in plan.unplaced],
    }
    if layout:
        document["layout"] = _layout(layout, plan.scale.camera_height)
    return (json.dumps(document, indent=1, allow_nan=False) + "\n").encode()


def floor_fields(floor: Floor) -> dict[str, Any]:
    return {
        "name": floor.name,
        "joined": floor.joined,
        "apart_because": floor.apart_because,
        "advice": floor.advice,
        "cameras": [
            {
                "file": camera.file,
                "position": _round(camera.floor_from_camera.position),
                "heading": _round(math.degrees(camera.floor_from_camera.heading) % 360, 2) % 360,
                "height": _round(camera.height),
                "confidence": _round(camera.confidence, 2),
            }
            for camera in floor.cameras
        ],
        "rooms": [
            {
                "name": room.name,
                **_shape(room.outline),
                "area": _round(room.outline.area, 2),
                "ceiling": _round(room.ceiling, 2),
                "confidence": _round(room.confidence, 2),
            }
            for room in floor.rooms
        ],
        "walls": [_shape(wall) for wall in floor.walls.geoms],
        "doors": [_opening(door) for door in floor.doors],
        "windows": [_opening(window) for window in floor.windows],
        "stairs": [_shape(flight) for flight in floor.stairs],
    }


def _shape(polygon: Polygon) -> dict[str, Any]:
    outline, *holes = map(_round, rings_of(polygon))
    return {"polygon": outline, "holes": holes}


def _opening(opening: Opening) -> dict[str, Any]:
    return {"ends": _round(opening.line.coords[:]), "thickness": _round(opening.thickness)}


def _layout(layout: RoomLayout, camera_height: float) -> dict[str, Any]:
    def line(boundary: Boundary) -> dict[str, Any]:
        depth = boundary.depth * camera_height
        return {"depth": _round(depth), "uncertainty": _round(depth * boundary.spread)}

    fields = {"room": line(layout.room), "far": line(layout.sight)}
    fields["roles"] = {role.name.lower(): _round(layout.chance_of(role), 2) for role in Role}
    if layout.kinds is not None:
        fields["kinds"] = dict(zip(ROOM_KINDS, _round(layout.kinds, 2), strict=True))
    return fields


def _round(values: ArrayLike, digits: int = 3) -> Any:
    return (np.asarray(values, float).round(digits) + 0.0).tolist()  # adding zero clears -0.0
