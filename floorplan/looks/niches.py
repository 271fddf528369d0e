"""Fitted wardrobes and baths whose fronts the layouts read as doors. Lengths are in metres."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import Geometry, LineString, MultiPolygon

from floorplan.assembly.dimensions import MIN_THICKNESS, OUTER_THICKNESS
from floorplan.core.geometry import right_of
from floorplan.core.plan import Fixture, FixtureKind, Floor, Opening, Room
from floorplan.core.shapes import grown, polygons_of
from floorplan.looks.neighbours import rooms_at
from floorplan.looks.showers import MIN_BATH, wet_kind
from floorplan.models.siglip.prompts import Chances

type Seen = Mapping[LineString, Chances]

DEPTHS: dict[FixtureKind, float] = {"wardrobe": 0.6, "bath": 0.75, "shower": 0.8}  # the usual ones
MIN_WIDTH = 0.8  # a narrower front may be any cupboard's
MIN_WARDROBE = 0.5  # its chance
NO_WARDROBES = "kitchen", "bath", "garage", "balcony"
HAIR = 0.002


def fronts_of(floor: Floor, proposed: Sequence[Opening]) -> list[Opening]:
    """The `proposed` doors that were dropped, and are now wall."""
    kept = [each.line for each in (*floor.doors, *floor.windows)]
    gone = (door for door in proposed if not door.footprint().intersects(kept).any())
    return [door for door in gone if floor.walls.covers(door.line)]


def with_niches(floor: Floor, fronts: Sequence[Opening], seen: Seen, wet: Seen) -> Floor:
    """Behind each front that shows such a thing, the room gains it, at its usual depth."""
    for front in fronts:
        if front.line not in seen or front.line.length < MIN_WIDTH:
            continue
        match rooms_at(front, floor):
            case [Room(kind="bath") as room] if kind := wet_kind(wet[front.line]):
                floor = _with_niche(floor, room, front, kind)
            case [room] if room.kind not in NO_WARDROBES:
                if seen[front.line]["wardrobe"] > MIN_WARDROBE:
                    floor = _with_niche(floor, room, front, "wardrobe")
    return floor


def _with_niche(floor: Floor, room: Room, front: Opening, kind: FixtureKind) -> Floor:
    """Unchanged if another room or an opening is in the way."""
    ends = np.array(front.line.coords)
    along = (ends[1] - ends[0]) / front.line.length
    probes = shapely.points(ends.mean(0) + np.outer([-1, 1], right_of(along)) * front.thickness)
    if np.asarray(shapely.distance(room.outline, probes)).argmin():
        ends, along = ends[::-1], -along  # the room now lies on their left
    if kind == "bath":  # a curtain hides part of its length
        ends += np.outer([-0.5, 0.5], along) * max(0, MIN_BATH - front.line.length)
    gap = room.outline.distance(front.line.centroid)
    back = LineString(ends + right_of(along) * (DEPTHS[kind] - gap))
    niche = Fixture(kind, back, DEPTHS[kind] + 5 * HAIR).outline
    in_the_way: list[Geometry] = [other.outline for other in floor.rooms if other is not room]
    in_the_way += [each.line for each in (*floor.doors, *floor.windows)]
    parts = polygons_of(shapely.simplify(room.outline | niche, HAIR))
    if len(parts) > 1 or grown(niche, MIN_THICKNESS - HAIR).intersects(in_the_way).any():
        return floor
    rooms = tuple(replace(r, outline=parts[0]) if r is room else r for r in floor.rooms)
    around = grown(niche, OUTER_THICKNESS) - shapely.union_all([r.outline for r in rooms])
    walls = grown(grown((floor.walls | around) - parts[0], -HAIR), HAIR)
    return replace(
        floor,
        rooms=rooms,
        walls=MultiPolygon(polygons_of(walls)),
        fixtures=(*floor.fixtures, Fixture(kind, back, DEPTHS[kind])),
    )
