"""Doors and windows: the views vote along each wall. Lengths are in metres.

Votes are cast on a wall's own line, so an opening always lies in a wall, and a run of door columns
that spans a jump in depth cannot become one long diagonal door.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import shapely
from scipy import ndimage
from shapely import LineString

from floorplan.assembly.dimensions import JAMB, MIN_THICKNESS
from floorplan.assembly.openings.parameters import OpeningParameters
from floorplan.assembly.views import View, sightings
from floorplan.core.geometry import Bools, Floats, length_of, right_of

STEP = 0.02  # between the points of a wall that are voted on


@dataclass(frozen=True, eq=False)
class Detection:
    """An opening as seen from one side of its wall."""

    ends: Floats  # [2, 2], on the wall's face, with the room on their left
    is_door: bool
    weight: float


def openings_along(
    side: Floats, views: Sequence[View], params: OpeningParameters
) -> Iterator[Detection]:
    """The doors and windows in a wall face that runs between `side` [2, 2], room on its left."""
    points, inward = _points_along(side)
    if len(points) * STEP < params.min_window_width:
        return
    low = (side.min(0) - 2 * params.on_wall).tolist()
    high = (side.max(0) + 2 * params.on_wall).tolist()
    views = [view for view in views if not _is_out_of_sight(view, low, high)]
    distances = (np.reshape([view.position for view in views], (-1, 2)) - side[0]) @ inward
    in_front = distances >= params.on_threshold
    if not (views := list(compress(views, in_front))):
        return
    at, ranges = sightings(views, points)
    ahead = ((np.array([view.points for view in views]) - side[0]) @ inward)[at]
    error = np.array([view.error for view in views])[at]
    tolerance = params.on_wall + np.minimum(error, params.on_wall)
    # A near, square, sure view counts most. One that sees on past the wall votes for neither.
    weight = (ahead < tolerance) * distances[in_front, None] / ranges / (ranges + 1) ** 2
    weight /= 1 + (error / params.vague_sigma) ** 2
    total = params.prior_weight + weight.sum(0)
    weight *= ahead > -tolerance
    doors = (weight * np.array([view.door_chance for view in views])[at]).sum(0)
    windows = (weight * np.array([view.window_chance for view in views])[at]).sum(0)

    for run in _runs((doors + windows) / total > 0.5, 0, params):
        is_door = ndimage.uniform_filter1d((doors - windows)[run], round(0.5 / STEP)) > 0
        for wanted, width in (True, params.min_door_width), (False, params.min_window_width):
            for part in _runs(is_door == wanted, width, params):
                weight = (doors + windows)[run][part].mean()
                yield Detection(points[run][part][[0, -1]], wanted, float(weight))


def thresholds_along(
    side: Floats, views: Sequence[View], params: OpeningParameters
) -> Iterator[Floats]:
    """The ends [2, 2] of each stretch of a wall that a camera stands in and sees clear along."""
    points, inward = _points_along(side)
    within = points - inward * MIN_THICKNESS / 2
    cameras = shapely.points([view.position for view in views])
    gaps = np.asarray(shapely.distance(LineString(side), cameras))
    for view, gap in zip(views, gaps, strict=True):
        if gap <= params.on_threshold:
            clear = length_of(within - view.position) < view.depth[view.columns_of(within)]
            for run in _runs(clear, params.min_door_width, params):
                if run.start <= length_of(points - view.position).argmin() < run.stop:
                    yield points[run][[0, -1]]


def _is_out_of_sight(view: View, low: list[float], high: list[float]) -> bool:
    """Whether the box between these corners lies clear of the one around the view's room."""
    left, bottom, right, top = view.bounds
    return low[0] > right or low[1] > top or high[0] < left or high[1] < bottom


def _points_along(side: Floats) -> tuple[Floats, Floats]:
    """Points [n, 2] on a face, clear of its corners, and its normal [2] into the room."""
    length = math.dist(*side)
    along = (side[1] - side[0]) / length
    return side[0] + np.outer(np.arange(JAMB, length - JAMB, STEP), along), -right_of(along)


def _runs(marked: Bools, min_width: float, params: OpeningParameters) -> list[slice]:
    """Stretches of marked points, across small breaks."""
    if not len(at := np.flatnonzero(marked)):
        return []
    runs = np.split(at, np.flatnonzero(np.diff(at) * STEP > params.max_break + STEP) + 1)
    return [slice(run[0], run[-1] + 1) for run in runs if len(run) * STEP > min_width]
