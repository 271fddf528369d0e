"""A shower is part of its bathroom, though the layouts read its screen as a wall with a door."""

from collections.abc import Mapping
from dataclasses import replace

import shapely
from shapely import LineString, MultiPolygon, Polygon

from floorplan.assembly.rooms.naming import used_as
from floorplan.core.plan import Fixture, FixtureKind, Floor, Opening
from floorplan.core.shapes import grown, polygons_of, sides_of
from floorplan.looks.neighbours import rooms_at
from floorplan.models.siglip.prompts import Chances

MAX_AREA = 3.0  # m²
MIN_CHANCE = 0.5  # of a screen in the door, or of a stall behind it
MIN_WET = 0.8  # the chance of a bath or a shower, for either to be drawn
MIN_BATH, MAX_BATH = 1.4, 2.0  # metres long
FILLED = 0.85  # of its box, by a stall that is drawn as a rectangle
HAIR = 0.002  # metres


def with_showers_joined(
    floor: Floor,
    of_rooms: Mapping[Polygon, Chances],
    of_openings: Mapping[LineString, Chances],
    of_wet: Mapping[LineString, Chances],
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
                fixtures=(*floor.fixtures, *_in_stall(stall.outline, door, of_wet.get(door.line))),
            )
    return floor


def wet_kind(seen: Chances) -> FixtureKind | None:
    """A bath or a shower, if it is surely one of them."""
    if seen["bath"] + seen["shower"] < MIN_WET:
        return None
    return "bath" if seen["bath"] > seen["shower"] else "shower"


def is_bath_sized(fixture: Fixture) -> bool:
    return MIN_BATH <= fixture.back.length <= MAX_BATH


def _in_stall(stall: Polygon, door: Opening, seen: Chances | None) -> list[Fixture]:
    """What fills it, with its back to the far wall. Nothing, if it is no rectangle."""
    [box] = polygons_of(shapely.oriented_envelope(stall))
    back = max(map(LineString, sides_of(box)), key=lambda side: side.centroid.distance(door.line))
    shower = Fixture("shower", back, box.area / back.length)
    is_bath = seen and wet_kind(seen) == "bath" and is_bath_sized(shower)
    return [replace(shower, kind="bath") if is_bath else shower] * (stall.area > FILLED * box.area)
