"""An architect's signs for stairs, cameras, north and lengths. Metres on the plan."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely
from shapely import LineString, Polygon

from floorplan.core.geometry import Floats, right_of, turned
from floorplan.core.plan import Camera, Flight
from floorplan.core.shapes import grown, polygons_of
from floorplan.core.units import FOOT, Units
from floorplan.export.drawing.marks import GREY, INK, WHITE, Area, Dimension, Line, Mark, Text, line

CAMERA = "#c8452c"
TREAD, LANDING = 0.26, 0.43  # the second from a corner of the walking line
LABEL = np.array([0.16, 0.09])  # half the size of the patch behind UP and DN
CAMERA_RADIUS = 0.09
FIGURES = 0.24  # the size of a floor's overall lengths
SLIVER = 0.1  # half the width of a piece of a flight, or a gap in one, that is passed over
COMPASS = 0.55  # the radius of the north arrow, with its letter


def flight(stairs: Flight, others: Sequence[Flight] = ()) -> Iterator[Mark]:
    """Its treads are a sign: they were not counted. An arrow leads away from this floor.

    A flight down is hidden where one of the `others` rises over it.
    """
    outline, path = stairs.outline, stairs.path
    over = [each.outline for each in others if (stairs.direction, each.direction) == ("down", "up")]
    if over:
        rest = grown(grown(outline.difference(shapely.union_all(over)), -SLIVER), SLIVER)
        outline = max(polygons_of(rest), key=shapely.area, default=outline)
    yield Area(outline, None, GREY)
    treads = _treads(path) if path else _treads(_long_axis(outline), max(outline.length, 1))
    for tread in shapely.get_parts(outline.intersection(shapely.MultiLineString(treads))):
        if tread.length:
            yield line(shapely.get_coordinates(tread)[[0, -1]])
    at = outline.representative_point()
    if path and (ways := _inside(path if stairs.direction == "up" else path.reverse(), outline)):
        way = max(ways, key=shapely.length)
        yield from _arrow(np.array(way.coords))
        at = way.interpolate(TREAD / 2)
    if stairs.direction:
        spot = np.array(at.coords[0])
        yield Area(shapely.MultiPoint([spot - LABEL, spot + LABEL]).envelope, WHITE)
        yield Text({"up": "UP", "down": "DN"}[stairs.direction], spot - [0, 0.055], 0.16)


def _long_axis(outline: Polygon) -> LineString:
    box = np.reshape(outline.bounds, (2, 2))
    return LineString(np.where(np.arange(2) == np.ptp(box, axis=0).argmax(), box, box.mean(0)))


def _treads(path: LineString, reach: float = 0.45) -> list[Floats]:
    """Each [2, 2], across the walking line. A corner is a landing, and has none."""
    points, found = np.array(path.coords), []
    for k, (start, stop) in enumerate(pairwise(points)):
        if length := math.dist(start, stop):
            along, turns = (stop - start) / length, k < len(points) - 2
            end, across = length - LANDING * turns, np.outer([-reach, reach], right_of(along))
            steps = [*np.arange(LANDING if k else TREAD, end - 0.1, TREAD), *[end] * turns]
            found += [start + step * along + across for step in steps]
    return found


def _inside(path: LineString, outline: Polygon) -> list[LineString]:
    """The pieces of it that are long enough for an arrow, each in its direction."""
    whole = grown(grown(outline, SLIVER), -SLIVER - 0.04)
    within = shapely.line_merge(path.intersection(whole))
    pieces = [LineString(each) for each in shapely.get_parts(within) if each.length > 2 * TREAD]
    ends = (shapely.line_locate_point(path, shapely.get_point(each, [0, -1])) for each in pieces)
    return [p if a < b else p.reverse() for p, (a, b) in zip(pieces, ends, strict=True)]


def _arrow(points: Floats) -> Iterator[Mark]:
    back = (points[-2] - points[-1]) / math.dist(*points[-2:]) * 0.16
    yield Line(points, INK, 0.015)
    yield Area(
        Polygon(points[-1] + [back + right_of(back) / 2, 0 * back, back - right_of(back) / 2]), INK
    )


def camera(placed: Camera) -> Area:
    """A dot, drawn to a point where the middle of its picture looks."""
    pose = placed.floor_from_camera
    dot = shapely.Point(pose.position).buffer(CAMERA_RADIUS, quad_segs=4)
    point = shapely.Point(pose.apply(np.array([0, 1.9 * CAMERA_RADIUS])))
    return Area(dot.union(point).convex_hull, CAMERA, WHITE)


def north(centre: Floats, heading: float) -> Iterator[Mark]:
    needle = np.array([(0, 0.3), (0.12, -0.22), (0, -0.1), (-0.12, -0.22)])
    yield Area(shapely.Point(centre).buffer(0.3), None, GREY)
    yield Area(Polygon(centre + turned(needle, heading)), INK)
    yield Text("N", centre + turned(np.array([0, 0.44]), heading) - [0, 0.07], 0.2, bold=True)


def dimension(measured: Dimension, units: Units) -> Iterator[Mark]:
    """Its ends run to the right, or up."""
    length = math.dist(*measured.ends)
    along = (measured.ends[1] - measured.ends[0]) / length
    ends = measured.ends - measured.offset * right_of(along)
    yield line(ends)
    for end in ends:
        yield line(end + np.outer([-0.1, 0.1], right_of(along)))
    at = ends.mean(0) - 0.1 * right_of(along)
    yield Text(units.length(length), at, measured.size, GREY, upright=bool(along[0] > along[1]))


def scale_bar(x: float, y: float, units: Units) -> Iterator[Mark]:
    step, block, unit = (1, 1.0, "m") if units is Units.METRIC else (3, 3 * FOOT, "ft")
    for number in range(5):
        box = shapely.box(x + number * block, y - 0.1, x + (number + 1) * block, y)
        yield Area(box, WHITE if number % 2 else INK, INK)
    for number in range(6):
        mark = f"{number * step} {unit}" if number == 5 else str(number * step)
        yield Text(mark, np.array([x + number * block, y + 0.1]), 0.18)
