"""Joins cameras into groups that share one frame. Lengths are in camera heights.

Groups merge best first. Each pair between two groups proposes a way to place them. The other pairs
between them close cycles with it, and those that agree speak for it. Walls that would stand in
another camera's free space speak against it, as does an overlap that the network did not see.
A false join is far worse than a missing one, so groups stay apart unless one placing clearly wins.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import networkx as nx
import numpy as np

from floorplan.assembly.axes import QUARTER_TURN, main_axis, room_axis
from floorplan.assembly.free_space import FreeSpace
from floorplan.assembly.pair_pose import PairPose, solve_pair
from floorplan.assembly.refine import pair_errors, refined
from floorplan.geometry import Bools, Floats, Pose, length_of, turned, wrap
from floorplan.observations import PairMatch, RoomLayout

MIN_OVERLAP = -0.5  # log-odds; below it the network's matches are noise
MIN_EVIDENCE = 0.7  # in the units of `PairPose.score`; with less, most joins are false
FAINT = 0.3  # taken off every pair, since similar photographs repeat one faint mistake
MAX_PROPOSALS = 12  # of the strongest pairs between two groups
CYCLE_TURN = 0.15  # radians by which a cycle may fail to close
CYCLE_SHIFT, CYCLE_DRIFT = 0.25, 0.12  # and the distance: fixed, plus a share of the pair's length
RIVAL_SHIFT, RIVAL_TURN = 1.0, 0.5  # more than a poor measurement of the same placing is off by
# Right placings leave up to 2% of wall points in free space: mirrors, glass, a door since moved.
USUAL_SEEN_THROUGH, SEEN_THROUGH_COST = 0.02, 20.0
GROSS_SEEN_THROUGH = 0.2  # past this the cost soars, and no pair, however sure, outweighs it
# The network may miss an overlap of under 8% of the walls, and hardly ever one of 28%.
MISSABLE_OVERLAP, PLAIN_OVERLAP = 0.08, 0.28
MAX_DENIAL = 4.0  # log-odds against an overlap; stronger ones mean no more

Group = dict[int, Pose]  # `world_from_camera` for each of its cameras


@dataclass(frozen=True, eq=False)
class _Join:
    evidence: float
    # [cameras, 3], with both groups in one frame. None until the join is weighed, which is slow:
    # till then `evidence` is only the most that it could come to.
    poses: Floats | None = None


def place_cameras(layouts: Sequence[RoomLayout], matches: Iterable[PairMatch]) -> list[Group]:
    """Every camera in one group, the largest group first, each with its walls along x and y."""
    pairs, overlap = [], np.zeros((len(layouts), len(layouts)))
    axes = [room_axis(layout.room) for layout in layouts]
    for match in matches:
        overlap[match.a, match.b] = overlap[match.b, match.a] = match.overlap
        square = axes[match.a] - axes[match.b]
        if match.overlap >= MIN_OVERLAP and (pair := solve_pair(match, square)):
            pairs.append(pair)
    return join_pairs(layouts, pairs, overlap)


def join_pairs(
    layouts: Sequence[RoomLayout], pairs: Iterable[PairPose], overlap: Floats
) -> list[Group]:
    """`overlap` [cameras, cameras] is the log-odds that two panoramas see the same walls."""
    solver = _Solver(layouts, pairs, overlap)
    solver.merge_all()
    groups = sorted(map(sorted, solver.groups.nodes), key=lambda group: (-len(group), group))
    return [solver.squared(group) for group in groups]


class _Solver:
    def __init__(
        self, layouts: Sequence[RoomLayout], pairs: Iterable[PairPose], overlap: Floats
    ) -> None:
        self.free_space, self.denial = FreeSpace(layouts), (-overlap).clip(0, MAX_DENIAL)
        self.axes = np.array([room_axis(layout.room) for layout in layouts])
        self.poses: Floats = np.zeros((len(layouts), 3))  # each in the frame of its group

        self.cameras: nx.Graph[int] = nx.empty_graph(len(layouts))
        self.cameras.add_edges_from((pair.a, pair.b, {"pair": pair}) for pair in pairs)
        # Groups, with the best way to join each two that have a pair between them.
        self.groups: nx.Graph[frozenset[int]] = nx.Graph()
        self.groups.add_nodes_from(frozenset([camera]) for camera in self.cameras)
        for a, b in self.cameras.edges:
            self._propose(frozenset([a]), frozenset([b]))

    def merge_all(self) -> None:
        """Until no join is sure enough."""
        while joins := [(a, b, edge["join"]) for a, b, edge in self.groups.edges.data()]:
            first, second, join = max(joins, key=lambda edge: edge[2].evidence)
            if join.evidence < MIN_EVIDENCE:
                break
            if join.poses is None:
                self._weigh(first, second)
            else:
                self._merge(first, second, join.poses)

    def _merge(self, first: frozenset[int], second: frozenset[int], poses: Floats) -> None:
        merged, members = first | second, sorted(first | second)
        self.poses[members] = poses[members]
        within = self._pairs_between(merged, merged)
        agreeing = list(compress(within, _close_cycles(within, self.poses)))
        self.poses = refined(members, agreeing, self.poses, self.axes)

        neighbours = nx.node_boundary(self.groups, [first, second])
        self.groups.remove_nodes_from([first, second])
        self.groups.add_node(merged)
        for other in sorted(neighbours, key=min):
            self._propose(merged, other)

    def squared(self, group: list[int]) -> Group:
        """The group's poses, about its first camera and with its main walls along x and y."""
        axis = main_axis(self.axes[group] + self.poses[group, 2], np.ones(len(group)))
        width, depth = np.ptp(turned(self.poses[group, :2], -axis), axis=0)
        axis += QUARTER_TURN * (depth > width)  # screens are wider than tall
        world_from_group = Pose(heading=-axis) @ Pose(*-self.poses[group[0], :2])
        return {camera: world_from_group @ Pose(*self.poses[camera]) for camera in group}

    def _pairs_between(self, first: frozenset[int], second: frozenset[int]) -> list[PairPose]:
        edges = nx.edge_boundary(self.cameras, first, second)
        return sorted(
            (self.cameras.edges[edge]["pair"] for edge in edges), key=lambda pair: -pair.score
        )

    def _propose(self, first: frozenset[int], second: frozenset[int]) -> None:
        scores = np.array([pair.score for pair in self._pairs_between(first, second)])
        self.groups.add_edge(first, second, join=_Join(_support(scores, shared=1.0)))

    def _weigh(self, first: frozenset[int], second: frozenset[int]) -> None:
        pairs = self._pairs_between(first, second)
        tried = np.zeros(len(pairs), bool)
        placings = []
        for number, pair in enumerate(pairs[:MAX_PROPOSALS]):
            if tried[number]:
                continue
            poses = self._placed_by(pair, first if pair.b in first else second)
            agree = _close_cycles(pairs, poses)
            tried |= agree
            evidence = self._evidence(sorted(first), sorted(second), compress(pairs, agree), poses)
            placings.append((evidence, poses))
        most, best = max(placings, key=lambda placing: placing[0])
        rivals = [evidence for evidence, poses in placings if _differ(poses, best, pairs[0])]
        self.groups.add_edge(first, second, join=_Join(most - max([0, *rivals]), best))

    def _placed_by(self, pair: PairPose, moved: frozenset[int]) -> Floats:
        """All poses, with the group of the pair's b brought into the frame of its a."""
        poses = self.poses.copy()
        fixed_from_moved = Pose(*poses[pair.a]) @ pair.a_from_b @ Pose(*poses[pair.b]).inverse()
        members = list(moved)
        poses[members, :2] = fixed_from_moved.apply(poses[members, :2])
        poses[members, 2] += fixed_from_moved.heading
        return poses

    def _evidence(
        self, first: list[int], second: list[int], agreeing: Iterable[PairPose], poses: Floats
    ) -> float:
        """What speaks for one placing of two groups, less what speaks against it."""
        scores = np.zeros((len(first), len(second)))
        for pair in agreeing:
            one, other = (pair.a, pair.b) if pair.a in first else (pair.b, pair.a)
            scores[first.index(one), second.index(other)] = pair.score
        comparison = self.free_space.compare(first, second, poses)
        excess = (comparison.seen_through - USUAL_SEEN_THROUGH).clip(0)
        conflict = SEEN_THROUGH_COST * excess * (1 + excess / GROSS_SEEN_THROUGH)
        plain = np.interp(comparison.shared, [MISSABLE_OVERLAP, PLAIN_OVERLAP], [0, 1])
        denied = plain * (1 + comparison.shared) * self.denial[np.ix_(first, second)]
        return _support(scores, comparison.shared) - float((conflict + denied).sum())


def _support(scores: Floats, shared: Floats | float) -> float:
    """Of agreeing pairs, each backed up by the share of its walls that coincide."""
    return float((scores * (1 + shared) - FAINT).clip(0).sum())


def _differ(one: Floats, other: Floats, pair: PairPose) -> bool:
    """Whether two sets of poses are different placings, and not two measurements of one."""
    gap = (pair_errors([pair], one) - pair_errors([pair], other))[0]
    return bool(length_of(gap[:2]) > RIVAL_SHIFT or abs(wrap(gap[2])) > RIVAL_TURN)


def _close_cycles(pairs: Sequence[PairPose], poses: Floats) -> Bools:
    """Which pairs agree with the poses that other pairs have led to."""
    errors = pair_errors(pairs, poses)
    lengths = length_of(np.array([pair.a_from_b.position for pair in pairs]))
    near = length_of(errors[:, :2]) < CYCLE_SHIFT + CYCLE_DRIFT * lengths
    return near & (abs(errors[:, 2]) < CYCLE_TURN)
