"""Clean room outlines from the open floor, and the walls around them. Lengths are in metres."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry, MultiPolygon, Polygon

from floorplan.assembly.dimensions import GRID, MAX_THICKNESS, MIN_THICKNESS, OUTER_THICKNESS
from floorplan.assembly.views import View
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.core.geometry import Floats, length_of, right_of
from floorplan.core.shapes import grown, polygons_of, rings_of


def room_outlines(floor: Geometry, views: Sequence[View], params: WallParameters) -> list[Polygon]:
    """Rooms, largest first, with a wall's thickness between any two."""
    cameras = shapely.multipoints([view.position for view in views])
    rooms: list[Polygon] = []
    for part in sorted(_wide_parts(floor, params), key=lambda part: -part.area):
        taken = shapely.union_all([grown(room, MIN_THICKNESS - 4 * GRID) for room in rooms])
        for room in _wide_parts(_straightened(part, params).difference(taken), params):
            if room.distance(cameras) < params.camera_reach:
                rooms.append(room)
    return sorted(rooms, key=lambda room: -room.area)


def walls_around(rooms: Sequence[Polygon], params: WallParameters) -> MultiPolygon:
    floor = shapely.union_all(rooms)
    built = grown(grown(floor, MAX_THICKNESS / 2), OUTER_THICKNESS - MAX_THICKNESS / 2)
    parts = polygons_of(shapely.simplify(built, GRID))
    filled = [_straightened(_without_holes(part, params.min_void_area), params) for part in parts]
    walls = shapely.union_all([*filled, grown(floor, MIN_THICKNESS)]).difference(floor)
    return MultiPolygon(polygons_of(walls))


def _without_holes(polygon: Polygon, below: float) -> Polygon:
    holes = [hole for hole in polygon.interiors if Polygon(hole).area >= below]
    return Polygon(polygon.exterior, holes)


def _wide_parts(shape: Geometry, params: WallParameters) -> list[Polygon]:
    """Without slivers and specks, and with no needless corner."""
    shape = shapely.simplify(shape, 2 * GRID)
    # Each core grows back alone, so that two rooms which meet at a corner stay two.
    cores = polygons_of(grown(shape, -params.min_width / 2))
    wide = (
        shapely.intersection(grown(core, params.min_width / 2), shape, grid_size=GRID)
        for core in cores
    )
    parts = (part for whole in wide for part in polygons_of(whole))
    return polygons_of(
        [_without_holes(part, params.min_hole_area).simplify(5 * GRID) for part in parts]
    )


def _straightened(room: Polygon, params: WallParameters) -> Polygon:
    outline, *holes = (_without_jogs(ring, params) for ring in rings_of(room))
    straight = Polygon(outline, holes)
    return straight if straight.is_valid else room


def _without_jogs(ring: Floats, params: WallParameters) -> Floats:
    """Where a wall steps a little, its shorter part comes into line with its longer."""
    while len(ring) > 5:
        sides = np.roll(ring, -1, 0) - ring
        lengths = length_of(sides).clip(1e-9)
        units = sides / lengths[:, None]
        in_line = (np.roll(units, 1, 0) * np.roll(units, -1, 0)).sum(1) > 0.999
        steps = np.where(in_line, lengths, np.inf)
        jog = int(steps.argmin())
        if steps[jog] > params.max_jog:
            break
        before, after = lengths[jog - 1], lengths[(jog + 1) % len(ring)]
        ring = np.roll(ring, 1 - jog, 0)  # the jog now runs from corner 1 to corner 2
        across = right_of(units[jog - 1])
        shift = (sides[jog] @ across) * across
        if before < after:
            ring[0] += shift
        else:
            ring[3] -= shift
        ring = np.delete(ring, [1, 2], 0)
    return ring
