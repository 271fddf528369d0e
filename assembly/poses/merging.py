"""Joins cameras into components, wherever the pairs leave no doubt. Lengths are in camera heights.

Components merge best first. Each pair between two components proposes a hypothesis, and the best
must beat its rivals by a margin. When nothing more merges, every join is scored again, now against
its whole component. A join is undone if it no longer holds, or if it blocks a better one. Merging
then goes on. The pairs of an undone join still count as rivals, but cannot win again.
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
from floorplan.assembly.poses.pose_graph import Hypothesis, PoseGraph
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.core.calibration import Calibration
from floorplan.core.geometry import Floats

Cameras = frozenset[int]


@dataclass(frozen=True, eq=False)
class _Join:
    margin: float
    # None until the join is scored, which is slow: till then `margin` is only an upper bound.
    hypothesis: Hypothesis | None = None


def merge_components(graph: PoseGraph, calibration: Calibration) -> list[Component]:
    """Every camera in one component, the largest component first."""
    merger = _merged(graph)
    finished = (merger.finished(each, calibration) for each in merger.components)
    return sorted(finished, key=lambda component: component.rank)


def join_margins(graph: PoseGraph) -> list[tuple[Hypothesis, float]]:
    """Each join that holds in the end, with the margin that its published confidence rests on."""
    merger = _merged(graph)
    cuts = (cut for component in merger.components for cut in merger.cuts(component))
    return [(cut, merger.margins[frozenset(cut.second)]) for cut in cuts]


def _merged(graph: PoseGraph) -> _Merger:
    merger = _Merger(graph)
    merger.merge_all()
    while merger.undo_weakest():
        merger.merge_all()
    return merger


class _Merger:
    def __init__(self, graph: PoseGraph) -> None:
        self.graph, self.params = graph, graph.params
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
            if join.margin < self.params.min_margin:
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
        cuts = [cut for component in self.components for cut in self.cuts(component)]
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

    def finished(self, component: Cameras, calibration: Calibration) -> Component:
        cameras = sorted(component)
        confidence = dict.fromkeys(cameras, 1.0)
        even, tenfold = calibration.even_odds_margin, calibration.tenfold_margin
        for branch, margin in self.margins.items():
            for camera in branch & component:
                confidence[camera] /= 1 + math.exp((even - margin) * math.log(10) / tenfold)
        links = self.graph.inliers(cameras, cameras, self.poses)
        return Component.squared(self.poses, self.graph.axes, links, confidence)

    def _is_mistaken(self, cut: Hypothesis) -> bool:
        """Whether the branch no longer holds, or stands in the way of a join that is far surer."""
        margin, component = self.margins[frozenset(cut.second)], frozenset(cut.first + cut.second)
        if margin < self.params.min_margin / 2:
            return True
        for other, edge in self.components[component].items():
            blocked = edge["join"].hypothesis
            if blocked and blocked.support > margin + self.params.min_margin > blocked.score:
                for side in cut.first, cut.second:
                    alone = self.graph.score_hypothesis(side, sorted(other), blocked.poses)
                    if alone.score > margin + self.params.min_margin:
                        return True
        return False

    def _add(self, component: Cameras) -> None:
        cameras = sorted(component)
        if links := self.graph.inliers(cameras, cameras, self.poses):
            self.poses = optimised_poses(cameras, links, self.poses, self.graph.axes, self.params)
        beside = nx.node_boundary(self.graph.cameras, component)
        others = [
            other
            for other in self.components
            if other & beside and self.graph.may_join(component, other)
        ]
        self.components.add_node(component)
        for other in others:
            scores = np.array([pair.score for pair in self.graph.pairs_between(component, other)])
            self._offer(other, component, _Join(self.graph.support(scores, shared=1.0)))

    def _offer(self, first: Cameras, second: Cameras, join: _Join) -> None:
        self.components.add_edge(first, second, join=join)
        if join.margin >= self.params.min_margin:
            # A large component has many weak pairs with a look-alike room. They must not outrank
            # one strong pair within that room.
            rank = min(
                join.margin,
                self.params.max_queue_gain * self.graph.pairs_between(first, second)[0].score,
            )
            heapq.heappush(self.queue, (-rank, next(self.ticket), first, second))

    def _hypotheses(self, first: list[int], second: list[int]) -> list[Hypothesis]:
        proposals = self.graph.proposals(first, second, self.poses)
        return [self.graph.score_hypothesis(first, second, poses) for poses in proposals]

    def _scored(self, one: Cameras, other: Cameras) -> _Join:
        second, first = sorted((sorted(one), sorted(other)), key=len)
        hypotheses = self._hypotheses(first, second)
        best = max(hypotheses, key=lambda hypothesis: hypothesis.score)
        is_precise = best.position_sigma < self.params.max_position_sigma
        allowed = is_precise and not self.undone.issuperset(best.inliers)
        return _Join(self._margin(best, hypotheses) if allowed else 0, best)

    def _margin(self, hypothesis: Hypothesis, others: list[Hypothesis] | None = None) -> float:
        others = others or self._hypotheses(hypothesis.first, hypothesis.second)
        rivals = [other.score for other in others if other.differs_from(hypothesis, self.params)]
        return hypothesis.score - max([0, *rivals])

    def cuts(self, component: Cameras) -> Iterator[Hypothesis]:
        """The component split at each of its joins, into its bulk and a branch."""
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
