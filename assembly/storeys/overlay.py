"""Sets storeys that no photograph ties over each other.

Each is turned and slid over its neighbour until their stairs and walls agree best, which is a guess
where they have neither in common.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap

import cv2
import numpy as np
import shapely
from shapely import Polygon

from floorplan.assembly.axes import QUARTER_TURN
from floorplan.assembly.storeys.parameters import StoreyParameters
from floorplan.core.geometry import Floats, Pose
from floorplan.core.plan import Floor
from floorplan.core.shapes import sides_of

BETWEEN_FLOORS = 0.3  # metres, from a ceiling to the floor above
STEP = 0.1  # metres between the positions that are tried
MAX_STEPS = 300  # across a floor; a larger one is tried more coarsely
# The worth of a square metre in common, of: footprint, walls, outer walls, stairs.
WORTH = np.array([1.0, 2.0, 6.0, 25.0])


@dataclass(frozen=True)
class Stand:
    home_from_floor: Pose
    elevation: float  # of the floor; of the lens, for a shot on stairs


def stacked(storeys: Sequence[Floor]) -> list[Stand]:
    """From the bottom up, and from elevation zero. Those that have an elevation stay in place."""
    placed = {k: floor for k, floor in enumerate(storeys) if floor.elevation is not None}
    placed = placed or dict(enumerate(storeys[:1]))
    poses, first = dict.fromkeys(placed, Pose()), min(placed, default=0)
    for k in [*reversed(range(first)), *range(first, len(storeys))]:
        if k not in placed:
            poses[k] = _over(placed[k + 1 if k < first else k - 1], storeys[k])
            placed[k] = storeys[k].moved(poses[k])
    elevations = accumulate(starmap(_rise, pairwise(storeys)), initial=0.0)
    return [Stand(poses[k], z) for k, z in zip(range(len(storeys)), elevations, strict=False)]


def _rise(lower: Floor, upper: Floor) -> float:
    if lower.elevation is None or upper.elevation is None or upper.elevation <= lower.elevation:
        return lower.ceiling + BETWEEN_FLOORS
    return upper.elevation - lower.elevation


def _over(below: Floor, floor: Floor) -> Pose:
    widest = max(np.ptp(np.reshape(f.walls.bounds, (2, 2)), axis=0).max() for f in (below, floor))
    step = max(STEP, widest / MAX_STEPS)
    under, corner = _raster(below, step)
    tried = []
    for turn in (Pose(heading=quarters * QUARTER_TURN) for quarters in range(4)):
        above, origin = _raster(floor.moved(turn), step)
        reach = np.array(above.shape[:2]) - 1
        padded = np.pad(under, [(reach[0],) * 2, (reach[1],) * 2, (0, 0)])
        scores = cv2.matchTemplate(padded, (above * WORTH).astype(np.float32), cv2.TM_CCORR)
        cell = np.array(np.unravel_index(scores.argmax(), scores.shape)) - reach
        tried.append((scores.max(), Pose(*(corner + cell * step - origin)) @ turn))
    return max(tried, key=lambda scored: scored[0])[1]


def _raster(floor: Floor, step: float) -> tuple[Floats, Floats]:
    """[x, y, len(WORTH)], and the position [2] of its first cell."""
    footprint = shapely.union_all([floor.walls, *(room.outline for room in floor.rooms)])
    footprint = footprint.buffer(0.01, join_style="mitre")
    outer = footprint.difference(footprint.buffer(-2 * step, join_style="mitre"))
    shapes = [
        footprint,
        floor.walls,
        outer,
        shapely.union_all([Polygon(), *(flight.outline for flight in floor.stairs)]),
    ]
    shapely.prepare(shapes)
    left, bottom, right, top = footprint.bounds
    x, y = np.mgrid[left + step / 2 : right : step, bottom + step / 2 : top : step]
    layers = np.stack([shapely.contains_xy(shape, x, y) for shape in shapes], -1)
    blurred = cv2.GaussianBlur(layers.astype(np.float32), (0, 0), 0.8)
    return np.asarray(blurred, np.float32), np.array([left, bottom])


def wall_to_wall(below: Floor, floor: Floor, params: StoreyParameters) -> Pose:
    """The small shift that sets most faces of a storey's walls over those of the one below."""
    ours, theirs = (np.concatenate([sides_of(s) for s in f.spaces()]) for f in (floor, below))
    shifts, found = np.linspace(-2.5, 2.5, 76) * params.shift_sigma, []
    for across, along in (0, 1), (1, 0):
        a, b = (s[abs(np.diff(s[..., across])[:, 0]) < params.wall_sigma] for s in (ours, theirs))
        ends_a, ends_b = a[:, None, :, along], b[None, :, :, along]
        shared = np.minimum(ends_a.max(2), ends_b.max(2)) - np.maximum(ends_a.min(2), ends_b.min(2))
        lengths = shared.clip(0) * (np.diff(ends_a) * np.diff(ends_b) > 0)[..., 0]
        gaps = b[:, 0, across] - a[:, None, 0, across]
        met = lengths / (1 + ((gaps - shifts[:, None, None]) / params.wall_sigma) ** 2)
        prior = np.exp(-0.5 * (shifts / params.shift_sigma) ** 2)
        found.append(shifts[((met.sum((1, 2)) + 1) * prior).argmax()])
    return Pose(*found)
