"""Layout alignment: joins components that barely overlap, or not at all, where their plans fit.

The hypotheses come from pairs that were too weak alone, and from every way to set two components
door to door. Each is scored against its rivals: those that use the same door, or place the same
components otherwise. A false join is far worse than a missing one, so the winner needs a margin.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import expit, logsumexp

from floorplan.assembly.alignment.doorways import OuterOpening, door_to_door
from floorplan.assembly.alignment.fit import PartialPlan, measure_fit
from floorplan.assembly.alignment.odds import Features, features_of, log_odds
from floorplan.assembly.fusion import fuse
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.poses.components import Component
from floorplan.assembly.poses.optimisation import optimised_poses
from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.assembly.poses.pose_graph import Hypothesis, PoseGraph, moved
from floorplan.assembly.poses.relative_pose import PairPose, position_sigma
from floorplan.assembly.views import View
from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Floats, Pose


@dataclass(frozen=True, eq=False)
class Alignment:
    """One way to join two components, the larger first."""

    components: tuple[Component, Component]
    hypothesis: Hypothesis
    doors: frozenset[OuterOpening]  # that it uses
    by_door: bool
    features: Features
    odds: float  # logarithm, if it had no rival

    def rivals(self, other: Alignment, params: PoseParameters) -> bool:
        """Whether only one of the two can be right."""
        if self.components == other.components:
            return self.hypothesis.differs_from(other.hypothesis, params)
        return not self.doors.isdisjoint(other.doors)

    def against(self, others: Sequence[Alignment], params: PoseParameters) -> float:
        """Its log-odds against all its rivals among these, and against no join."""
        rivals = [other.odds for other in others if other.rivals(self, params)]
        return self.odds - float(logsumexp([0, *rivals]))


@dataclass(frozen=True)
class Gap:
    """Where a component might join the others."""

    places: int  # that are plausible, and exclude each other
    join: tuple[int, int] | None  # two cameras that the user could join, at the likeliest place


def align_layouts(
    components: Sequence[Component],
    graph: PoseGraph,
    unit: float,
    forced: Mapping[tuple[int, int], str],
    params: Parameters,
) -> tuple[list[Component], dict[Component, Gap]]:
    """The components, largest first, and the gap beside each.

    `unit` is the metres in one camera height. Two `forced` cameras get a prior in favour of their
    join. If that is not enough, the error begins with their entry's text.
    """
    aligner = _Aligner(list(components), graph, unit, params)
    while True:
        alignments = aligner.alignments()
        wanted = {cameras: aligner.forced(cameras) for cameras in sorted(forced, key=sorted)}
        winners = [_winner(each, params) for each in (*filter(None, wanted.values()), alignments)]
        odds, best = max(winners, key=lambda winner: winner[0])
        if best is None:
            break
        aligner.join(best, float(expit(odds)))
    for cameras, place in forced.items():
        if (ways := wanted[cameras]) is not None:
            raise FloorplanError(f"{place}: {_refusal(ways, params)}.")
    return aligner.components, {each: aligner.gap(each, alignments) for each in aligner.components}


def first_alignments(
    components: Sequence[Component], graph: PoseGraph, unit: float, params: Parameters
) -> list[Alignment]:
    """All that `align_layouts` chooses its first join from."""
    return _Aligner(list(components), graph, unit, params).alignments()


def _winner(alignments: Sequence[Alignment], params: Parameters) -> tuple[float, Alignment | None]:
    """The surest, with its log-odds against its rivals, if they suffice."""
    winner: tuple[float, Alignment | None] = params.calibration.min_odds, None
    for alignment in alignments:
        if alignment.odds > winner[0]:
            odds = alignment.against(alignments, params.poses)
            winner = max(winner, (odds, alignment), key=lambda each: each[0])
    return winner


def _refusal(ways: Sequence[Alignment], params: Parameters) -> str:
    nearest = "name the two photographs nearest to the door between them"
    if not ways:
        return (
            "they share no view, and no free door of one's room fits one of the other's without "
            f"the rooms overlapping: {nearest}"
        )
    if max(way.odds for way in ways) > params.calibration.min_odds:
        return f"they fit together in several ways, and none is clearly right: {nearest}"
    return f"wherever their doors meet, walls or windows contradict it: {nearest}"


class _Aligner:
    def __init__(
        self, components: list[Component], graph: PoseGraph, unit: float, params: Parameters
    ) -> None:
        self.components = sorted(components, key=lambda component: component.rank)
        self.graph, self.unit, self.all_params, self.params = graph, unit, params, params.alignment
        large = sum(len(each.cameras) >= self.params.large_component for each in components)
        self.large_penalty = 2 * math.log1p(max(large - self.params.usual_large_components, 0))
        self.plans: dict[Component, PartialPlan | None] = {}
        self.known: dict[tuple[Component, Component], list[Alignment]] = {}

    def alignments(self) -> list[Alignment]:
        alignments, hosts = [], self.components[: self.params.hosts]
        for first, second in combinations(self.components, 2):
            if first in hosts or self.graph.pairs_between(first.poses, second.poses):
                if (first, second) not in self.known:
                    self.known[first, second] = list(self._alignments(first, second))
                alignments += self.known[first, second]
        return alignments

    def forced(self, cameras: tuple[int, int]) -> list[Alignment] | None:
        """The ways in which these see the same walls, or a door's two sides. None once joined."""
        both = [each for each in self.components if each.poses.keys() & set(cameras)]
        if len(both) < 2:
            return None
        one, other = sorted(cameras, key=both[1].poses.__contains__)
        ways = []
        for way in self._alignments(both[0], both[1], (one, other)):
            apart = math.dist(*way.hypothesis.poses[[one, other], :2]) * self.unit
            prior = self.params.forced_odds - self.params.forced_distance_cost * apart
            ways.append(replace(way, odds=way.odds + prior))
        return ways

    def gap(self, component: Component, alignments: list[Alignment]) -> Gap:
        own = [each for each in alignments if component in each.components]
        best = max(own, key=lambda alignment: alignment.odds, default=None)
        if best is None or best.odds < self.params.plausible_odds:
            return Gap(0, None)
        plausible = (each for each in alignments if each.odds > self.params.plausible_odds)
        rivals = sum(each.rivals(best, self.graph.params) for each in plausible)
        _, works = _winner(self.forced(best.hypothesis.nearest) or [], self.all_params)
        return Gap(1 + rivals, best.hypothesis.nearest if works else None)

    def join(self, alignment: Alignment, chance: float) -> None:
        first, second = alignment.components
        poses, graph = alignment.hypothesis.poses, self.graph
        links = [*first.links, *second.links, *alignment.hypothesis.inliers]
        if alignment.by_door:
            a, b = alignment.hypothesis.nearest
            a_from_b = Pose(*poses[a]).inverse() @ Pose(*poses[b])
            information = np.diag(np.power(self.params.door_pose_sigmas, -2))
            sigma = position_sigma(a_from_b, information, graph.params)
            links.append(PairPose(a, b, a_from_b, information, alignment.odds, sigma))
        confidence = {**first.confidence, **{k: c * chance for k, c in second.confidence.items()}}
        poses = optimised_poses(sorted(confidence), links, poses, graph.axes, graph.params)
        rest = [each for each in self.components if each not in alignment.components]
        joined = Component.squared(poses, graph.axes, links, confidence)
        self.components = sorted([*rest, joined], key=lambda component: component.rank)

    def _views(self, component: Component) -> dict[int, View]:
        return component.views(self.graph.layouts, self.unit, self.all_params.views)

    def _plan(self, component: Component) -> PartialPlan | None:
        if component not in self.plans:
            views = self._views(component)
            floor = fuse({str(camera): view for camera, view in views.items()}, self.all_params)
            plan = PartialPlan.of(floor, list(views.values()), self.params) if floor else None
            self.plans[component] = plan
        return self.plans[component]

    def _alignments(
        self, first: Component, second: Component, forced: tuple[int, int] | None = None
    ) -> Iterator[Alignment]:
        graph, params = self.graph, self.params
        if not (forced or graph.may_join(first.poses, second.poses)):
            return
        fixed, loose = self._plan(first), self._plan(second)
        if fixed is None or loose is None:
            return
        poses: Floats = np.zeros((len(graph.layouts), 3))
        for camera, pose in (*first.poses.items(), *second.poses.items()):
            poses[camera] = pose.vector
        anchor, doors = second.cameras[0], (fixed.doors, loose.doors)
        proposals = list(graph.proposals(first.cameras, second.cameras, poses))
        if forced:
            proposals = [placed for placed in proposals if graph.share_view(*forced, placed)]
            doors = self._doors_of(first, forced[0]), self._doors_of(second, forced[1])
        ways = [
            (False, (Pose(*placed[anchor]) @ second.poses[anchor].inverse()).scaled(self.unit))
            for placed in proposals
        ]
        ways += [(True, pose) for pose in door_to_door(*doors, params)]
        for by_door, first_from_second in ways:
            # Cameras that a pair puts in one room are meant to overlap.
            overlap, share = fixed.overlap(loose, first_from_second) if by_door else (0, 0)
            if share > params.max_shared:
                continue
            placed = moved(poses, second.cameras, first_from_second.scaled(1 / self.unit))
            hypothesis = graph.score_hypothesis(first.cameras, second.cameras, placed)
            is_precise = hypothesis.position_sigma < graph.params.max_position_sigma
            # A pair whose penalties exceed its support is not tried again here.
            if by_door or forced or (is_precise and hypothesis.score > 0):
                fit = measure_fit(fixed, loose, first_from_second, params)
                support = min(
                    hypothesis.support, math.inf if is_precise else params.max_vague_support
                )
                features = features_of(
                    (fixed, loose), first_from_second, hypothesis, fit, support, overlap
                )
                odds = log_odds(features, self.all_params.calibration.alignment)
                odds -= self.large_penalty * (len(second.cameras) >= params.large_component)
                yield Alignment((first, second), hypothesis, fit.doors, by_door, features, odds)

    def _doors_of(self, component: Component, camera: int) -> list[OuterOpening]:
        """The component's doors that lead nowhere yet, and that lie in this camera's room."""
        plan, view = self._plan(component), self._views(component)[camera]
        return [
            door
            for door in (plan.doors if plan else [])
            if math.dist(door.middle, view.position)
            < view.depth[view.columns_of(door.middle)] + self.params.door_reach
        ]
