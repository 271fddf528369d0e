"""A shower is part of its bathroom, though the layouts read its screen as a wall with a door."""

from collections.abc import Mapping
from dataclasses import replace

import shapely
from shapely import LineString, MultiPolygon, Polygon

from floorplan.assembly.rooms.naming import used_as
from floorplan.core.plan import Floor
from floorplan.core.shapes import grown, polygons_of
from floorplan.looks.neighbours import rooms_at
from floorplan.models.siglip.prompts import Chances

MAX_AREA = 3.0  # m²
MIN_CHANCE = 0.5  # of a screen in the door, or of a stall behind it
HAIR = 0.002  # metres


def with_showers_joined(
    floor: Floor, of_rooms: Mapping[Polygon, Chances], of_openings: Mapping[LineString, Chances]
) -> Floor:
    for door in floor.doors:
        rooms = sorted(rooms_at(door, floor), key=lambda room: room.area)
        if len(rooms) != 2 or rooms[0].area > MAX_AREA or rooms[1].kind != "bath":
            continue
        stall, bath = rooms
        seen = of_openings.get(door.line, {}), of_rooms.get(stall.outline, {})
        if max(each.get("shower", 0) for each in seen) < MIN_CHANCE:
            continue
        reach = door.thickness / 2 + HAIR
        both = shapely.union_all([grown(room.outline, reach) for room in rooms])
        others = [room for room in floor.rooms if room not in rooms]
        parts = polygons_of(grown(both, -reach))
        if len(parts) == 1 and not parts[0].intersects([room.outline for room in others]).any():
            joined = used_as(replace(bath, outline=shapely.simplify(parts[0], HAIR)), "bath")
            walls = grown(grown(floor.walls - joined.outline, -HAIR), HAIR)
            floor = replace(
                floor,
                rooms=tuple(joined if r is bath else r for r in floor.rooms if r is not stall),
                walls=MultiPolygon(polygons_of(walls)),
                doors=tuple(d for d in floor.doors if not d.line.centroid.within(joined.outline)),
            )
    return floor
