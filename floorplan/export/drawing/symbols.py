"""An architect's signs for doors, windows, stairs, cameras and lengths. Metres on the plan."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.geometry import Floats, right_of
from floorplan.core.plan import Camera, Opening
from floorplan.core.units import FOOT, Units
from floorplan.export.drawing.marks import GREY, INK, WHITE, Area, Line, Mark, Text, line

GLASS, CAMERA = "#d3e7f5", "#c8452c"
TREAD = 0.26
CAMERA_RADIUS = 0.09
QUARTER_CIRCLE = np.linspace(0, math.pi / 2, 19)


def door(opening: Opening) -> Iterator[Mark]:
    """Each leaf that was seen, open at a right angle. With none, a broken line across the gap."""
    if not opening.swings:
        yield line(opening.line.coords, dashed=True)
    for hinge, arc in _arcs(opening):
        yield Line(np.array([hinge, arc[-1]]), INK, 0.025)
        yield Line(arc, weight=0.008)


def swept_by(opening: Opening) -> list[Polygon]:
    return [Polygon([hinge, *arc]) for hinge, arc in _arcs(opening)]


def _arcs(opening: Opening) -> list[tuple[Floats, Floats]]:
    leaves = len(opening.swings)
    return [opening.leaf_ends(swing, QUARTER_CIRCLE, leaves) for swing in opening.swings]


def window(opening: Opening) -> Iterator[Mark]:
    yield Area(opening.footprint(), GLASS, INK)
    yield Line(np.array(opening.line.coords), INK)


def flight(outline: Polygon) -> Iterator[Mark]:
    """Its treads are a sign, across its longer side: they were not counted."""
    yield Area(outline, None, GREY)
    left, bottom, right, top = outline.bounds
    if right - left > top - bottom:
        treads = [[(x, bottom), (x, top)] for x in np.arange(left + TREAD, right, TREAD)]
    else:
        treads = [[(left, y), (right, y)] for y in np.arange(bottom + TREAD, top, TREAD)]
    for tread in shapely.get_parts(outline.intersection(shapely.MultiLineString(treads))):
        if tread.length:
            yield line(shapely.get_coordinates(tread)[[0, -1]])


def camera(placed: Camera) -> Area:
    """A dot, drawn to a point where the middle of its picture looks."""
    pose = placed.floor_from_camera
    dot = shapely.Point(pose.position).buffer(CAMERA_RADIUS, quad_segs=4)
    point = shapely.Point(pose.apply(np.array([0, 1.9 * CAMERA_RADIUS])))
    return Area(dot.union(point).convex_hull, CAMERA, WHITE)


def dimension(ends: Floats, units: Units) -> Iterator[Mark]:
    """`ends` [2, 2] run to the right, or up."""
    length = math.dist(*ends)
    along = (ends[1] - ends[0]) / length
    yield line(ends)
    for end in ends:
        yield line(end + np.outer([-0.1, 0.1], right_of(along)))
    at = ends.mean(0) - 0.1 * right_of(along)
    yield Text(units.length(length), at, 0.24, GREY, upright=bool(along[0] > along[1]))


def scale_bar(x: float, y: float, units: Units) -> Iterator[Mark]:
    step, block, unit = (1, 1.0, "m") if units is Units.METRIC else (3, 3 * FOOT, "ft")
    for number in range(5):
        box = shapely.box(x + number * block, y - 0.1, x + (number + 1) * block, y)
        yield Area(box, WHITE if number % 2 else INK, INK)
    for number in range(6):
        mark = f"{number * step} {unit}" if number == 5 else str(number * step)
        yield Text(mark, np.array([x + number * block, y + 0.1]), 0.18)
