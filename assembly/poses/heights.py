"""Cameras of one tour at different heights: a hand-held shot, or a lowered tripod.

Each panorama measures in its own camera's height. Two that see the same walls therefore give the
ratio of their heights, and all ratios together give each camera's height within a linked set. A
set that no pair links to the rest is compared with the tour by its ceilings and doors.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import networkx as nx
import numpy as np

from floorplan.assembly.least_squares import ResidualBlock, prior, solve_least_squares
from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.assembly.poses.relative_pose import drawn_pairs, matched_points
from floorplan.core.geometry import Bools, Floats, length_of
from floorplan.core.observations import Correspondence, PairMatch, RoomLayout


def relative_heights(
    layouts: Sequence[RoomLayout], matches: Sequence[PairMatch], params: PoseParameters
) -> Floats:
    """[cameras]: each camera's height over the usual one. Exactly 1 unless it plainly differs."""
    measured = [(m.a, m.b, *ratio) for m in matches if (ratio := _log_ratio(m, params))]
    graph: nx.Graph[int] = nx.empty_graph(len(layouts))
    graph.add_edges_from(each[:2] for each in measured)
    sets = list(map(sorted, nx.connected_components(graph)))
    logs = _by_pairs(layouts, measured, sets, params) if measured else np.zeros(len(layouts))
    if layouts[0].camera_height:
        rescaled = list(map(rescaled_layout, layouts, np.exp(logs), strict=True))
        guesses = np.log([layout.camera_height or 1 for layout in rescaled])
        usual = _cues(list(compress(rescaled, _near_middle(guesses, params.loose_min_change))))
        for linked in sets:
            logs[linked] += _offset(_cues([rescaled[k] for k in linked]) - usual, params)
    return np.exp(logs)


def _by_pairs(
    layouts: Sequence[RoomLayout],
    measured: list[tuple[int, int, float, float]],
    sets: list[list[int]],
    params: PoseParameters,
) -> Floats:
    """[cameras]: log heights, each against the usual one of its own set."""
    count = len(layouts)
    a, b, ratios, errors = map(np.array, zip(*measured, strict=True))
    # A lowered camera also sees a higher ceiling. Without that, the cause is a misread floor line.
    ceilings = np.log([layout.ceiling for layout in layouts])
    ratios = np.median([ratios, ceilings[a] - ceilings[b], 0 * ratios], axis=0)
    ends = np.column_stack([a, b])
    pairs = ResidualBlock(ends, lambda logs: (np.diff(logs) - ratios[:, None]) / errors[:, None], 4)
    spread = prior(np.arange(count), 0, params.height_prior_sigma)
    logs = solve_least_squares(np.zeros(count), [pairs, spread])
    for linked in sets:
        own = logs[linked]
        logs[linked] -= np.median(own[_near_middle(own, params.height_min_change)])

    # A camera's pairs share its own error, so only the surest of them counts.
    error = np.full(count, np.inf)
    np.minimum.at(error, ends, errors[:, None])
    noise = np.maximum(params.height_min_change, params.height_min_sigmas * error)
    return logs * _gate(logs, noise)


def _cues(layouts: list[RoomLayout]) -> Floats:
    """[3]: log height by the ceilings, the network and the doors, each up to a constant."""
    tops = [top for layout in layouts for top in layout.door_tops] or [math.nan]
    ceilings, guesses = zip(*((each.ceiling, each.camera_height) for each in layouts), strict=True)
    return np.log([1 / np.median(ceilings), np.median(guesses), 1 / np.median(tops)])


def _offset(cues: Floats, params: PoseParameters) -> float:
    """A set's log height, from its cues less the tour's. All of them must point the same way."""
    ceiling, network, doors = cues
    if math.isnan(doors):
        # The ceiling is exact if it is as high as the others, which the network's guess tells.
        slack = params.loose_network_slack
        offset, least = np.clip(ceiling, network - slack, network + slack), params.loose_min_change
    else:
        offset, least = np.median(cues), params.loose_min_change / 2
    agreed = max(0, np.nanmin(cues * np.sign(offset)))
    return float(offset * _gate(agreed, least))


def _gate(change: Floats | float, noise: Floats | float) -> Floats:
    """A soft threshold: 0 up to the noise, and 1 from 1.5 times that."""
    return np.clip(2 * np.abs(change) / noise - 2, 0, 1)


def rescaled_layout(layout: RoomLayout, height: float) -> RoomLayout:
    """In usual camera heights, for a camera that stands at `height` of them."""
    return replace(
        layout,
        room=layout.room.scaled(height),
        far=layout.far and layout.far.scaled(height),
        ceiling=layout.ceiling * height,
        lens=layout.lens * height,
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


def _log_ratio(match: PairMatch, params: PoseParameters) -> tuple[float, float] | None:
    """Of b's height to a's, and its error: the median over spans that both cameras measure."""
    if match.overlap < params.height_min_odds:
        return None
    in_a, in_b, weight = matched_points(match, params)
    if len(weight) < params.min_matches:
        return None
    i, j = drawn_pairs(weight, params.height_spans)
    by_a, by_b = (length_of(points.at[i] - points.at[j]) + 1e-6 for points in (in_a, in_b))
    variance = (length_of(in_a.at) * in_a.error) ** 2 + (length_of(in_b.at) * in_b.error) ** 2
    precision = by_a * by_b / (variance[i] + variance[j])
    low, ratio, high = _quartiles(np.log(by_a / by_b), precision)
    error = math.hypot(
        params.height_shared_sigma, params.height_match_sigma / len(weight) ** 0.5, (high - low) / 2
    )
    return (ratio, error) if high - low < params.height_max_scatter else None


def _quartiles(values: Floats, weights: Floats) -> Floats:
    """[3], weighted. `np.quantile` gives the same, but takes several times as long."""
    order = values.argsort()
    totals = weights[order].cumsum()
    return values[order[np.searchsorted(totals / totals[-1], [0.25, 0.5, 0.75])]]


def _near_middle(logs: Floats, within: float) -> Bools:
    """The cameras at the usual height. It is one of theirs, so that of two just one is moved."""
    return abs(logs - np.sort(logs)[len(logs) // 2]) < within
