"""plan.json, written and read. docs/formats.md describes its fields."""

import json
import logging
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import LineString, MultiPolygon, Polygon

from floorplan.core.digests import digest_of
from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Pose
from floorplan.core.observations import ROOM_KINDS, Boundary, Role, RoomLayout
from floorplan.core.plan import (
    Camera,
    Fixture,
    Flight,
    Floor,
    FloorPlan,
    Opening,
    Presentation,
    Room,
    Scale,
    Swing,
    Unplaced,
)
from floorplan.core.shapes import polygons_of, rings_of
from floorplan.export import schema
from floorplan.export.validation import faults, stale_areas

GRID = 0.001  # metres

log = logging.getLogger(__name__)


def plan_json(plan: FloorPlan, layout: RoomLayout | None = None) -> bytes:
    """With a `layout`, the network's reading of that one panorama is added."""
    document = {
        "format": schema.FORMAT,
        "scale": _scale(plan.scale),
        "floors": [floor_fields(floor) for floor in plan.floors],
        "unplaced": [vars(unplaced) for unplaced in plan.unplaced],
    }
    if given := {key: value for key, value in vars(plan.presentation).items() if value}:
        document["presentation"] = msgspec.to_builtins(given)
    if layout:
        document["layout"] = _layout(layout, plan.scale.camera_height)
    return (json.dumps(document, indent=1, allow_nan=False) + "\n").encode()


def plan_digest(plan: FloorPlan) -> str:
    return digest_of(plan_json(plan))


def read_plan(path: Path, quietly: bool = False) -> FloorPlan:
    try:
        stored = _decoded(path.read_bytes())
        if fault := next(faults(stored), None):
            raise ValueError(fault)
        for stale in () if quietly else stale_areas(stored):
            log.warning("In %s, %s", path.name, stale)
        return _plan(stored)
    except OSError as error:
        raise FloorplanError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise FloorplanError(f"Cannot use {path} as a plan: {error}.") from error


def plan_from_json(text: bytes) -> FloorPlan:
    """Of our own making, so it is not checked."""
    return _plan(_decoded(text))


def is_saved_at(plan: FloorPlan, path: Path) -> bool:
    try:
        return plan_json(read_plan(path, quietly=True)) == plan_json(plan)
    except FloorplanError:
        return False


def as_stored(plan: FloorPlan) -> FloorPlan:
    """To the millimetre, so that it loads equal and every format shows the same figures."""

    def snapped(shape: shapely.Geometry) -> list[Polygon]:
        return polygons_of(shapely.set_precision(shapely.make_valid(shape), GRID))

    def room(old: Room) -> Room:
        return replace(old, outline=max(snapped(old.outline), key=lambda part: part.area))

    floors = tuple(
        replace(
            floor,
            rooms=tuple(map(room, floor.rooms)),
            walls=MultiPolygon(snapped(floor.walls)),
            stairs=tuple(
                replace(f, outline=part) for f in floor.stairs for part in snapped(f.outline)
            ),
        )
        for floor in plan.floors
    )
    return replace(plan_from_json(plan_json(replace(plan, floors=floors))), pictures=plan.pictures)


def floor_fields(floor: Floor) -> dict[str, Any]:
    return {
        "name": floor.name,
        "joined": floor.joined,
        "apart_because": floor.apart_because,
        "advice": floor.advice,
        **_given(elevation=floor.elevation, stacked_by=floor.stacked_by),
        **_given(north=floor.north and _degrees(floor.north)),
        "cameras": [
            {
                "file": camera.file,
                "position": _round(camera.floor_from_camera.position),
                "heading": _degrees(camera.floor_from_camera.heading),
                "height": _round(camera.height),
                "confidence": _round(camera.confidence, 2),
                "digest": camera.digest,
                **_given(on_stairs=camera.on_stairs or None),
            }
            for camera in floor.cameras
        ],
        "rooms": [
            {
                "name": room.name,
                **_shape(room.outline),
                "area": _round(room.area, 2),
                "ceiling": _round(room.ceiling, 2),
                "confidence": _round(room.confidence, 2),
                **_given(kind=room.kind, presumed=room.presumed or None),
                **_given(counted=None if room.counted else False),
            }
            for room in floor.rooms
        ],
        "walls": [_shape(wall) for wall in floor.walls.geoms],
        "doors": [_opening(d) | {"swings": list(map(vars, d.swings))} for d in floor.doors],
        "windows": [_opening(window) for window in floor.windows],
        "stairs": list(map(_flight, floor.stairs)),
        **_given(fixtures=list(map(_fixture, floor.fixtures)) or None),
    }


def _given(**fields: Any) -> dict[str, Any]:
    """Those that have a value."""
    return {k: _round(v) if isinstance(v, float) else v for k, v in fields.items() if v is not None}


def _degrees(radians: float) -> float:
    return _round(math.degrees(radians) % 360, 2) % 360


