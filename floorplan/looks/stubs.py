"""Thin walls that stand within one room, and may be a cabinet's side or a screen. Metres."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import shapely
from shapely import LineString, MultiPolygon, Polygon

from floorplan.core.geometry import length_of
from floorplan.core.plan import Floor, Opening
from floorplan.core.shapes import grown, polygons_of, rings_of
from floorplan.models.siglip.prompts import Chances

MAX_THICKNESS, MIN_LENGTH = 0.16, 0.4
MAX_LEAF = 1.1  # a shorter one that stands free is a door's open leaf
STRAIGHT = 0.9  # the share of its box that a stub fills
NO_WALL, MIN_CHANCE = ("cabinet", "wardrobe", "shower", "railing"), 0.75
HAIR = 0.002


def stubs_of(floor: Floor) -> list[Opening]:
    """Each as an opening that would take it away. One that holds a door is a wall."""
    found, doors = [], [door.line for door in floor.doors]
    for room in floor.rooms:
        closed = grown(grown(room.outline, MAX_THICKNESS / 2), -MAX_THICKNESS / 2)
        for piece in polygons_of(grown(grown(closed - room.outline, -HAIR), HAIR)):
            [box] = polygons_of(shapely.oriented_envelope(piece))
            [corners] = rings_of(box)
            sides = length_of(corners[1:3] - corners[:2])
            ends = corners[[[0, 3], [1, 2]] if sides[0] > sides[1] else [[0, 1], [3, 2]]].mean(1)
            is_stub = sides.max() > MIN_LENGTH and sides.min() < MAX_THICKNESS
            if is_stub and piece.area > STRAIGHT * box.area and not box.intersects(doors).any():
                found.append(Opening(LineString(ends), float(sides.min())))
    return found


def without_stubs(
    floor: Floor, stubs: Sequence[Opening], seen: Mapping[LineString, Chances]
) -> Floor:
    for stub in stubs:
        room = min(floor.rooms, key=lambda room: room.outline.distance(stub.line.centroid))
        is_leaf = stub.line.length < MAX_LEAF and Polygon(room.outline.exterior).contains_properly(
            grown(stub.footprint(), HAIR)
        )
        if not is_leaf and sum(seen.get(stub.line, {}).get(n, 0) for n in NO_WALL) < MIN_CHANCE:
            continue
        parts = polygons_of(room.outline | grown(stub.footprint(), HAIR))
        others = [other.outline for other in floor.rooms if other is not room]
        if len(parts) == 1 and not grown(stub.footprint(), HAIR).intersects(others).any():
            outline = shapely.simplify(parts[0], 2 * HAIR)
            walls = grown(grown(floor.walls - outline, -HAIR), HAIR)
            rooms = (replace(r, outline=outline) if r is room else r for r in floor.rooms)
            floor = replace(floor, rooms=tuple(rooms), walls=MultiPolygon(polygons_of(walls)))
    return floor
