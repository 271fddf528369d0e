"""Splits one view's floor line into straight pieces of wall. Lengths are in metres.

A straight wall's inverse depth is linear in the ray, so every run of columns has a closed-form fit,
and dynamic programming finds the cheapest way to cover the ring. The floor's frame has its main
walls along x and y.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from statistics import median

import numpy as np

from floorplan.assembly.axes import QUARTER_TURN
from floorplan.assembly.views import View
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.core.geometry import Floats, Ints, bearing_of, direction, right_of, weighted_mean

AT_ONCE = 32  # rows of runs that are fitted together; their sums then stay in a core's cache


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
        return (self.ends[0] + self.ends[1]) / 2


def find_segments(views: Sequence[View], params: WallParameters) -> Iterator[Segment]:
    """Of each view in turn."""
    for batch in batched(views, AT_ONCE, strict=False):
        rings = list(map(_ring, batch))
        totals = [_running_totals(*each, params) for each in zip(batch, rings, strict=True)]
        covers = _cheapest_covers(np.stack(totals, 1), params)
        for view, ring, own, runs in zip(batch, rings, totals, covers, strict=True):
            bearings = _facing(own[:, runs[:, 1]] - own[:, runs[:, 0]], params)
            for (start, stop), bearing in zip(runs, bearings.tolist(), strict=True):
                if segment := _segment(view, ring[start:stop], bearing, params):
                    yield segment


def _ring(view: View) -> Ints:
    """Its columns from the largest jump in depth, which no wall spans."""
    jumps = abs(np.log(view.depth / np.roll(view.depth, 1)))
    return np.roll(np.arange(len(jumps)), -int(jumps.argmax()))


def _running_totals(view: View, ring: Ints, params: WallParameters) -> Floats:
    """[6, columns + 1]: the weighted products of rays and inverse depths that a fit needs."""
    depth, (x, y) = view.depth[ring], view.rays[ring].T
    error = np.minimum(view.error[ring], view.params.depth_sigma + params.max_shape_sigma * depth)
    z, weight = 1 / depth, (depth**2 / error) ** 2
    totals = np.cumsum(weight * [x * x, x * y, y * y, x * z, y * z, z * z], 1)
    return np.hstack([np.zeros((6, 1)), totals])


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


def _facing(sums: Floats, params: WallParameters) -> Floats:
    """Runs' sums [6, n] to the bearing [n] of the inward normal of the wall that fits each best."""
    xx, xy, yy, xz, yz, _ = sums
    none, kinds = np.zeros_like(xz), _costs(sums, params).argmin(0)
    outward = np.array([(xz, none), (none, yz), (yy * xz - xy * yz, xx * yz - xy * xz)])
    return bearing_of(-outward[kinds, :, np.arange(len(kinds))])


def _cheapest_covers(totals: Floats, params: WallParameters) -> Iterator[Ints]:
    """Running totals [6, views, columns + 1] to each view's runs [n, 2]: a start and a stop.

    The runs do not overlap. Columns that fit no wall are skipped.
    """
    (count, stops), shortest = totals.shape[1:], params.min_segment_columns
    best = np.tile(np.arange(stops) * params.skipped_column_cost, (count, 1))
    last_start = np.full((count, stops), -1)  # of the run that ends at each stop, if one does
    for block in batched(range(shortest, stops), AT_ONCE // count, strict=False):
        sums = totals[..., block[0] : block[-1] + 1, None] - totals[:, :, None, : block[-1]]
        costs = _costs(sums, params).min(0)
        for row, stop in enumerate(block):
            starts = slice(stop - shortest + 1)
            covers = best[:, starts] + costs[:, row, starts]
            cheapest, skipping = covers.min(1), best[:, stop - 1] + params.skipped_column_cost
            best[:, stop] = np.minimum(cheapest, skipping)
            last_start[:, stop] = np.where(cheapest < skipping, covers.argmin(1), -1)
    for own in last_start.tolist():
        runs, stop = [], stops - 1
        while stop:
            if own[stop] < 0:
                stop -= 1
            else:
                runs.append((own[stop], stop))
                stop = own[stop]
        yield np.array(runs[::-1], int).reshape(-1, 2)


def _segment(view: View, columns: Ints, bearing: float, params: WallParameters) -> Segment | None:
    points, range_error = view.points[columns], median(view.error[columns].tolist())
    length, slant = math.dist(points[0], points[-1]), math.remainder(bearing, QUARTER_TURN)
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
    if facing.sum() / len(columns) < (params.min_facing if square else params.min_slanted_facing):
        return None

    errors = view.error[columns] * np.maximum(facing, 0.5)
    offset = weighted_mean(points @ normal, errors**-2)
    # The wall runs on for half a column past its first and last points.
    ends = 1.5 * points[[0, -1]] - 0.5 * points[[1, -2]]
    along = right_of(normal)
    ends = offset * normal + np.sort(ends @ along)[:, None] * along
    error = median(errors.tolist())
    weight = min(1, len(columns) / params.independent_columns) / error**2
    return Segment(view, columns, bearing, ends, error, weight)
