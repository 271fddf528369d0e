"""Fixtures of a known shape: the place whose image agrees best with the detector's boxes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from floorplan.core.geometry import Bools, Floats, length_of, right_of
from floorplan.core.plan import Fixture, FixtureKind
from floorplan.looks.places import Site, fixture_at, taken_by

type Heights = tuple[float, float]

SECOND = 0.6  # of the first one's support, for a second fixture of a kind in one room
SAME_WALL, IN_LINE = 1.4, 0.2  # times the support, for sharing a wall's pipes; to within metres
MAX_RANGE = 4.5  # metres; farther off a fixture is smaller than a patch
TAP, TAP_WEIGHT = (0.85, 1.1), 0.5  # its heights, and its support against that of its bowl
TAP_SIZE = 0.16


@dataclass(frozen=True)
class Shape:
    """Lengths are in metres."""

    kind: FixtureKind
    widths: tuple[float, ...]
    depth: float
    looks: tuple[tuple[str, Heights], ...]  # what the detector may call it, and box of it
    least: float  # support, summed over the views, from which it is drawn
    most: int = 1  # in a room
    has_tap: bool = False
    elbow: float = 0  # from each side to a wall
    knee: float = 0  # likewise, from its front


# On a wall, or with a cistern.
TOILET = Shape(
    "toilet",
    (0.4,),
    0.65,
    (("toilet", (0, 0.45)), ("toilet", (0, 0.78))),
    0.13,
    elbow=0.12,
    knee=0.45,
)
# The bowl alone, or with its pedestal or its cabinet.
BASIN = Shape(
    "basin", (0.45, 0.6, 0.8), 0.45, (("sink", (0.7, 0.88)), ("sink", (0.1, 0.88))), 0.12, 2, True
)
BATH = Shape("bath", (1.5, 1.7), 0.75, (("bath", (0, 0.55)),), 0.1)
SINK = Shape("sink", (0.55, 0.8), 0.6, (("sink", (0.88, 0.95)),), 0.2, has_tap=True)
# Set into the counter, or the top of a cooker.
HOB = Shape("hob", (0.6, 0.75), 0.6, (("hob", (0.88, 0.95)), ("hob", (0, 1.0))), 0.1)
# The firebox alone, or with its surround.
FIREPLACE = Shape(
    "fireplace", (0.9, 1.2, 1.5), 0.25, (("fireplace", (0, 0.85)), ("fireplace", (0, 1.25))), 0.12
)


def fitted(shapes: Sequence[Shape], site: Site, others: Sequence[Fixture]) -> list[Fixture]:
    """Anywhere along the room's walls."""
    places = {
        s: np.concatenate([site.places(w, s.depth, s.elbow, s.knee) for w in s.widths])
        for s in shapes
    }
    return best_of(places, site, others)


def best_of(places: Mapping[Shape, Floats], site: Site, others: Sequence[Fixture]) -> list[Fixture]:
    """The surest first, each clear of those before it and of the `others`."""
    supports = {shape: support_of(shape, site, own) for shape, own in places.items() if len(own)}
    outlines = {shape: shapely.polygons(places[shape]) for shape in supports}
    least, found = {shape: shape.least for shape in supports}, list(others)
    while supports:
        for shape in supports:
            supports[shape] *= ~shapely.intersects(taken_by(found), outlines[shape])
        shape = max(supports, key=lambda shape: supports[shape].max() / least[shape])
        if (support := float(supports[shape].max())) < least[shape]:
            break
        merits = supports[shape] * np.where(_in_line(places[shape], found), SAME_WALL, 1)
        found.append(fixture_at(places[shape][merits.argmax()], shape.kind))
        least[shape] = max(2 * shape.least, SECOND * support)
        if sum(each.kind == shape.kind for each in found[len(others) :]) == shape.most:
            del supports[shape]
    return found[len(others) :]


def _in_line(places: Floats, others: Sequence[Fixture]) -> Bools:
    """Whether each has its back to the same wall as a toilet or a basin."""
    backs = [each.back.coords[:] for each in others if each.kind in ("toilet", "basin")]
    starts, stops = np.reshape(backs, (-1, 2, 2)).transpose(1, 0, 2)
    normals = right_of(stops - starts) / length_of(stops - starts)[:, None]
    off = ((places[:, :2, None] - starts) * normals).sum(-1)
    return (abs(off) < IN_LINE).all(1).any(1)


def support_of(shape: Shape, site: Site, places: Floats) -> Floats:
    """[places]"""
    total, middles = np.zeros(len(places)), places.mean(1)
    taps = 0.75 * places[:, :2].mean(1) + 0.25 * places[:, 2:].mean(1)
    taps = taps[:, None] + TAP_SIZE / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for sight, is_seen in site.seeing(middles):
        own = np.max([sight.support(places, high, thing) for thing, high in shape.looks], 0)
        if shape.has_tap:
            own += TAP_WEIGHT * sight.support(taps, TAP, "tap") * (own > 0)
        total += own * is_seen * (length_of(middles - sight.position) < MAX_RANGE)
    return total
