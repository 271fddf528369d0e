"""What two panoramas both see, column by column."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from floorplan.core.geometry import (
    Bools,
    Floats,
    bearing_of,
    column_bearings,
    direction,
    length_of,
    right_of,
)
from floorplan.datasets.shots import FARTHEST, Shot

SAME_POINT = 0.01  # metres between where two rays end
SCORE_COLUMNS = 256


def shared_columns(a: Shot, b: Shot, columns: int) -> tuple[Bools, Floats]:
    """For each of a's columns: whether b sees that wall point, and at which bearing of b.

    Each shot has its own sight, so a door may be open in one and shut in the other.
    """
    if a.frame != b.frame or a.sight is None or b.sight is None:
        return np.zeros(columns, bool), np.zeros(columns)
    b_from_a = b.frame_from_camera.inverse() @ a.frame_from_camera
    bearings = column_bearings(columns)
    depth, side = a.sight.cast(bearings)
    points = b_from_a.apply(depth[:, None] * direction(bearings))
    reach, _ = b.sight.cast(bearing_of(points))
    # Two rooms may be drawn with no gap between them, but nobody sees both faces of a wall.
    start, stop = b_from_a.apply(a.sight.sides[side]).swapaxes(0, 1)
    normal = right_of(stop - start)
    same_face = (normal * points).sum(1) * (normal * (points - b_from_a.position)).sum(1) > 0
    same_point = (abs(reach - length_of(points)) < SAME_POINT) & (depth < FARTHEST)
    return same_point & same_face, bearing_of(points)


def overlap_scores(shots: Sequence[Shot]) -> Floats:
    """[shots, shots]: the share of co-visible columns, averaged over both panoramas of a pair."""
    shares = np.eye(len(shots))
    for a, b in permutations(range(len(shots)), 2):
        shares[a, b] = shared_columns(shots[a], shots[b], SCORE_COLUMNS)[0].mean()
    return (shares + shares.T) / 2
