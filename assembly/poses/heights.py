"""Cameras of one tour at different heights: a hand-held shot, or a lowered tripod.

Each panorama measures in its own camera's height. Two that see the same walls therefore give the
ratio of their heights, and all the ratios together give each camera's against the tour's usual one.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import networkx as nx
import numpy as np

from floorplan.assembly.least_squares import ResidualBlock, prior, solve_least_squares
from floorplan.assembly.poses.relative_pose import matched_points
from floorplan.core.geometry import Floats, length_of
from floorplan.core.observations import Correspondence, PairMatch, RoomLayout

MIN_PAIR_ODDS = 4.0  # log-odds; many pairs below it are false
MIN_MATCHES = 12
SPANS = 200  # between two matched points, measured in each pair
# Errors of a ratio's logarithm: what one panorama's depths share, and what few matches add.
SHARED_ERROR, MATCH_ERROR = 0.015, 0.12
MAX_SCATTER = 0.08  # between the quartiles of the spans' ratios; false pairs have more
HEIGHT_SPREAD = 0.3  # of the logarithm, among cameras that were moved at all
MIN_CHANGE, MIN_DEVIATIONS = 0.05, 3.0  # less is noise, or is left to the walls' adjustment


def relative_heights(layouts: Sequence[RoomLayout], matches: Sequence[PairMatch]) -> Floats:
    """[cameras]: each camera's height over the usual one. Exactly 1 unless it plainly differs."""
    count = len(layouts)
    measured = [(m.a, m.b, *ratio) for m in matches if (ratio := _log_ratio(m))]
    if not measured:
        return np.ones(count)
    a, b, ratios, errors = map(np.array, zip(*measured, strict=True))
    # A lowered camera also sees a higher ceiling. Without that, the cause is a misread floor line.
    ceilings = np.log([layout.ceiling for layout in layouts])
    ratios = np.median([ratios, ceilings[a] - ceilings[b], 0 * ratios], axis=0)
    ends = np.column_stack([a, b])
    pairs = ResidualBlock(ends, lambda logs: (np.diff(logs) - ratios[:, None]) / errors[:, None], 4)
    logs = solve_least_squares(
        np.zeros(count), [pairs, prior(np.arange(count), 0, HEIGHT_SPREAD)], 8
    )
    for linked in map(list, nx.connected_components(nx.Graph(ends.tolist()))):
        logs[linked] -= _usual(logs[linked])

    # A camera's pairs share its own error, so only the surest of them counts.
    error = np.full(count, np.inf)
    np.minimum.at(error, ends, errors[:, None])
    return np.exp(np.where(abs(logs) > np.maximum(MIN_CHANGE, MIN_DEVIATIONS * error), logs, 0))


def rescaled_layout(layout: RoomLayout, height: float) -> RoomLayout:
    """In usual camera heights, for a camera that stands at `height` of them."""
    return replace(
        layout,
        room=layout.room.scaled(height),
        far=layout.far and layout.far.scaled(height),
        ceiling=layout.ceiling * height,
        camera_height=layout.camera_height and layout.camera_height / height,
        stairs=layout.stairs and replace(layout.stairs, ranges=layout.stairs.ranges * height),
        door_tops=tuple(top * height for top in layout.door_tops),
    )


def rescaled_match(match: PairMatch, heights: Floats) -> PairMatch:
    def side(own: Correspondence, height: float) -> Correspondence:
        line = own.floor_line.scaled(height)
        return replace(own, floor_line=line, distance=own.distance * height)

    from_a, from_b = side(match.from_a, heights[match.a]), side(match.from_b, heights[match.b])
    return replace(match, from_a=from_a, from_b=from_b)


def _log_ratio(match: PairMatch) -> tuple[float, float] | None:
    """Of b's height to a's, and its error: the median over spans that both cameras measure."""
    if match.overlap < MIN_PAIR_ODDS:
        return None
    in_a, in_b, weight = matched_points(match)
    if len(weight) < MIN_MATCHES:
        return None
    i, j = np.random.default_rng(0).choice(len(weight), (2, SPANS), p=weight / weight.sum())
    by_a, by_b = (length_of(points.at[i] - points.at[j]) + 1e-6 for points in (in_a, in_b))
    variance = (length_of(in_a.at) * in_a.error) ** 2 + (length_of(in_b.at) * in_b.error) ** 2
    precision = by_a * by_b / (variance[i] + variance[j])
    low, ratio, high = np.quantile(
        np.log(by_a / by_b), [0.25, 0.5, 0.75], weights=precision, method="inverted_cdf"
    )
    error = math.hypot(SHARED_ERROR, MATCH_ERROR / len(weight) ** 0.5, (high - low) / 2)
    return (ratio, error) if high - low < MAX_SCATTER else None


def _usual(logs: Floats) -> float:
    """The median of the cameras near the middle one, so that of two just one is moved."""
    middle = np.sort(logs)[len(logs) // 2]
    return float(np.median(logs[abs(logs - middle) < MIN_CHANGE]))
