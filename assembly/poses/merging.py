"""Joins cameras into components, wherever the pairs leave no doubt. Lengths are in camera heights.

Components merge best first. Each pair between two components proposes a hypothesis, and one must clearly beat
its rivals. When nothing more merges, every join is weighed again, now against the whole component. One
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

from floorplan.assembly.poses.components import Component
from floorplan.assembly.poses.optimisation import optimised_poses
from floorplan.assembly.poses.pose_graph import MAX_POSITION_SIGMA, Hypothesis, PoseGraph, support
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.core.geometry import Floats

SURE = 2.5  # evidence by which a hypothesis must beat its rivals; below it, rooms must fit as well
STRONGEST = 3.0  # times its best pair's score: the most that a join's place in the queue counts
EVEN_ODDS = 1.0  # evidence at which about half of all joins are right
TENFOLD = 1.7  # and how much more of it makes the odds ten times better

Cameras = frozenset[int]


@dataclass(frozen=True, eq=False)
class _Join:
    margin: float
    # None until the join is weighed, which is slow: till then `margin` is only an upper bound.
    hypothesis: Hypothesis | None = None


def merge_components(graph: PoseGraph) -> list[Component]:
    """Every camera in one component, the largest component first."""
    solver = _Merger(graph)
    solver.merge_all()
    while solver.undo_weakest():
        solver.merge_all()
    return sorted(map(solver.finished, solver.components), key=lambda component: component.rank)


class _Merger:
    def __init__(self, graph: PoseGraph) -> None:
        self.graph = graph
        self.poses: Floats = np.zeros((len(graph.layouts), 3))  # each in its component's frame
        self.joined: list[Cameras] = []  # the smaller side of each merge
        self.undone: set[PairPose] = set()
        self.margins: dict[Cameras, float] = {}  # of each branch against the rest of its component
        # Components, with the best way to join each two that have a pair between them.
        self.components: nx.Graph[Cameras] = nx.Graph()
        self.queue: list[tuple[float, int, Cameras, Cameras]] = []  # of those edges, best first
        self.ticket = count()
        for camera in graph.cameras:
            self._add(frozenset([camera]))

    def merge_all(self) -> None:
        """Until no join is sure enough."""
        while self.queue:
            *_, first, second = heapq.heappop(self.queue)
            if not self.components.has_edge(first, second):
                continue
            join = self.components.edges[first, second]["join"]
            if join.margin < SURE:
                continue
            if join.hypothesis is None:
                self._offer(first, second, self._scored(first, second))
            else:
                members = list(first | second)
                self.poses[members] = join.hypothesis.poses[members]
                self.joined.append(min(first, second, key=len))
                self.components.remove_nodes_from([first, second])
                self._add(first | second)

    def undo_weakest(self) -> bool:
        """Cuts off one branch that was joined by mistake, if there is any."""
        cuts = [cut for component in self.components for cut in self._cuts(component)]
        self.margins = {frozenset(cut.second): self._margin(cut) for cut in cuts}
        cuts.sort(key=lambda cut: self.margins[frozenset(cut.second)])
        cut = next(filter(self._is_mistaken, cuts), None)
        if cut is None:
            return False
        # Each undoing spends a pair, and each merge needs an unspent one, so the two cannot cycle.
        spent = set(cut.inliers) - self.undone
        self.undone.update(spent or self.graph.pairs_between(cut.first, cut.second))
        self.components.remove_node(frozenset(cut.first + cut.second))
        for side in cut.first, cut.second:
            for part in nx.connected_components(self._links(side)):
                self._add(frozenset(part))
        return True

    def finished(self, component: Cameras) -> Component:
        cameras = sorted(component)
        confidence = dict.fromkeys(cameras, 1.0)
        for branch, margin in self.margins.items():
            for camera in branch & component:
                confidence[camera] /= 1 + math.exp((EVEN_ODDS - margin) * math.log(10) / TENFOLD)
        links = self.graph.inliers(cameras, cameras, self.poses)
        return Component.squared(self.poses, self.graph.axes, links, confidence)

    def _is_mistaken(self, cut: Hypothesis) -> bool:
        """Whether the branch no longer holds, or stands in the way of a join that is far surer."""
        margin, component = self.margins[frozenset(cut.second)], frozenset(cut.first + cut.second)
        if margin < SURE / 2:
            return True
        for other, edge in self.components[component].items():
            blocked = edge["join"].hypothesis
            if blocked and blocked.support > margin + SURE > blocked.score:
                for side in cut.first, cut.second:
                    alone = self.graph.score_hypothesis(side, sorted(other), blocked.poses)
                    if alone.score > margin + SURE:
                        return True
        return False

    def _add(self, component: Cameras) -> None:
        cameras = sorted(component)
        if links := self.graph.inliers(cameras, cameras, self.poses):
            self.poses = optimised_poses(cameras, links, self.poses, self.graph.axes)
        beside = nx.node_boundary(self.graph.cameras, component)
        others = [
            other
            for other in self.components
            if other & beside and self.graph.may_join(component, other)
        ]
        self.components.add_node(component)
        for other in others:
            scores = np.array([pair.score for pair in self.graph.pairs_between(component, other)])
            self._offer(other, component, _Join(support(scores, shared=1.0)))

    def _offer(self, first: Cameras, second: Cameras, join: _Join) -> None:
        self.components.add_edge(first, second, join=join)
        if join.margin >= SURE:
            # Many faint pairs, such as a large component has with a look-alike room, must not go
            # before one strong pair within that room.
            rank = min(join.margin, STRONGEST * self.graph.pairs_between(first, second)[0].score)
            heapq.heappush(self.queue, (-rank, next(self.ticket), first, second))

    def _hypotheses(self, first: list[int], second: list[int]) -> list[Hypothesis]:
        proposals = self.graph.proposals(first, second, self.poses)
        return [self.graph.score_hypothesis(first, second, poses) for poses in proposals]

    def _scored(self, one: Cameras, other: Cameras) -> _Join:
        second, first = sorted((sorted(one), sorted(other)), key=len)
        hypotheses = self._hypotheses(first, second)
        best = max(hypotheses, key=lambda hypothesis: hypothesis.score)
        allowed = best.position_sigma < MAX_POSITION_SIGMA and not self.undone.issuperset(
            best.inliers
        )
        return _Join(self._margin(best, hypotheses) if allowed else 0, best)

    def _margin(self, hypothesis: Hypothesis, others: list[Hypothesis] | None = None) -> float:
        others = others or self._hypotheses(hypothesis.first, hypothesis.second)
        rivals = [other.score for other in others if other.differs_from(hypothesis)]
        return hypothesis.score - max([0, *rivals])

    def _cuts(self, component: Cameras) -> Iterator[Hypothesis]:
        """The component as it lies, parted at each of its joins: the bulk, and what hangs on there."""
        links = self._links(sorted(component))
        branches = {
            component - max(nx.connected_components(links.subgraph(component - side)), key=len)
            for side in self.joined
            if side < component
        }
        for branch in sorted(map(sorted, branches)):
            yield self.graph.score_hypothesis(
                sorted(component.difference(branch)), branch, self.poses
            )

    def _links(self, cameras: list[int]) -> nx.Graph[int]:
        links: nx.Graph[int] = nx.empty_graph(cameras)
        inliers = self.graph.inliers(cameras, cameras, self.poses)
        links.add_edges_from((pair.a, pair.b) for pair in inliers)
        return links
