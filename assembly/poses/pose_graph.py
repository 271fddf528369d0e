"""The pose graph, and the score of a hypothesis: one relative pose of two components.

Pairs that agree with a hypothesis support it. It is penalised for walls that would stand in another
camera's free space, and for overlaps that the network did not see. Lengths are in camera heights.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import networkx as nx
import numpy as np

from floorplan.assembly.axes import room_axis
from floorplan.assembly.poses.free_space import FreeSpace
from floorplan.assembly.poses.optimisation import pair_errors
from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.assembly.poses.photometric import photometric_weight
from floorplan.assembly.poses.relative_pose import PairPose, solve_pair
from floorplan.core.geometry import Bools, Floats, Pose, length_of, wrap
from floorplan.core.observations import PairMatch, RoomLayout


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Two components in one frame. Scores are in the units of `PairPose.score`."""

    first: list[int]
    second: list[int]
    poses: Floats  # [cameras, 3]; only the two components' rows count
    inliers: list[PairPose]  # between the two
    support: float
    free_space_penalty: float
    covisibility_penalty: float

    @property
    def score(self) -> float:
        return self.support - self.free_space_penalty - self.covisibility_penalty

    @property
    def position_sigma(self) -> float:
        """Of the components' distance. Pairs share their errors, so more of them help little."""
        if not self.inliers:
            return math.inf
        return min(pair.position_sigma for pair in self.inliers) / len(self.inliers) ** 0.25

    @property
    def nearest(self) -> tuple[int, int]:
        """A camera of each component."""
        gaps = length_of(self.poses[self.first, None, :2] - self.poses[self.second, :2])
        row, column = divmod(int(gaps.argmin()), len(self.second))
        return self.first[row], self.second[column]

    def differs_from(self, other: Hypothesis, params: PoseParameters) -> bool:
        """Whether these are two hypotheses, and not two measurements of one."""
        gaps = length_of(self.poses[self.second, :2] - other.poses[self.second, :2])
        turn = wrap(self.poses[self.second[0], 2] - other.poses[self.second[0], 2])
        return bool(gaps.min() > params.rival_shift or abs(turn) > params.rival_turn)


def relative_poses(
    layouts: Sequence[RoomLayout], matches: Iterable[PairMatch], params: PoseParameters
) -> Iterator[PairPose]:
    """Of the matches that give one, each weighted by its photometric consistency."""
    axes = [room_axis(layout.room) for layout in layouts]
    for match in matches:
        if pair := solve_pair(match, axes[match.a] - axes[match.b], params):
            weight = photometric_weight(layouts[pair.a], layouts[pair.b], pair.a_from_b, params)
            sigma = pair.position_sigma / weight
            yield replace(pair, score=weight * pair.score, position_sigma=sigma)


