"""Splits one view's floor line into straight pieces of wall. Lengths are in metres.

A straight wall's inverse depth is linear in the ray, so every run of columns has a closed-form fit,
and dynamic programming finds the cheapest way to cover the ring. The floor's frame has its main
walls along x and y.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from floorplan.assembly.axes import QUARTER_TURN
from floorplan.assembly.views import View
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.core.geometry import Floats, Ints, bearing_of, direction, right_of, wrap


@dataclass(frozen=True, eq=False)
class Segment:
    view: View
    columns: Ints  # [n], consecutive around the ring
    bearing: float  # radians, of its normal, which points into the room
    ends: Floats  # [2, 2]
    error: float  # across the wall
    weight: float  # its precision, less for a short one

    @cached_property
    def middle(self) -> Floats:
        return self.ends.mean(0)


def find_segments(view: View, params: WallParameters) -> list[Segment]:
    jumps = abs(np.log(view.depth / np.roll(view.depth, 1)))
    ring = np.roll(np.arange(len(jumps)), -int(jumps.argmax()))  # no wall spans the largest jump
    totals = _running_totals(view, ring, params)
    starts, stops = _all_runs(len(totals[0]), params.min_segment_columns)
    costs = np.full((len(totals[0]),) * 2, np.inf)
    costs[stops, starts] = _costs(totals.take(stops, 1) - totals.take(starts, 1), params).min(0)
    segments = (
        _segment(
            view, ring[start:stop], _facing(totals[:, stop] - totals[:, start], params), params
        )
        for start, stop in _cheapest_cover(costs, params)
    )
    return [segment for segment in segments if segment]


@cache
def _all_runs(count: int, shortest: int) -> tuple[Ints, ...]:
    return np.triu_indices(count, shortest)


def _running_totals(view: View, ring: Ints, params: WallParameters) -> Floats:
    """[6, columns + 1]: the weighted products of rays and inverse depths that a fit needs."""
    depth, (x, y) = view.depth[ring], view.rays[ring].T
    error = np.minimum(view.error[ring], view.params.depth_sigma + params.max_shape_sigma * depth)
    z, weight = 1 / depth, (depth**2 / error) ** 2
    totals = np.cumsum(weight * [x * x, x * y, y * y, x * z, y * z, z * z], 1)
    return np.pad(totals, [(0, 0), (1, 0)])


def _costs(sums: Floats, params: WallParameters) -> Floats:
    """Runs' sums [6, ...] to their costs [3, ...]: as a wall across x, across y, and slanted."""
    xx, xy, yy, xz, yz, zz = sums
    with np.errstate(all="ignore"):
        free = (xz * (yy * xz - 2 * xy * yz) + xx * yz * yz) / (xx * yy - xy * xy)
        square = zz + params.square_cost
        costs = np.array(
            [square - xz * xz / xx, square - yz * yz / yy, zz + params.slanted_cost - free]
        )
    costs[~np.isfinite(costs)] = np.inf
    return costs


def _facing(sums: Floats, params: WallParameters) -> float:
    """The bearing of the inward normal of the wall that fits a run's sums [6] best."""
    xx, xy, yy, xz, yz, _ = sums
    outward = [(xz, 0), (0, yz), (yy * xz - xy * yz, xx * yz - xy * xz)]
    return float(bearing_of(-np.array(outward[_costs(sums, params).argmin()])))


def _cheapest_cover(costs: Floats, params: WallParameters) -> list[tuple[int, int]]:
    """Of `costs` [stop, start]: runs that do not overlap. Columns that fit no wall are skipped."""
    best = np.zeros(len(costs))
    covers: list[list[tuple[int, int]]] = [[]]
    for stop in range(1, len(costs)):
        totals = best[:stop] + costs[stop, :stop]
        start, skipping = int(totals.argmin()), best[stop - 1] + params.skipped_column_cost
        best[stop] = min(totals[start], skipping)
        covers.append([*covers[start], (start, stop)] if totals[start] < skipping else covers[-1])
    return covers[-1]


def _segment(view: View, columns: Ints, bearing: float, params: WallParameters) -> Segment | None:
    points, range_error = view.points[columns], float(np.median(view.error[columns]))
    length, slant = math.dist(points[0], points[-1]), float(wrap(bearing, QUARTER_TURN))
    ends_move = length / 2 * abs(math.sin(slant))
    square = abs(slant) < params.surely_square or (
        abs(slant) < params.maybe_square and ends_move < 0.04 + 2 * range_error
    )
    if square:
        bearing = round(bearing / QUARTER_TURN) % 4 * QUARTER_TURN
    elif length < params.min_slanted_length or ends_move < 2 * range_error:
        return None
    normal = direction(bearing)
    facing = -view.rays[columns] @ normal
    if facing.mean() < (params.min_facing if square else params.min_slanted_facing):
        return None

    errors = view.error[columns] * facing.clip(0.5)
    offset = np.average(points @ normal, weights=errors**-2)
    # The wall runs on for half a column past its first and last points.
    ends = 1.5 * points[[0, -1]] - 0.5 * points[[1, -2]]
    along = right_of(normal)
    ends = offset * normal + np.sort(ends @ along)[:, None] * along
    error = float(np.median(errors))
    weight = min(1, len(columns) / params.independent_columns) / error**2
    return Segment(view, columns, bearing, ends, error, weight)
