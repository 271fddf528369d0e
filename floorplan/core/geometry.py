"""The one frame, and poses in it.

x runs right and y up on the plan, and z to the ceiling. A bearing is an angle clockwise from +y.
In a camera's own frame, +y is the direction of its image's centre column.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]

_FLIP_Y = np.array([1, -1], np.int8)


def wrap(angle: ArrayLike, period: float = math.tau) -> Floats:
    """The same angle, within half a period of zero."""
    return (np.asarray(angle) + period / 2) % period - period / 2


def direction(bearing: ArrayLike) -> Floats:
    """Bearings [...] in radians to unit vectors [..., 2]."""
    sin = np.sin(bearing)
    vectors = np.empty((*sin.shape, 2), sin.dtype)
    vectors[..., 0], vectors[..., 1] = sin, np.cos(bearing)
    return vectors


def bearing_of(vectors: Floats) -> Floats:
    """Vectors [..., 2] to bearings [...] in radians."""
    return np.arctan2(vectors[..., 0], vectors[..., 1])


def length_of(vectors: Floats) -> Floats:
    """Vectors [..., 2] to lengths [...]."""
    return np.hypot(vectors[..., 0], vectors[..., 1])


def right_of(vectors: Floats) -> Floats:
    """Vectors [..., 2] turned a quarter turn clockwise."""
    return vectors[..., ::-1] * _FLIP_Y


def turned(vectors: Floats, angle: ArrayLike) -> Floats:
    """Vectors [..., 2] turned clockwise by angles [...] in radians."""
    return np.cos(angle)[..., None] * vectors + np.sin(angle)[..., None] * right_of(vectors)


def turned_level(vectors: Floats, angle: ArrayLike) -> Floats:
    """Vectors [..., 3] turned clockwise about the vertical."""
    return np.concatenate([turned(vectors[..., :2], angle), vectors[..., 2:]], -1)


def weighted_mean(values: Floats, weights: Floats) -> Floats:
    """Of values [n, ...]. On a few of them `np.average` takes several times as long."""
    return (values.T * weights).T.sum(0) / weights.sum()


def column_bearing(column: ArrayLike, count: int) -> Floats:
    """Where a (fractional) column of `count` looks, in its camera's frame."""
    return math.tau * ((np.asarray(column) + 0.5) / count - 0.5)


@cache
def column_bearings(count: int) -> Floats:
    """Where each of `count` columns looks, in its camera's frame. The array is read-only."""
    bearings = column_bearing(np.arange(count), count)
    bearings.setflags(write=False)
    return bearings


def column_at(bearing: Floats, count: int) -> Ints:
    """The column of `count` that holds each bearing."""
    return np.floor((bearing / math.tau + 0.5) * count).astype(int) % count


def cast(sides: Floats, bearings: Floats) -> Floats:
    """[rays, n]: how far from the origin each ray meets each side [n, 2, 2], or infinity."""
    starts, stops, across = sides[:, 0], sides[:, 1], right_of(direction(bearings))
    start_off, stop_off = across @ starts.T, across @ stops.T
    with np.errstate(all="ignore"):
        depth = (right_of(stops) * starts).sum(1) / (start_off - stop_off)
    return np.where((start_off * stop_off <= 0) & (depth > 0), depth, np.inf)


def runs_around(marked: Bools) -> list[Ints]:
    """The stretches of marked columns, each in order, across the picture's seam too."""
    ring = np.roll(np.arange(len(marked)), -int(marked.argmin()))
    pieces = np.split(ring, np.flatnonzero(np.diff(marked[ring])) + 1)
    return [piece for piece in pieces if marked[piece[0]]]


@dataclass(frozen=True)
class Pose:
    """A rigid motion of the plane, named by both frames: `world_from_a @ a_from_b`."""

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0  # radians, clockwise

    @property
    def position(self) -> Floats:
        return np.array([self.x, self.y])

    @property
    def vector(self) -> Floats:
        """[3]: x, y and heading, the order that solvers and information matrices use."""
        return np.array([self.x, self.y, self.heading])

    def apply(self, points: Floats) -> Floats:
        """Points [..., 2] of the second frame, in the first."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return points @ np.array([[cos, -sin], [sin, cos]]) + self.position

    def inverse(self) -> Pose:
        return Pose(heading=-self.heading) @ Pose(-self.x, -self.y)

    def scaled(self, factor: float) -> Pose:
        return Pose(self.x * factor, self.y * factor, self.heading)

    def __matmul__(self, other: Pose) -> Pose:
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return Pose(
            self.x + cos * other.x + sin * other.y,
            self.y - sin * other.x + cos * other.y,
            math.remainder(self.heading + other.heading, math.tau),
        )
