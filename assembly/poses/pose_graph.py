"""What speaks for one hypothesis of two components of cameras, and what against it.

Pairs that agree with it speak for it. Walls that would stand in another camera's free space speak
against it, as does an overlap that the network did not see. Lengths are in camera heights.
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
from floorplan.assembly.poses.photometric import photometric_consistency
from floorplan.assembly.poses.relative_pose import PairPose, solve_pair
from floorplan.core.geometry import Bools, Floats, Pose, length_of, wrap
from floorplan.core.observations import PairMatch, RoomLayout

# A pair's score is multiplied by its photometric_weight. Most false pairs are under 0.3 alike, and most true
# ones over 0.4.
LIKENESS, TRUST, UNCOMPARED = (0.1, 0.7), (0.5, 1.3), 0.8
FAINT = 0.3  # taken off every pair, since similar photographs repeat one faint mistake
MAX_PROPOSALS = 12  # of the strongest pairs between two components
CYCLE_TURN = 0.15  # radians by which a cycle may fail to close
CYCLE_SHIFT, CYCLE_DRIFT = 0.25, 0.12  # and the distance: fixed, plus a share of the pair's length
RIVAL_SHIFT, RIVAL_TURN = 1.0, 0.5  # more than a poor measurement of the same hypothesis is off by
# Right hypotheses leave up to 2% of wall points in free space: mirrors, glass, a door since moved.
USUAL_SEEN_THROUGH, SEEN_THROUGH_COST = 0.02, 20.0
GROSS_SEEN_THROUGH = 0.2  # past this the cost soars, and no pair, however sure, outweighs it
# The network may miss an overlap of under 8% of the walls, and hardly ever one of 28%.
MISSABLE_OVERLAP, PLAIN_OVERLAP = 0.08, 0.28
MAX_POSITION_SIGMA = 0.18  # vaguer hypotheses are often half a metre off, along the line of sight
UNTRIED, UNTRIED_WEIGHT = (
    1.0,
    0.2,
)  # the covisibility_penalty of an unmatched pair, with no matched one to go by
UNTRIED_SAY = 0.4  # of its free_space_penalty, since it had no chance to speak for the join
MAX_DENIAL = 4.0  # log-odds against an overlap; stronger ones mean no more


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
        """The deviation of the components' distance. Pairs share errors, so more help little."""
        if not self.inliers:
            return math.inf
        return min(pair.position_sigma for pair in self.inliers) / len(self.inliers) ** 0.25

    def differs_from(self, other: Hypothesis) -> bool:
        """Whether these are two hypotheses, and not two measurements of one."""
        gaps = length_of(self.poses[self.second, :2] - other.poses[self.second, :2])
        turn = wrap(self.poses[self.second[0], 2] - other.poses[self.second[0], 2])
        return bool(gaps.min() > RIVAL_SHIFT or abs(turn) > RIVAL_TURN)


