"""A pair's relative pose: RANSAC on matched floor-line points, checked against the direct pose.

Lengths are in camera heights.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from floorplan.assembly.axes import QUARTER_TURN
from floorplan.assembly.least_squares import gauss_newton
from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.core.geometry import (
    Floats,
    Ints,
    Pose,
    bearing_of,
    column_bearing,
    column_bearings,
    direction,
    length_of,
    right_of,
    turned,
    wrap,
)
from floorplan.core.observations import Boundary, PairMatch

LEAST_SIGMA = 0.01  # of a wall point, in any direction


@dataclass(frozen=True, eq=False)
class PairPose:
    a: int
    b: int
    a_from_b: Pose
    information: Floats  # [3, 3], over `Pose.vector`
    score: float  # evidence for the pose, in log-odds
    position_sigma: float  # in the direction that is least certain
    has_step: bool = False  # between their floors, so that each misreads the other's room


def position_sigma(a_from_b: Pose, information: Floats, params: PoseParameters) -> float:
    """Of a pair. The network's direct pose bounds it."""
    variance = np.linalg.eigvalsh(np.linalg.inv(information)[:2, :2])[-1]
    return min(math.sqrt(variance), params.direct_sigma * math.hypot(a_from_b.x, a_from_b.y))


@dataclass(frozen=True, eq=False)
class WallPoints:
    """Wall points as one camera sees them."""

    at: Floats  # [n, 2]
    error: Floats  # [n], of the range, as a share of it

    def covariance(self, bearing_sigma: float, heading: float = 0.0) -> Floats:
        """[3, n]: xx, xy and yy. A bearing is known much better than a range."""
        (x, y), along, across = (
            Pose(heading=heading).apply(self.at).T,
            self.error**2,
            bearing_sigma**2,
        )
        xx, yy = x * x * along + y * y * across, y * y * along + x * x * across
        return np.array([xx + LEAST_SIGMA**2, x * y * (along - across), yy + LEAST_SIGMA**2])

    def reach(self) -> Floats:
        """[n]: how far off each may plausibly be. Capped, so a vague point cannot fit anything."""
        return length_of(self.at) * self.error.clip(max=0.08)


def direct_pose(match: PairMatch) -> Pose:
    """`a_from_b`, from each camera's bearing in the other's image and their distance."""
    there, back = match.from_a, match.from_b
    x, y = direction(there.bearing) * (there.distance + back.distance) / 2
    return Pose(x, y, float(wrap(there.bearing - back.bearing + math.pi)))


def solve_pair(match: PairMatch, square: float | None, params: PoseParameters) -> PairPose | None:
    """None where the panoramas share too little.

    `square` is a heading of `a_from_b` that makes the two rooms' main walls parallel. Without it
    the matches alone decide.
    """
    in_a, in_b, weight = matched_points(match, params)
    if len(weight) < params.min_matches:
        return None
    direct = direct_pose(match)

    start = _ransac(in_a, in_b, weight, direct, params)
    a_from_b, information, misfit = _refined(in_a, in_b, weight, start, direct, params)
    skew = 0.0 if square is None else float(wrap(a_from_b.heading - square, QUARTER_TURN))
    if square is not None and abs(skew) < params.max_skew:
        upright = a_from_b.heading - skew
        a_from_b, information, misfit = _refined(
            in_a, in_b, weight, a_from_b, direct, params, upright
        )

    inliers = float(weight[misfit < params.inlier_chi2].sum())
    agreement = inliers / float(weight.sum())
    shift, turn = _gap(a_from_b, direct)
    disagreement = turn / 0.2 + shift / (0.3 + 0.2 * math.hypot(a_from_b.x, a_from_b.y))
    score = (
        min(match.overlap + 1, params.max_odds)
        * agreement
        * math.sqrt(min(1, inliers / params.full_support))
    )
    # Few rooms stand at an angle to each other, so a skew pose needs many inliers to be believed.
    doubt = (skew / params.usual_skew) ** 2 / (1 + (inliers / params.skew_support) ** 4)
    score /= 1 + (disagreement / 2) ** 2 + doubt
    information = information * max(agreement, 0.01) / params.columns_per_measurement
    sigma = position_sigma(a_from_b, information, params)
    return PairPose(match.a, match.b, a_from_b, information, float(score), sigma)


def matched_points(
    match: PairMatch, params: PoseParameters
) -> tuple[WallPoints, WallPoints, Floats]:
    """The same wall points as a and b see them, and the chance [n] that they are the same."""
    there, back = match.from_a, match.from_b
    weight = np.concatenate([side.covisibility * side.certainty for side in (there, back)])
    kept, own = weight > params.min_match_weight, column_bearings(len(there.match))
    in_a = _wall_points(there.floor_line, np.concatenate([own, back.match])[kept])
    in_b = _wall_points(back.floor_line, np.concatenate([there.match, own])[kept])
    return in_a, in_b, weight[kept]


def drawn_pairs(weight: Floats, count: int) -> Ints:
    """[2, count]: matches drawn by their weights [n], with the same random numbers every time."""
    totals = np.cumsum(weight / weight.sum())
    return np.searchsorted(totals / totals[-1], _uniform(count), "right")


@cache
def _uniform(count: int) -> Floats:
    return np.random.default_rng(0).random((2, count))


