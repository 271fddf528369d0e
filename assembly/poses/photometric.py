"""Photometric consistency of two panoramas under a relative pose. Lengths are camera heights.

The pair network goes more by a room's shape than by its appearance, and confuses similar bedrooms.
So the walls that both cameras should see are sampled from both pictures, and correlated.
"""

from functools import cache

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
    turned,
    weighted_mean,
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
    return float(weighted_mean(found[:, 0], found[:, 1] ** 0.5)) if len(found) else None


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
    inward = turned(near.inward, other_from_own.heading)
    facing = -np.vecdot(points, inward) > params.min_compared_facing * ranges * length_of(inward)
    near_error, far_error = (
        np.minimum(line.spread, params.max_wall_spread) * line.depth for line in (near, far)
    )
    on_wall = abs(ranges - far.depth[columns]) < params.same_wall + 2 * np.hypot(
        near_error, far_error[columns]
    )
    used = facing & on_wall & (near.depth <= ranges)
    count = int(np.count_nonzero(np.bincount(columns[used])))
    if count < params.min_compared_columns:
        return None
    mine = _wall(
        own.thumbnail,
        own.lens,
        column_bearings(len(used))[None, used] + own.turn,
        near.depth[used],
        params,
    )
    shifts = np.radians(np.arange(-params.bearing_shift, params.bearing_shift + 1))
    shifted = bearings[used] + other.turn + shifts[:, None]
    theirs = _wall(other.thumbnail, other.lens, shifted, ranges[used], params)
    return float(_correlation(mine, theirs, params).max()), count


def _wall(
    picture: Pixels, lens: float, bearings: Floats, ranges: Floats, params: PoseParameters
) -> Floats:
    """Bearings [n, columns] to the logarithm of its colour [n, columns, heights, 3]."""
    dips = np.arctan2(lens - _heights(params.compared_height), ranges[:, None])
    dips = np.tile(dips.astype(np.float32), (len(bearings), 1))
    colours = sample(picture, bearings.reshape(-1, 1), dips)
    return np.log(colours + np.float32(params.dark_level)).reshape(*bearings.shape, -1, 3)


@cache
def _heights(highest: float) -> Floats:
    return np.linspace(0.03, highest, 16)


def _correlation(one: Floats, others: Floats, params: PoseParameters) -> Floats:
    """[n], of one wall [1, columns, heights, 3] with n others.

    Every wall has a floor below it, so half the weight goes to what changes along the wall.
    """
    walls = np.concatenate([one, others])
    count, columns = walls.shape[:2]
    rows = walls.reshape(count, columns, -1)
    means = np.full(columns, 1 / columns, np.float32) @ rows
    profiles = means.reshape(count, -1, 3)
    along = _moments(rows - means[:, None])
    whole = along + _moments(profiles - profiles.mean(1, keepdims=True))
    products, squares = np.stack([along, whole], 1)
    return (products / (squares[:, :1] + squares + params.colour_noise))[:, 1:].sum(0)


def _moments(values: Floats) -> Floats:
    """[n, ...] to [2, n]: the mean of each one's products with the first, and of its squares."""
    flat = values.reshape(len(values), -1)
    return np.array([flat @ flat[0], np.vecdot(flat, flat)]) / flat.shape[1]
