"""Photometric consistency of two panoramas under a relative pose. Lengths are camera heights.

The pair network goes more by a room's shape than by its appearance, and confuses similar bedrooms.
So the walls that both cameras should see are sampled from both pictures, and correlated.
"""

import numpy as np

from floorplan.assembly.poses.parameters import PoseParameters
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
from floorplan.core.sampling import sample


def photometric_weight(
    a: RoomLayout, b: RoomLayout, a_from_b: Pose, params: PoseParameters
) -> float:
    """The factor on a pair's score."""
    alike = photometric_consistency(a, b, a_from_b, params)
    if alike is None:
        return params.uncompared_weight
    return float(np.interp(alike, params.consistency_range, params.photometric_weights))


def photometric_consistency(
    a: RoomLayout, b: RoomLayout, a_from_b: Pose, params: PoseParameters
) -> float | None:
    """A correlation, up to 1. None where the two share too little to tell."""
    sides = filter(
        None, [_compare(a, b, a_from_b.inverse(), params), _compare(b, a, a_from_b, params)]
    )
    found = np.array(list(sides))
    return float(np.average(found[:, 0], weights=found[:, 1] ** 0.5)) if len(found) else None


def _compare(
    own: RoomLayout, other: RoomLayout, other_from_own: Pose, params: PoseParameters
) -> tuple[float, int] | None:
    """On the walls that are nearer to `own`: the correlation, and the other's columns in it."""
    if own.thumbnail is None or other.thumbnail is None:
        return None
    near, far = own.farthest, other.farthest
    points = other_from_own.apply(near.points)
    ranges, bearings = length_of(points), bearing_of(points)
    columns = column_at(bearings, len(far.depth))
    inward = right_of(np.roll(points, -1, 0) - np.roll(points, 1, 0))
    facing = -(points * inward).sum(1) > params.min_compared_facing * ranges * length_of(inward)
    near_error, far_error = (
        line.spread.clip(max=params.max_wall_spread) * line.depth for line in (near, far)
    )
    on_wall = abs(ranges - far.depth[columns]) < params.same_wall + 2 * np.hypot(
        near_error, far_error[columns]
    )
    used = facing & on_wall & (near.depth <= ranges)
    count = len(np.unique(columns[used]))
    if count < params.min_compared_columns:
        return None
    mine = _wall(
        own.thumbnail,
        own.lens,
        column_bearings(len(used))[used] + own.turn,
        near.depth[used],
        params,
    )
    shifts = np.radians(np.arange(-params.bearing_shift, params.bearing_shift + 1))
    shifted = (bearings[used] + other.turn + shifts[:, None]).ravel()
    theirs = _wall(other.thumbnail, other.lens, shifted, np.tile(ranges[used], len(shifts)), params)
    theirs = theirs.reshape(len(shifts), *mine.shape)
    # Every wall has a floor below it, so half the weight goes to what changes along the wall.
    correlations = (
        sum(_correlation(mine[None], theirs, axes, params) for axes in [(1,), (1, 2)]) / 2
    )
    return float(np.max(correlations)), count


def _wall(
    picture: Pixels, lens: float, bearings: Floats, ranges: Floats, params: PoseParameters
) -> Floats:
    """[bearings, heights, 3]: the logarithm of its colour."""
    heights = np.linspace(0.03, params.compared_height, 16)
    colours = sample(picture, bearings[:, None], np.arctan2(lens - heights, ranges[:, None]))
    return np.log(colours + np.float32(params.dark_level))


def _correlation(
    one: Floats, other: Floats, axes: tuple[int, ...], params: PoseParameters
) -> Floats:
    """[n], of walls [n, bearings, heights, 3] less their means over `axes`."""
    one, other = (wall - wall.mean(axes, keepdims=True) for wall in (one, other))
    return (
        2
        * (one * other).mean((1, 2, 3))
        / ((one**2 + other**2).mean((1, 2, 3)) + params.colour_noise)
    )