def _fixture(fixture: Fixture) -> dict[str, Any]:
    back = _round(fixture.back.coords[:])
    return {"kind": fixture.kind, "back": back, "depth": _round(fixture.depth)}


def _flight(flight: Flight) -> dict[str, Any]:
    path = flight.path and _round(flight.path.coords[:])
    return _shape(flight.outline) | _given(direction=flight.direction, path=path, rise=flight.rise)


def _scale(scale: Scale) -> dict[str, Any]:
    fields = vars(scale) | {"camera_height": _round(scale.camera_height)}
    return {key: value for key, value in fields.items() if key != "estimate" or scale.is_questioned}


def _shape(polygon: Polygon) -> dict[str, Any]:
    outline, *holes = map(_round, rings_of(polygon))
    return {"polygon": outline, "holes": holes}


def _opening(opening: Opening) -> dict[str, Any]:
    fields = {"ends": _round(opening.line.coords[:]), "thickness": _round(opening.thickness)}
    fields |= _given(sill=opening.sill, top=opening.top)
    return fields | _given(kind=opening.kind, entrance=opening.entrance or None)


def _decoded(text: bytes) -> schema.Plan:
    document = json.loads(text)
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int) and version > schema.FORMAT:
        raise ValueError(f"its format, {version}, needs a newer floorplan")
    return msgspec.convert(document, schema.Plan)


def _plan(plan: schema.Plan) -> FloorPlan:
    scale, presentation = plan.scale, plan.presentation or schema.Presentation()
    return FloorPlan(
        tuple(map(_read_floor, plan.floors)),
        tuple(Unplaced(entry.file, entry.reason) for entry in plan.unplaced),
        Scale(
            scale.camera_height, scale.source, scale.uncertainty, tuple(scale.cues), scale.estimate
        ),
        presentation=Presentation(**msgspec.structs.asdict(presentation)),
    )


def _read_floor(floor: schema.Floor) -> Floor:
    def shape(stored: schema.Shape | schema.Room) -> Polygon:
        polygon = Polygon(stored.polygon, stored.holes)  # which rounding may have left pinched
        return (
            polygon if polygon.is_valid else max(polygons_of(polygon.buffer(0)), key=shapely.area)
        )

    def opening(stored: schema.Window) -> Opening:
        found = Opening(LineString(stored.ends), stored.thickness, sill=stored.sill, top=stored.top)
        if not isinstance(stored, schema.Door):
            return found
        leaves = tuple(Swing(swing.hinge, swing.side) for swing in stored.swings)
        return replace(found, swings=leaves, kind=stored.kind, entrance=stored.entrance)

    def camera(stored: schema.Camera) -> Camera:
        pose = Pose(*stored.position, math.radians(stored.heading))
        return Camera(
            stored.file, pose, stored.height, stored.confidence, stored.digest, stored.on_stairs
        )

    def flight(stored: schema.Flight) -> Flight:
        path = LineString(stored.path) if stored.path else None
        return Flight(shape(stored), stored.direction, path, stored.rise)

    walls = MultiPolygon([(wall.polygon, wall.holes) for wall in floor.walls])
    if not walls.is_valid:  # rounding can pinch one
        walls = MultiPolygon(polygons_of(shapely.make_valid(walls, method="structure")))
    return Floor(
        name=floor.name,
        joined=floor.joined,
        cameras=tuple(map(camera, floor.cameras)),
        rooms=tuple(
            Room(r.name, shape(r), r.ceiling, r.confidence, r.kind, r.presumed, r.counted)
            for r in floor.rooms
        ),
        walls=walls,
        doors=tuple(map(opening, floor.doors)),
        windows=tuple(map(opening, floor.windows)),
        stairs=tuple(map(flight, floor.stairs)),
        fixtures=tuple(Fixture(f.kind, LineString(f.back), f.depth) for f in floor.fixtures),
        apart_because=floor.apart_because,
        advice=tuple(floor.advice),
        elevation=floor.elevation,
        stacked_by=floor.stacked_by,
        north=floor.north and math.radians(floor.north),
    )


def _layout(layout: RoomLayout, camera_height: float) -> dict[str, Any]:
    def line(boundary: Boundary) -> dict[str, Any]:
        depth = boundary.depth * camera_height
        return {"depth": _round(depth), "uncertainty": _round(depth * boundary.spread)}

    fields = {"room": line(layout.room), "far": line(layout.farthest)}
    fields["roles"] = {role.name.lower(): _round(layout.chance_of(role), 2) for role in Role}
    if layout.kinds is not None:
        fields["kinds"] = dict(zip(ROOM_KINDS, _round(layout.kinds, 2), strict=True))
    return fields


def _round(values: ArrayLike, digits: int = 3) -> Any:
    return (np.asarray(values, float).round(digits) + 0.0).tolist()  # adding zero clears -0.0
