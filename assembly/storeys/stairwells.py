"""Mends an upper storey where a flight comes up, which its views see poorly. In metres."""

from dataclasses import replace

import shapely
from shapely import LineString, Point, Polygon

from floorplan.assembly.dimensions import GRID, USUAL_THICKNESS
from floorplan.assembly.rooms.naming import used_as
from floorplan.assembly.storeys.parameters import StoreyParameters
from floorplan.core.plan import Floor
from floorplan.core.shapes import grown, polygons_of


def without_railings(floor: Floor, strip: Polygon) -> Floor:
    """A thin wall that stands free over a flight is its railing, or the far side of its well."""
    rooms, walls, reach = list(floor.rooms), floor.walls, USUAL_THICKNESS
    for k, room in enumerate(floor.rooms):
        slots = polygons_of(
            shapely.difference(grown(grown(room.outline, reach), -reach), room.outline)
        )
        for slot in (slot for slot in slots if slot.intersection(strip).area > slot.area / 4):
            whole = polygons_of(grown(grown(rooms[k].outline | slot, GRID), -GRID))
            is_used = slot.intersects([each.line for each in (*floor.doors, *floor.windows)]).any()
            if len(whole) == 1 and not is_used:
                rooms[k] = replace(room, outline=shapely.simplify(whole[0], GRID))
                walls = shapely.MultiPolygon(polygons_of(grown(grown(walls - slot, -GRID), GRID)))
    return replace(floor, rooms=tuple(rooms), walls=walls)


def with_stairwell(
    floor: Floor, strip: Polygon, path: LineString, params: StoreyParameters
) -> Floor:
    """Takes in a flight that comes up outside all rooms, since no view reached down it."""
    spaces, head = floor.spaces(), Point(path.coords[-1])
    *others, landing = sorted(spaces, key=head.distance, reverse=True)
    beside = grown(shapely.union_all([Polygon(), *others]), USUAL_THICKNESS)
    parts = polygons_of(grown(grown(strip - landing - beside, -0.05), 0.05))
    well = max(parts, key=shapely.area, default=Polygon())
    if (well - floor.walls).area < params.min_stairwell or not well.dwithin(landing, 0.01):
        return floor
    walls = (floor.walls | grown(well, USUAL_THICKNESS)) - grown(well | landing, 0.0005)
    first = min(floor.rooms, key=lambda room: room.outline.distance(well))
    rooms = [used_as(r, "hall") if r is first and r.kind == "closet" else r for r in floor.rooms]
    return replace(
        floor,
        rooms=(*rooms, used_as(replace(first, outline=well), "stairs")),
        walls=shapely.MultiPolygon(polygons_of(grown(grown(walls, -0.01), 0.01))),
        doors=tuple(door for door in floor.doors if not door.line.intersects(well)),
        windows=tuple(window for window in floor.windows if not window.line.intersects(well)),
    )
