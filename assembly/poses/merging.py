"""Joins cameras into groups, wherever the pairs leave no doubt. Lengths are in camera heights.

Groups merge best first. Each pair between two groups proposes a placing, and one must clearly beat
its rivals. When nothing more merges, every join is weighed again, now against the whole group. One
that no longer holds is undone, as is one that blocks a better join. Merging then goes on, and the
pairs of an undone join may still object, but no longer win.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import networkx as nx
import numpy as np

from floorplan.assembly.poses.components import Group
from floorplan.assembly.poses.optimisation import refined
from floorplan.assembly.poses.pose_graph import MAX_VAGUENESS, Evidence, Placing, support
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.core.geometry import Floats

SURE = 2.5  # evidence by which a placing must beat its rivals; below it, rooms must fit as well
STRONGEST = 3.0  # times its best pair's score: the most that a join's place in the queue counts
EVEN_ODDS = 1.0  # evidence at which about half of all joins are right
TENFOLD = 1.7  # and how much more of it makes the odds ten times better

Cameras = frozenset[int]


@dataclass(frozen=True, eq=False)
class _Join:
    margin: float
    # None until the join is weighed, which is slow: till then `margin` is only an upper bound.
    placing: Placing | None = None


def join_sure(evidence: Evidence) -> list[Group]:
    """Every camera in one group, the largest group first."""
    solver = _Solver(evidence)
    solver.merge_all()
    while solver.undo_weakest():
        solver.merge_all()
    return sorted(map(solver.finished, solver.groups), key=lambda group: group.rank)


class _Solver:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.poses: Floats = np.zeros((len(evidence.layouts), 3))  # each in its group's frame
        self.joined: list[Cameras] = []  # the smaller side of each merge
        self.undone: set[PairPose] = set()
        self.margins: dict[Cameras, float] = {}  # of each branch against the rest of its group
        # Groups, with the best way to join each two that have a pair between them.
        self.groups: nx.Graph[Cameras] = nx.Graph()
        self.queue: list[tuple[float, int, Cameras, Cameras]] = []  # of those edges, best first
        self.ticket = count()
        for camera in evidence.cameras:
            self._add(frozenset([camera]))

    def merge_all(self) -> None:
        """Until no join is sure enough."""
        while self.queue:
            *_, first, second = heapq.heappop(self.queue)
            if not self.groups.has_edge(first, second):
                continue
            join = self.groups.edges[first, second]["join"]
            if join.margin < SURE:
                continue
            if join.placing is None:
                self._offer(first, second, self._weighed(first, second))
            else:
                members = list(first | second)
                self.poses[members] = join.placing.poses[members]
                self.joined.append(min(first, second, key=len))
                self.groups.remove_nodes_from([first, second])
                self._add(first | second)

    def undo_weakest(self) -> bool:
        """Cuts off one branch that was joined by mistake, if there is any."""
        cuts = [cut for group in self.groups for cut in self._cuts(group)]
        self.margins = {frozenset(cut.second): self._margin(cut) for cut in cuts}
        cuts.sort(key=lambda cut: self.margins[frozenset(cut.second)])
        cut = next(filter(self._is_mistaken, cuts), None)
        if cut is None:
            return False
        # Each undoing spends a pair, and each merge needs an unspent one, so the two cannot cycle.
        spent = set(cut.agreeing) - self.undone
        self.undone.update(spent or self.evidence.pairs_between(cut.first, cut.second))
        self.groups.remove_node(frozenset(cut.first + cut.second))
        for side in cut.first, cut.second:
            for part in nx.connected_components(self._links(side)):
                self._add(frozenset(part))
        return True

    def finished(self, group: Cameras) -> Group:
        cameras = sorted(group)
        confidence = dict.fromkeys(cameras, 1.0)
        for branch, margin in self.margins.items():
            for camera in branch & group:
                confidence[camera] /= 1 + math.exp((EVEN_ODDS - margin) * math.log(10) / TENFOLD)
        links = self.evidence.agreeing(cameras, cameras, self.poses)
        return Group.squared(self.poses, self.evidence.axes, links, confidence)

    def _is_mistaken(self, cut: Placing) -> bool:
        """Whether the branch no longer holds, or stands in the way of a join that is far surer."""
        margin, group = self.margins[frozenset(cut.second)], frozenset(cut.first + cut.second)
        if margin < SURE / 2:
            return True
        for other, edge in self.groups[group].items():
            blocked = edge["join"].placing
            if blocked and blocked.support > margin + SURE > blocked.evidence:
                for side in cut.first, cut.second:
                    alone = self.evidence.weigh(side, sorted(other), blocked.poses)
                    if alone.evidence > margin + SURE:
                        return True
        return False

    def _add(self, group: Cameras) -> None:
        cameras = sorted(group)
        if links := self.evidence.agreeing(cameras, cameras, self.poses):
            self.poses = refined(cameras, links, self.poses, self.evidence.axes)
        beside = nx.node_boundary(self.evidence.cameras, group)
        others = [
            other
            for other in self.groups
            if other & beside and self.evidence.may_join(group, other)
        ]
        self.groups.add_node(group)
        for other in others:
            scores = np.array([pair.score for pair in self.evidence.pairs_between(group, other)])
            self._offer(other, group, _Join(support(scores, shared=1.0)))

    def _offer(self, first: Cameras, second: Cameras, join: _Join) -> None:
        self.groups.add_edge(first, second, join=join)
        if join.margin >= SURE:
            # Many faint pairs, such as a large group has with a look-alike room, must not go
            # before one strong pair within that room.
            rank = min(join.margin, STRONGEST * self.evidence.pairs_between(first, second)[0].score)
            heapq.heappush(self.queue, (-rank, next(self.ticket), first, second))

    def _placings(self, first: list[int], second: list[int]) -> list[Placing]:
        proposals = self.evidence.proposals(first, second, self.poses)
        return [self.evidence.weigh(first, second, poses) for poses in proposals]

    def _weighed(self, one: Cameras, other: Cameras) -> _Join:
        second, first = sorted((sorted(one), sorted(other)), key=len)
        placings = self._placings(first, second)
        best = max(placings, key=lambda placing: placing.evidence)
        allowed = best.vagueness < MAX_VAGUENESS and not self.undone.issuperset(best.agreeing)
        return _Join(self._margin(best, placings) if allowed else 0, best)

    def _margin(self, placing: Placing, others: list[Placing] | None = None) -> float:
        others = others or self._placings(placing.first, placing.second)
        rivals = [other.evidence for other in others if other.differs_from(placing)]
        return placing.evidence - max([0, *rivals])

    def _cuts(self, group: Cameras) -> Iterator[Placing]:
        """The group as it lies, parted at each of its joins: the bulk, and what hangs on there."""
        links = self._links(sorted(group))
        branches = {
            group - max(nx.connected_components(links.subgraph(group - side)), key=len)
            for side in self.joined
            if side < group
        }
        for branch in sorted(map(sorted, branches)):
            yield self.evidence.weigh(sorted(group.difference(branch)), branch, self.poses)

    def _links(self, cameras: list[int]) -> nx.Graph[int]:
        links: nx.Graph[int] = nx.empty_graph(cameras)
        agreeing = self.evidence.agreeing(cameras, cameras, self.poses)
        links.add_edges_from((pair.a, pair.b) for pair in agreeing)
        return links
