"""The ways to cut an open plan in two along straight lines. Lengths are in metres."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from shapely import LineString, Polygon

from floorplan.assembly.dimensions import GRID
from floorplan.assembly.rooms.parameters import RoomParameters
from floorplan.core.geometry import Floats, bearing_of, cast, length_of, right_of
from floorplan.core.shapes import polygons_of, rings_of, sides_of

OVERSHOOT = 0.01  # into the wall at each end of a cut


@dataclass(frozen=True, eq=False)
class Cut:
    parts: tuple[Polygon, Polygon]
    cost: float  # its length, or more


def cuts(room: Polygon, params: RoomParameters) -> Iterator[Cut]:
    """Around what stands free in a room, it takes two lines to cut it."""
    chords = sorted(_chords(room), key=lambda chord: chord.length)[: params.max_chords]
    idle = []
    for chord in chords:
        if len(parts := _parts(room, [chord])) == 1:
            idle.append(chord)
        yield from _if_two(parts, chord.length, params)
    for pair in combinations(idle, 2):
        yield from _if_two(_parts(room, list(pair)), pair[0].length + pair[1].length, params)
    for line in _across(room, params):
        yield from _if_two(
            _parts(room, [line]), params.free_cut_factor * line.intersection(room).length, params
        )


def _if_two(parts: list[Polygon], cost: float, params: RoomParameters) -> Iterator[Cut]:
    if (
        len(parts) == 2
        and not shapely.is_empty(shapely.buffer(parts, -params.min_part_width / 2)).any()
    ):
        yield Cut((parts[0], parts[1]), cost)


def _parts(room: Polygon, lines: list[LineString]) -> list[Polygon]:
    noded = shapely.union_all([room.boundary, *lines], grid_size=GRID)
    faces = polygons_of(shapely.polygonize([noded]).simplify(0))
    return [face for face in faces if room.contains(face.representative_point())]


def _chords(room: Polygon) -> Iterator[LineString]:
    """Each wall that ends at a jutting corner, carried on to the next wall."""
    sides = sides_of(room)
    for ring in rings_of(room):
        arriving, leaving = ring - np.roll(ring, 1, 0), np.roll(ring, -1, 0) - ring
        arriving, leaving = (side / length_of(side)[:, None] for side in (arriving, leaving))
        for k in np.flatnonzero((right_of(arriving) * leaving).sum(1) > 0.5):
            for way in arriving[k], -leaving[k]:
                if reach := _reach(sides, ring[k], way):
                    yield LineString([ring[k], ring[k] + (reach + OVERSHOOT) * way])


def _reach(sides: Floats, start: Floats, way: Floats) -> float | None:
    reach = cast(sides - (start + OVERSHOOT * way), bearing_of(way[None])).min() + OVERSHOOT
    return float(reach) if np.isfinite(reach) else None


def _across(room: Polygon, params: RoomParameters) -> Iterator[LineString]:
    left, bottom, right, top = room.bounds
    for x in np.arange(
        left + params.cut_clearance, right - params.cut_clearance, params.cut_spacing
    ):
        yield LineString([(x, bottom - OVERSHOOT), (x, top + OVERSHOOT)])
    for y in np.arange(
        bottom + params.cut_clearance, top - params.cut_clearance, params.cut_spacing
    ):
        yield LineString([(left - OVERSHOOT, y), (right + OVERSHOOT, y)])
