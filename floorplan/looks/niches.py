"""Fitted wardrobes and baths whose fronts the layouts read as doors or walls. Metres."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import Geometry, LineString, MultiPolygon

from floorplan.assembly.dimensions import MIN_THICKNESS, OUTER_THICKNESS
from floorplan.core.geometry import length_of, right_of
from floorplan.core.plan import Fixture, FixtureKind, Floor, Opening, Room
from floorplan.core.shapes import grown, polygons_of, rings_of
from floorplan.looks.lines import shifted
from floorplan.looks.neighbours import rooms_at
from floorplan.looks.showers import MIN_BATH, wet_kind
from floorplan.models.siglip.prompts import Chances

type Seen = Mapping[LineString, Chances]

DEPTHS: dict[FixtureKind, float] = {"wardrobe": 0.6, "bath": 0.75, "shower": 0.8}  # the usual ones
MIN_WIDTH = 0.8  # a narrower front may be any cupboard's
MIN_WARDROBE = 0.5  # its chance
MIN_CLOSET_DOORS, SOME_WARDROBE = 0.8, 0.05  # a patio door slides too, but has none of the second
BLOCK, MAX_BLOCK = (0.5, 0.8), 4.0  # a wardrobe's depth, more than a chimney's; and its length
SQUARE = 0.95  # the sine of a corner's angle
MIN_BEDROOM = 5.0  # m²
NO_WARDROBES = "kitchen", "bath", "garage", "balcony"
HAIR, SEAM = 0.002, 0.01  # what rounding leaves; and an overlap that surely joins two shapes


def fronts_of(floor: Floor, proposed: Sequence[Opening]) -> list[Opening]:
    """The `proposed` doors that were dropped, and are now wall."""
    kept = [each.line for each in (*floor.doors, *floor.windows)]
    gone = (door for door in proposed if not door.footprint().intersects(kept).any())
    return [door for door in gone if floor.walls.covers(door.line)]


def blocks_of(floor: Floor) -> dict[Opening, float]:
    """The faces of what juts into a bedroom as far as a wardrobe would, each with that depth."""
    found, openings = {}, [each.line for each in (*floor.doors, *floor.windows)]
    for room in floor.rooms:
        if room.kind not in (None, "bedroom") or room.area < MIN_BEDROOM:
            continue
        ring = rings_of(shapely.simplify(room.outline, HAIR))[0]
        ways = np.roll(ring, -1, 0) - ring
        lengths = length_of(ways)
        # At the start of each side: 1 at a jutting right angle, and -1 at the usual kind.
        turns = (right_of(np.roll(ways, 1, 0)) * ways).sum(1) / lengths / np.roll(lengths, 1)
        for k in np.flatnonzero((lengths > MIN_WIDTH) & (lengths < MAX_BLOCK)):
            after = (k + 1) % len(ring)
            flanks = (turns[k], lengths[k - 1]), (turns[after], lengths[after])
            depths = [d for turn, d in flanks if turn > SQUARE and BLOCK[0] < d < BLOCK[1]]
            face = Opening(shifted(LineString(ring[[k, after]]), -MIN_THICKNESS / 2), MIN_THICKNESS)
            if depths and not face.footprint().intersects(openings).any():
                found[face] = float(min(depths))
    return found


def with_wardrobes(floor: Floor, blocks: Mapping[Opening, float], seen: Seen) -> Floor:
    """In place of the `blocks` that show one."""
    for face, depth in blocks.items():
        own, rooms = seen.get(face.line), rooms_at(face, floor)
        if own and _has_closet_doors(own) and len(rooms) == 1 and rooms[0].kind not in NO_WARDROBES:
            floor = _with_niche(floor, rooms[0], face, "wardrobe", depth)
    return floor


def _has_closet_doors(seen: Chances) -> bool:
    doors = seen["wardrobe"] + seen["sliding"] + seen["folding"]
    return doors > MIN_CLOSET_DOORS and seen["wardrobe"] > SOME_WARDROBE


def with_niches(floor: Floor, fronts: Sequence[Opening], seen: Seen, wet: Seen) -> Floor:
    """Behind each front that shows such a thing, the room gains it, at its usual depth."""
    for front in fronts:
        if front.line not in seen or front.line.length < MIN_WIDTH:
            continue
        match rooms_at(front, floor):
            case [Room(kind="bath") as room] if kind := wet_kind(wet[front.line]):
                floor = _with_niche(floor, room, front, kind, DEPTHS[kind])
            case [room] if room.kind not in NO_WARDROBES:
                if seen[front.line]["wardrobe"] > MIN_WARDROBE:
                    floor = _with_niche(floor, room, front, "wardrobe", DEPTHS["wardrobe"])
    return floor


def _with_niche(floor: Floor, room: Room, front: Opening, kind: FixtureKind, depth: float) -> Floor:
    """Unchanged if another room or an opening is in the way."""
    ends = np.array(front.line.coords)
    along = (ends[1] - ends[0]) / front.line.length
    probes = shapely.points(ends.mean(0) + np.outer([-1, 1], right_of(along)) * front.thickness)
    if np.asarray(shapely.distance(room.outline, probes)).argmin():
        ends, along = ends[::-1], -along  # the room now lies on their left
    if kind == "bath":  # a curtain hides part of its length
        ends += np.outer([-0.5, 0.5], along) * max(0, MIN_BATH - front.line.length)
    gap = room.outline.distance(front.line.centroid)
    back = LineString(ends + right_of(along) * (depth - gap))
    niche = Fixture(kind, back, depth + SEAM).outline
    in_the_way: list[Geometry] = [other.outline for other in floor.rooms if other is not room]
    in_the_way += [each.line for each in (*floor.doors, *floor.windows)]
    parts = polygons_of(shapely.simplify(grown(grown(room.outline | niche, SEAM), -SEAM), HAIR))
    if len(parts) > 1 or grown(niche, MIN_THICKNESS - SEAM).intersects(in_the_way).any():
        return floor
    rooms = tuple(replace(r, outline=parts[0]) if r is room else r for r in floor.rooms)
    around = grown(niche, OUTER_THICKNESS) - shapely.union_all([r.outline for r in rooms])
    walls = grown(grown((floor.walls | around) - parts[0], -HAIR), HAIR)
    return replace(
        floor,
        rooms=rooms,
        walls=MultiPolygon(polygons_of(walls)),
        fixtures=(*floor.fixtures, Fixture(kind, back, depth)),
    )
