"""Whether two cameras, as a pose places them, see the same things. Lengths are camera heights.

The pair network knows a room's shape better than its looks, and takes one bedroom for the next. So
the walls that both cameras should see are cut from both pictures, and compared.
"""

import math

import cv2
import numpy as np

from floorplan.core.geometry import (
    Floats,
    Pixels,
    Pose,
    bearing_of,
    column_at,
    column_bearings,
    length_of,
    right_of,
)
from floorplan.core.observations import RoomLayout

HEIGHTS = np.linspace(0.03, 1.35, 16)  # on a wall; above these, a door's lintel may hide it
SHIFTS = np.radians([-2, -1, 0, 1, 2])  # tried for the second picture
SLACK, MAX_SPREAD = 0.12, 0.1  # within which two floor lines are one wall
MIN_FACING = 0.15  # the cosine at which a wall is seen
MIN_COLUMNS = 3
DARK = 20  # grey levels added before the logarithm, which makes exposure an offset
NOISE = 0.002  # variance of that logarithm; plainer walls match nothing


def photometric_consistency(a: RoomLayout, b: RoomLayout, a_from_b: Pose) -> float | None:
    """A correlation, up to 1. None where the two share too little to tell."""
    sides = filter(None, [_compare(a, b, a_from_b.inverse()), _compare(b, a, a_from_b)])
    found = np.array(list(sides))
    return float(np.average(found[:, 0], weights=found[:, 1] ** 0.5)) if len(found) else None


def _compare(own: RoomLayout, other: RoomLayout, other_from_own: Pose) -> tuple[float, int] | None:
    """On the walls that are nearer to `own`: the correlation, and the other's columns in it."""
    if own.thumbnail is None or other.thumbnail is None:
        return None
    near, far = own.farthest, other.farthest
    points = other_from_own.apply(near.points)
    ranges, bearings = length_of(points), bearing_of(points)
    columns = column_at(bearings, len(far.depth))
    inward = right_of(np.roll(points, -1, 0) - np.roll(points, 1, 0))
    facing = -(points * inward).sum(1) > MIN_FACING * ranges * length_of(inward)
    near_error, far_error = (line.spread.clip(max=MAX_SPREAD) * line.depth for line in (near, far))
    on_wall = abs(ranges - far.depth[columns]) < SLACK + 2 * np.hypot(
        near_error, far_error[columns]
    )
    used = facing & on_wall & (near.depth <= ranges)
    count = len(np.unique(columns[used]))
    if count < MIN_COLUMNS:
        return None
    mine = _wall(own.thumbnail, column_bearings(len(used))[used], near.depth[used])
    shifted = (bearings[used] + SHIFTS[:, None]).ravel()
    theirs = _wall(other.thumbnail, shifted, np.tile(ranges[used], len(SHIFTS)))
    theirs = theirs.reshape(len(SHIFTS), *mine.shape)
    # Every wall has a floor below it, so half the weight goes to what changes along the wall.
    correlations = sum(_correlation(mine[None], theirs, axes) for axes in [(1,), (1, 2)]) / 2
    return float(np.max(correlations)), count


def _wall(picture: Pixels, bearings: Floats, ranges: Floats) -> Floats:
    """[bearings, HEIGHTS, 3]: the logarithm of its colour."""
    y = (np.arctan2(1 - HEIGHTS, ranges[:, None]) / math.pi + 0.5) * len(picture) - 0.5
    x = np.broadcast_to((bearings[:, None] / math.tau + 0.5) * picture.shape[1] - 0.5, y.shape)
    x, y = x.astype(np.float32, order="C"), y.astype(np.float32)
    colours = cv2.remap(picture, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP)
    return np.log(colours + np.float32(DARK))


def _correlation(one: Floats, other: Floats, axes: tuple[int, ...]) -> Floats:
    """[n], of walls [n, bearings, heights, 3] less their means over `axes`."""
    one, other = (wall - wall.mean(axes, keepdims=True) for wall in (one, other))
    return 2 * (one * other).mean((1, 2, 3)) / ((one**2 + other**2).mean((1, 2, 3)) + NOISE)