class PoseGraph:
    """All that the networks saw of a tour."""

    def __init__(
        self, layouts: Sequence[RoomLayout], pairs: Iterable[PairPose], overlap: Floats
    ) -> None:
        """`overlap` [cameras, cameras] is the log-odds that two panoramas see the same walls.

        It is minus infinity for two that must not be joined, such as those of different floors,
        and NaN for two that were never matched.
        """
        self.layouts, self.overlap, self.free_space = layouts, overlap, FreeSpace(layouts)
        self.axes = np.array([room_axis(layout.room) for layout in layouts])
        self.cameras: nx.Graph[int] = nx.empty_graph(len(layouts))
        self.pairs_of: list[dict[int, PairPose]] = [{} for _ in layouts]  # by the other camera
        for pair in pairs:
            self._add(pair)

    def _add(self, pair: PairPose) -> None:
        self.cameras.add_edge(pair.a, pair.b)
        self.pairs_of[pair.a][pair.b] = self.pairs_of[pair.b][pair.a] = pair

    @classmethod
    def of(
        cls, layouts: Sequence[RoomLayout], matches: Iterable[PairMatch], overlap: Floats
    ) -> PoseGraph:
        graph = cls(layouts, [], overlap)
        for match in matches:
            if pair := solve_pair(match, graph.axes[match.a] - graph.axes[match.b]):
                alike = photometric_consistency(layouts[pair.a], layouts[pair.b], pair.a_from_b)
                photometric_weight = (
                    UNCOMPARED if alike is None else float(np.interp(alike, LIKENESS, TRUST))
                )
                graph._add(
                    replace(
                        pair,
                        score=photometric_weight * pair.score,
                        photometric_weight=photometric_weight,
                    )
                )
        return graph

    def may_join(self, first: Collection[int], second: Collection[int]) -> bool:
        return not np.isneginf(self.overlap[np.ix_(list(first), list(second))]).any()

    def share_view(self, a: int, b: int, poses: Floats) -> bool:
        return bool(self.free_space.compare([a], [b], poses).shared.any())

    def pairs_between(self, first: Collection[int], second: Collection[int]) -> list[PairPose]:
        """The strongest first."""
        fewer, more = (first, set(second)) if len(first) <= len(second) else (second, set(first))
        pairs = (
            self.pairs_of[one][other] for one in fewer for other in self.pairs_of[one].keys() & more
        )
        return sorted(set(pairs), key=lambda pair: (-pair.score, pair.a, pair.b))

    def inliers(self, first: list[int], second: list[int], poses: Floats) -> list[PairPose]:
        pairs = self.pairs_between(first, second)
        return list(compress(pairs, close_cycles(pairs, poses)))

    def proposals(self, first: list[int], second: list[int], poses: Floats) -> Iterator[Floats]:
        """The poses with `second` brought into the frame of `first`, each way that a pair says."""
        pairs = self.pairs_between(first, second)
        tried = np.zeros(len(pairs), bool)
        for number, pair in enumerate(pairs[:MAX_PROPOSALS]):
            if not tried[number]:
                a_from_b = Pose(*poses[pair.a]) @ pair.a_from_b @ Pose(*poses[pair.b]).inverse()
                placed = moved(poses, second, a_from_b if pair.a in first else a_from_b.inverse())
                tried |= close_cycles(pairs, placed)
                yield placed

    def score_hypothesis(self, first: list[int], second: list[int], poses: Floats) -> Hypothesis:
        inliers, scores = self.inliers(first, second, poses), np.zeros((len(first), len(second)))
        for pair in inliers:
            one, other = (pair.a, pair.b) if pair.a in first else (pair.b, pair.a)
            scores[first.index(one), second.index(other)] = pair.score
        comparison = self.free_space.compare(first, second, poses)
        excess = (comparison.seen_through - USUAL_SEEN_THROUGH).clip(0)
        free_space_penalty = SEEN_THROUGH_COST * excess * (1 + excess / GROSS_SEEN_THROUGH)
        plain = np.interp(comparison.shared, [MISSABLE_OVERLAP, PLAIN_OVERLAP], [0, 1])
        unseen = (-self.overlap[np.ix_(first, second)]).clip(0, MAX_DENIAL)
        covisibility_penalty = (
            plain * (1 + comparison.shared) * _filled(unseen, np.maximum(plain, scores > 0))
        )
        free_space_penalty *= np.where(np.isnan(unseen), UNTRIED_SAY, 1)
        pair_support = support(scores, comparison.shared)
        return Hypothesis(
            first,
            second,
            poses,
            inliers,
            pair_support,
            free_space_penalty.sum(),
            covisibility_penalty.sum(),
        )


def _filled(denials: Floats, weights: Floats) -> Floats:
    """Pairs that were never matched are taken to say what the matched ones do."""
    known = ~np.isnan(denials)
    total = denials[known] @ weights[known] + UNTRIED * UNTRIED_WEIGHT
    usual = total / (weights[known].sum() + UNTRIED_WEIGHT)
    return np.where(known, denials, usual)


def support(scores: Floats, shared: Floats | float) -> float:
    """Of inlier pairs, each backed up by the share of its walls that coincide."""
    return float((scores * (1 + shared) - FAINT).clip(0).sum())


def moved(poses: Floats, cameras: list[int], new_from_old: Pose) -> Floats:
    poses = poses.copy()
    poses[cameras, :2] = new_from_old.apply(poses[cameras, :2])
    poses[cameras, 2] += new_from_old.heading
    return poses


def close_cycles(pairs: Sequence[PairPose], poses: Floats) -> Bools:
    """Which pairs agree with the poses that other pairs have led to."""
    errors = pair_errors(pairs, poses)
    lengths = length_of(np.reshape([pair.a_from_b.position for pair in pairs], (-1, 2)))
    near = length_of(errors[:, :2]) < CYCLE_SHIFT + CYCLE_DRIFT * lengths
    return near & (abs(errors[:, 2]) < CYCLE_TURN)