class PoseGraph:
    """A tour's cameras as nodes, and their relative poses as edges."""

    def __init__(
        self,
        layouts: Sequence[RoomLayout],
        pairs: Iterable[PairPose],
        overlap: Floats,
        params: PoseParameters,
    ) -> None:
        """`overlap` [cameras, cameras] is the log-odds that two panoramas see the same walls.

        It is minus infinity for two that must not be joined, such as those of different floors,
        and NaN for two that were never matched.
        """
        self.layouts, self.overlap, self.params = layouts, overlap, params
        self.free_space = FreeSpace(layouts, params)
        self.axes = np.array([room_axis(layout.room) for layout in layouts])
        self.cameras: nx.Graph[int] = nx.empty_graph(len(layouts))
        self.cameras.add_edges_from((pair.a, pair.b, {"pair": pair}) for pair in pairs)

    def may_join(self, first: Collection[int], second: Collection[int]) -> bool:
        return not np.isneginf(self.overlap[np.ix_(list(first), list(second))]).any()

    def share_view(self, a: int, b: int, poses: Floats) -> bool:
        return bool(self.free_space.compare([a], [b], poses).shared.any())

    def pairs_between(self, first: Collection[int], second: Collection[int]) -> list[PairPose]:
        """The strongest first."""
        fewer, more = (first, set(second)) if len(first) <= len(second) else (second, set(first))
        edges = self.cameras.edges(fewer, data=True)
        pairs = (edge["pair"] for _, other, edge in edges if other in more)
        return sorted(pairs, key=lambda pair: (-pair.score, pair.a, pair.b))

    def inliers(self, first: list[int], second: list[int], poses: Floats) -> list[PairPose]:
        pairs = self.pairs_between(first, second)
        return list(compress(pairs, self._close_cycles(pairs, poses)))

    def proposals(self, first: list[int], second: list[int], poses: Floats) -> Iterator[Floats]:
        """The poses with `second` brought into the frame of `first`, by each distinct pair."""
        pairs = self.pairs_between(first, second)
        tried = np.zeros(len(pairs), bool)
        for number, pair in enumerate(pairs[: self.params.max_proposals]):
            if not tried[number]:
                a_from_b = Pose(*poses[pair.a]) @ pair.a_from_b @ Pose(*poses[pair.b]).inverse()
                placed = moved(poses, second, a_from_b if pair.a in first else a_from_b.inverse())
                tried |= self._close_cycles(pairs, placed)
                yield placed

    def score_hypothesis(self, first: list[int], second: list[int], poses: Floats) -> Hypothesis:
        params = self.params
        inliers, scores = self.inliers(first, second, poses), np.zeros((len(first), len(second)))
        for pair in inliers:
            one, other = (pair.a, pair.b) if pair.a in first else (pair.b, pair.a)
            scores[first.index(one), second.index(other)] = pair.score
        comparison = self.free_space.compare(first, second, poses)
        shared, overlap = comparison.shared, self.overlap[np.ix_(first, second)]

        excess = (comparison.seen_through - params.usual_violation).clip(0)
        free_space = params.violation_cost * excess * (1 + excess / params.gross_violation)
        free_space *= np.where(np.isnan(overlap), params.unmatched_violation_weight, 1)
        if any(pair.has_step for pair in inliers):
            free_space *= params.step_violation_weight

        expected = np.interp(shared, [params.missable_overlap, params.plain_overlap], [0, 1])
        against = (-overlap).clip(0, params.max_odds)
        against = self._imputed(against, np.maximum(expected, scores > 0))
        covisibility = expected * (1 + shared) * against
        support = self.support(scores, shared)
        return Hypothesis(
            first, second, poses, inliers, support, free_space.sum(), covisibility.sum()
        )

    def support(self, scores: Floats, shared: Floats | float) -> float:
        """Of inlier pairs. Each counts more by the share of its walls that coincide."""
        return float((scores * (1 + shared) - self.params.score_offset).clip(0).sum())

    def _imputed(self, penalties: Floats, weights: Floats) -> Floats:
        """Pairs that were never matched get the weighted mean of the matched ones."""
        known, prior = ~np.isnan(penalties), self.params.unmatched_prior_weight
        total = penalties[known] @ weights[known] + self.params.unmatched_penalty * prior
        return np.where(known, penalties, total / (weights[known].sum() + prior))

    def _close_cycles(self, pairs: Sequence[PairPose], poses: Floats) -> Bools:
        """Which pairs agree with the poses that other pairs have led to."""
        errors, params = pair_errors(pairs, poses), self.params
        lengths = length_of(np.reshape([pair.a_from_b.position for pair in pairs], (-1, 2)))
        near = length_of(errors[:, :2]) < params.cycle_shift + params.cycle_drift * lengths
        return near & (abs(errors[:, 2]) < params.cycle_turn)


def moved(poses: Floats, cameras: list[int], new_from_old: Pose) -> Floats:
    poses = poses.copy()
    poses[cameras, :2] = new_from_old.apply(poses[cameras, :2])
    poses[cameras, 2] += new_from_old.heading
    return poses