def _gap(one: Pose, other: Pose) -> tuple[float, float]:
    """The distance and the angle between two poses."""
    turn = abs(math.remainder(one.heading - other.heading, math.tau))
    return math.hypot(one.x - other.x, one.y - other.y), turn


def _wall_points(line: Boundary, bearings: Floats) -> WallPoints:
    count, wrapped = len(line.depth), wrap(bearings)
    before = np.searchsorted(column_bearings(count), wrapped) - 1
    after = (before + 1) % count
    share = (wrapped - column_bearing(before, count)) * (count / math.tau)
    step = np.log(line.depth[after] / line.depth[before])
    depth = line.depth[before] * np.exp(share * step)
    spread = line.spread[before] * (1 - share) + line.spread[after] * share
    # Between two columns that step in depth, the point may lie on either wall.
    return WallPoints(depth[:, None] * direction(bearings), 0.01 + 1.4 * spread + 0.7 * abs(step))


def _misalignment(p: Floats, q: Floats) -> Floats:
    """[5, 2, n]: `pose.apply(q) - p` for points [n, 2], as factors of the pose's `_terms`."""
    factors = np.zeros((5, 2, len(p)))
    factors[0, 0] = factors[1, 1] = 1
    factors[2], factors[3], factors[4] = q.T, right_of(q).T, -p.T
    return factors


def _terms(x: Any, y: Any, heading: Any) -> Floats:
    """[5, ...], in which a pose's errors are linear."""
    return np.array([x, y, np.cos(heading), np.sin(heading), heading * 0 + 1])


def _ransac(
    in_a: WallPoints, in_b: WallPoints, weight: Floats, direct: Pose, params: PoseParameters
) -> Pose:
    """The best of the poses that two matches each imply, and the direct one."""
    p, q = in_a.at, in_b.at
    i, j = drawn_pairs(weight, params.ransac_samples)
    headings = bearing_of(p[i] - p[j]) - bearing_of(q[i] - q[j])
    positions = (p[i] + p[j] - turned(q[i] + q[j], headings)) / 2
    headings = np.append(headings, direct.heading)
    positions = np.vstack([positions, direct.position])

    factors = _misalignment(p, q) / (0.05 + np.hypot(in_a.reach(), in_b.reach()))
    terms = _terms(positions[:, 0], positions[:, 1], headings)
    # A squared error is a quadratic form in the terms, so one product gives them all.
    forms = np.einsum("ikn,jkn->ijn", factors, factors).reshape(-1, len(p))
    forms[-1] += 1  # of Cauchy's 1 + error²
    cauchy = (terms[:, None] * terms).reshape(len(forms), -1).T @ forms
    votes = np.reciprocal(cauchy, out=cauchy) @ weight
    like_direct = length_of(positions - direct.position) < 0.3
    like_direct &= abs(wrap(headings - direct.heading)) < 0.15
    best = (votes + 2 * like_direct).argmax()  # the direct pose breaks near ties
    return Pose(positions[best, 0], positions[best, 1], headings[best])


def _refined(
    in_a: WallPoints,
    in_b: WallPoints,
    weight: Floats,
    pose: Pose,
    direct: Pose,
    params: PoseParameters,
    upright: float | None = None,
) -> tuple[Pose, Floats, Floats]:
    """Returns the pose, its information and each match's chi-square, under a Cauchy loss.

    The direct pose is a weak prior: it settles what one flat wall leaves free. The heading is
    drawn to `upright`, if given.
    """
    sigma = params.bearing_sigma
    xx, xy, yy = in_a.covariance(sigma) + in_b.covariance(sigma, pose.heading)
    factors = _misalignment(in_a.at, in_b.at)  # whitened next, by the covariances' Cholesky factors
    factors[:, 1] = (factors[:, 1] - xy / xx * factors[:, 0]) / np.sqrt(yy - xy * xy / xx)
    factors[:, 0] /= np.sqrt(xx)
    flat = factors.reshape(5, -1)
    information = misfit = np.empty(0)

    def step_at(vector: Floats) -> Floats:
        nonlocal information, misfit
        pose, terms = Pose(*vector.tolist()), _terms(*vector)
        error = terms @ flat
        misfit = (error**2).reshape(2, -1).sum(0)
        jacobian = np.array([flat[0], flat[1], terms[2] * flat[3] - terms[3] * flat[2]])
        weighted = (jacobian.reshape(3, 2, -1) * (weight / (1 + misfit / 3))).reshape(3, -1)

        shift, turn = _gap(pose, direct)
        deviation = 0.025 + params.direct_sigma * math.hypot(pose.x, pose.y)
        prior = np.array([deviation, deviation, 0.04]) ** -2
        prior /= 1 + (shift / 0.4) ** 2 + (turn / 0.2) ** 2
        turned_by = math.remainder(pose.heading - direct.heading, math.tau)

        information = weighted @ jacobian.T + np.diag(prior)
        gradient = weighted @ error + prior * [pose.x - direct.x, pose.y - direct.y, turned_by]
        if upright is not None:
            information[2, 2] += params.square_sigma**-2
            gradient[2] += params.square_sigma**-2 * (pose.heading - upright)
        return np.linalg.solve(information, gradient)

    refined = Pose(*gauss_newton(pose.vector, step_at))
    return refined, information, misfit
