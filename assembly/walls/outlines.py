"""Clean room outlines from the open floor, and the walls around them. Lengths are in metres."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry, MultiPolygon, Polygon

from floorplan.assembly.views import View
from floorplan.assembly.walls.cells import GRID
from floorplan.assembly.walls.faces import MIN_THICKNESS
from floorplan.core.geometry import Floats, length_of, right_of
from floorplan.core.shapes import polygons_of, rings_of

MIN_WIDTH = 0.3  # of open floor; the shallowest cupboard is deeper
MIN_ROOM_AREA = 0.2  # m², a broom cupboard
MIN_HOLE_AREA = 0.03  # m², a slim pillar
MAX_JOG = 0.09  # a smaller step in a wall is two views' disagreement, or a door's casing
REACH = 0.5  # a room is kept if a camera stands in it, or this near: on its threshold
OUTER_THICKNESS = 0.16  # nominal: nobody sees an outer wall's other face
MAX_THICKNESS = 0.62  # a wider gap between rooms is space that nobody photographed
MIN_VOID_AREA = 0.3  # m²; a smaller such space is drawn as wall


def room_outlines(floor: Geometry, views: Sequence[View]) -> list[Polygon]:
    """Rooms, largest first, with a wall's thickness between any two."""
    cameras = shapely.multipoints([view.position for view in views])
    rooms: list[Polygon] = []
    for part in sorted(_wide_parts(floor), key=lambda part: -part.area):
        taken = shapely.union_all([_grown(room, MIN_THICKNESS - 4 * GRID) for room in rooms])
        for room in _wide_parts(_straightened(part).difference(taken)):
            if room.area > MIN_ROOM_AREA and room.distance(cameras) < REACH:
                rooms.append(room)
    return sorted(rooms, key=lambda room: -room.area)


def walls_around(rooms: Sequence[Polygon]) -> MultiPolygon:
    floor = shapely.union_all(rooms)
    built = _grown(_grown(floor, MAX_THICKNESS / 2), OUTER_THICKNESS - MAX_THICKNESS / 2)
    parts = polygons_of(shapely.simplify(built, GRID))
    filled = [_straightened(_without_holes(part, MIN_VOID_AREA)) for part in parts]
    walls = shapely.union_all([*filled, _grown(floor, MIN_THICKNESS)]).difference(floor)
    return MultiPolygon(polygons_of(walls))


def _grown(shape: Geometry, distance: float) -> Geometry:
    return shapely.buffer(shape, distance, join_style="mitre", mitre_limit=2)


def _without_holes(polygon: Polygon, below: float) -> Polygon:
    holes = [hole for hole in polygon.interiors if Polygon(hole).area >= below]
    return Polygon(polygon.exterior, holes)


def _wide_parts(shape: Geometry) -> list[Polygon]:
    """Without slivers and specks, and with no needless corner."""
    shape = shapely.simplify(shape, 2 * GRID)
    # Each core grows back alone, so that two rooms which meet at a corner stay two.
    cores = polygons_of(_grown(shape, -MIN_WIDTH / 2))
    wide = (
        shapely.intersection(_grown(core, MIN_WIDTH / 2), shape, grid_size=GRID) for core in cores
    )
    parts = (part for whole in wide for part in polygons_of(whole))
    return polygons_of([_without_holes(part, MIN_HOLE_AREA).simplify(5 * GRID) for part in parts])


def _straightened(room: Polygon) -> Polygon:
    outline, *holes = map(_without_jogs, rings_of(room))
    straight = Polygon(outline, holes)
    return straight if straight.is_valid else room


def _without_jogs(ring: Floats) -> Floats:
    """Where a wall steps a little, its shorter part comes into line with its longer."""
    while len(ring) > 5:
        sides = np.roll(ring, -1, 0) - ring
        lengths = length_of(sides).clip(1e-9)
        units = sides / lengths[:, None]
        in_line = (np.roll(units, 1, 0) * np.roll(units, -1, 0)).sum(1) > 0.999
        steps = np.where(in_line, lengths, np.inf)
        jog = int(steps.argmin())
        if steps[jog] > MAX_JOG:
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
