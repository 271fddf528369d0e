"""An architect's signs for fixtures. Metres on the plan.

Each is drawn with the middle of its back at the origin, and y pointing into the room.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import cast

import numpy as np
import shapely
from shapely import LineString, Point, Polygon, box

from floorplan.core.geometry import Pose, bearing_of, right_of
from floorplan.core.plan import Fixture, FixtureKind
from floorplan.export.drawing.marks import GREY, WHITE, Area, Line, Mark

type Shapes = Iterator[Polygon | LineString]

WEIGHT = 0.01  # lighter than a door's leaf, so that the building stands out
RIM, DRAIN = 0.06, 0.025  # a bowl's, and the radius of its drain
HANGER_STEP = 0.15
INSET = "sink", "hob"  # these lie in a counter, and so are drawn over it


def in_drawing_order(fixtures: Iterable[Fixture]) -> list[tuple[int, Fixture]]:
    """Each with its number in the plan."""
    return sorted(enumerate(fixtures, 1), key=lambda each: each[1].kind in INSET)


def floor_from_fixture(fixture: Fixture) -> Pose:
    start, stop = np.array(fixture.back.coords)
    x, y = (start + stop) / 2
    return Pose(x, y, float(bearing_of(-right_of(stop - start))))


def sign(fixture: Fixture) -> Iterator[Mark]:
    place = floor_from_fixture(fixture).apply
    for shape in SIGNS[fixture.kind](fixture.back.length / 2, fixture.depth):
        if isinstance(shape, Polygon):
            yield Area(Polygon(place(np.array(shape.exterior.coords))), WHITE, GREY, WEIGHT)
        else:
            yield Line(place(np.array(shape.coords)), GREY, WEIGHT)


def _toilet(half: float, depth: float) -> Shapes:
    yield _oval(0, 0.6 * depth, 0.9 * half, 0.4 * depth)
    yield _oval(0, 0.63 * depth, 0.6 * half, 0.27 * depth)
    yield box(-half, 0, half, 0.28 * depth)


def _basin(half: float, depth: float) -> Shapes:
    yield box(-half, 0, half, depth)
    yield _oval(0, 0.55 * depth, min(0.8 * half, 0.5 * depth), 0.33 * depth)
    yield _drain(0, 0.45 * depth, half, depth)


def _bath(half: float, depth: float) -> Shapes:
    yield box(-half, 0, half, depth)
    yield _bowl(half, depth, roundness=0.7)
    x, y = (-0.7 * half, depth / 2) if 2 * half > depth else (0, 0.15 * depth)
    yield _drain(x, y, half, depth)


def _shower(half: float, depth: float) -> Shapes:
    yield box(-half, 0, half, depth)
    yield LineString([(-half, 0), (half, depth)])
    yield LineString([(half, 0), (-half, depth)])
    yield _drain(0, depth / 2, half, depth, 2 * DRAIN)


def _counter(half: float, depth: float) -> Shapes:
    yield box(-half, 0, half, depth)


def _sink(half: float, depth: float) -> Shapes:
    yield box(-half, 0, half, depth)
    yield _bowl(half, depth, roundness=0.3)
    yield _drain(0, depth / 2, half, depth)


def _hob(half: float, depth: float) -> Shapes:
    yield box(-half, 0, half, depth)
    radius = 0.17 * min(2 * half, depth)
    for x, y in product((-0.47, 0.47), (0.27, 0.73)):
        yield _oval(x * half, y * depth, radius, radius)


def _wardrobe(half: float, depth: float) -> Shapes:
    yield box(-half, 0, half, depth)
    yield LineString([(-half, depth / 2), (half, depth / 2)])
    places, step = np.linspace(-half, half, int(2 * half / HANGER_STEP) + 2, retstep=True)
    for x in places[1:-1]:
        yield LineString([(x - step / 5, 0.2 * depth), (x + step / 5, 0.8 * depth)])


def _fireplace(half: float, depth: float) -> Shapes:
    yield box(-half, 0, half, depth)
    firebox = np.array([(-0.6, 1), (-0.4, 0.25), (0.4, 0.25), (0.6, 1)])
    yield Polygon(firebox * [half, depth])


def _oval(x: float, y: float, across: float, deep: float) -> Polygon:
    circle = shapely.get_coordinates(Point(0, 0).buffer(1, quad_segs=8))
    return Polygon(circle * [across, deep] + [x, y])


def _drain(x: float, y: float, half: float, depth: float, radius: float = DRAIN) -> Polygon:
    radius = min(radius, half / 5, depth / 10)
    return _oval(x, y, radius, radius)


def _bowl(half: float, depth: float, roundness: float) -> Polygon:
    """Inside the rim. With a `roundness` of 1 its ends would be half circles."""
    reach = min(half, depth / 2)
    rim = min(RIM, reach / 4)
    radius = roundness * (reach - rim)
    inset = rim + radius
    core = box(inset - half, inset, half - inset, depth - inset)
    return cast(Polygon, core.buffer(radius, quad_segs=6))


SIGNS: dict[FixtureKind, Callable[[float, float], Shapes]] = {
    "toilet": _toilet, "basin": _basin, "bath": _bath, "shower": _shower, "counter": _counter,
    "sink": _sink, "hob": _hob, "wardrobe": _wardrobe, "fireplace": _fireplace,
}  # fmt: skip
