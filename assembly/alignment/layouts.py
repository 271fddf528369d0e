"""Joins components that barely overlap, or not at all, where their plans fit together.

The hypotheses are those of the pairs that were too weak alone, and every way to set the components door
to door. All are weighed at once, each against the others that would use the same door or place the
same components otherwise. A false join is far worse than a missing one, so one must clearly win.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import expit, logsumexp

from floorplan.assembly.alignment.doorways import OuterOpening, door_to_door
from floorplan.assembly.alignment.fit import FitFeatures, PartialPlan, measure_fit
from floorplan.assembly.fusion import fuse
from floorplan.assembly.poses.components import Component
from floorplan.assembly.poses.optimisation import optimised_poses
from floorplan.assembly.poses.pose_graph import MAX_POSITION_SIGMA, Hypothesis, PoseGraph, moved
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.core.geometry import Floats, Pose, length_of

MIN_ODDS = 1.0  # log-odds for a join; in generated homes, 1 such join in 50 is false
HOSTS = (
    4  # largest components, on which any other is tried. Two small ones need a pair between them
)
MAX_SHARED_AREA = 3.0  # m² that rooms set door to door may share before they are even weighed
MAX_FORCED_SHARED_AREA = 6.0  # the same, where the user says that they meet
IN_ROOM = 0.5  # metres behind a floor line, for a door to be in that room
# Among many large components, such as the floors of several homes, some two fit by chance. Past the
# usual number, the odds of joining two fall with the square of theirs.
LARGE, USUAL_LARGE = 8, 3
VAGUE_SUPPORT = 0.5  # the most from pairs that give a direction, but no distance
DOOR_ERROR = (0.03, 0.03, 0.005)  # of a door-to-door pose: camera heights, and radians


@dataclass(frozen=True, eq=False)
class Alignment:
    """One way to join two components, the larger first."""

    components: tuple[Component, Component]
    hypothesis: Hypothesis
    doors: frozenset[OuterOpening]  # that it uses
    by_door: bool
    odds: float  # logarithm, if it had no rival

    @property
    def nearest(self) -> tuple[int, int]:
        """A camera of each component."""
        first, second, poses = self.hypothesis.first, self.hypothesis.second, self.hypothesis.poses
        gaps = length_of(poses[first, None, :2] - poses[second, :2])
        row, column = divmod(int(gaps.argmin()), len(second))
        return first[row], second[column]

    def rivals(self, other: Alignment) -> bool:
        """Whether only one of the two can be right."""
        if self.components == other.components:
            return self.hypothesis.differs_from(other.hypothesis)
        return not self.doors.isdisjoint(other.doors)


def align_layouts(
    components: Sequence[Component],
    graph: PoseGraph,
    unit: float,
    forced: Sequence[tuple[int, int]] = (),
) -> tuple[list[Component], list[Alignment]]:
    """The components, largest first, and the alignments that were left between them, best first.

    `unit` is the metres in one camera height. The components of each two `forced` cameras are joined
    first, in their best way, if there is any.
    """
    large = sum(len(component.cameras) >= LARGE for component in components)
    aligner = _Aligner(graph, unit, doubt=2 * math.log(1 + max(large - USUAL_LARGE, 0)))
    components = list(components)
    for cameras in forced:
        if order := aligner.forced(components, cameras):
            components = [
                component for component in components if component not in order.components
            ]
            components.append(aligner.joined(order, 1.0))
    while True:
        components.sort(key=lambda component: component.rank)
        alignments = aligner.alignments(components)
        odds, best = max(_against_rivals(alignments), key=lambda x: x[0], default=(0, None))
        if best is None or odds < MIN_ODDS:
            return components, sorted(alignments, key=lambda alignment: -alignment.odds)
        components = [component for component in components if component not in best.components]
        components.append(aligner.joined(best, float(expit(odds))))


def _log_odds(hypothesis: Hypothesis, fit: FitFeatures, overlap: float) -> float:
    """A logistic regression on 2,700 hypotheses in generated homes, whole and sparse.

    Support has half of its fitted weight, since the pair network errs more on photographs.
    """
    pair_support = min(
        hypothesis.support,
        math.inf if hypothesis.position_sigma < MAX_POSITION_SIGMA else VAGUE_SUPPORT,
    )
    return (
        -4.4
        + 3.3 * math.sqrt(pair_support)
        + 2.3 * bool(fit.doors)
        + 3.6 * math.log1p(fit.in_line)
        + 1.3 * math.log1p(fit.contacts + 0.4 * fit.slivers)
        - 5.3 * fit.mismatch
        - 3.4 * fit.blocked_windows
        - 1.2 * math.log1p(fit.refuted)
        - 1.5 * math.log1p(hypothesis.free_space_penalty)
        - 2.7 * math.log1p(hypothesis.covisibility_penalty)
        - 5.0 * math.log1p(overlap)
    )


def _against_rivals(alignments: Sequence[Alignment]) -> Iterator[tuple[float, Alignment]]:
    """Those that could win, with their log-odds against all their rivals and against none."""
    for alignment in alignments:
        if alignment.odds >= MIN_ODDS:
            rivals = [other.odds for other in alignments if other.rivals(alignment)]
            yield alignment.odds - float(logsumexp([0, *rivals])), alignment


class _Aligner:
    def __init__(self, graph: PoseGraph, unit: float, doubt: float) -> None:
        self.graph, self.unit, self.doubt = graph, unit, doubt
        self.plans: dict[Component, PartialPlan | None] = {}
        self.known: dict[tuple[Component, Component], list[Alignment]] = {}

    def alignments(self, components: list[Component]) -> list[Alignment]:
        alignments = []
        for both in combinations(components, 2):
            if both[0] in components[:HOSTS] or self.graph.pairs_between(*(g.poses for g in both)):
                if both not in self.known:
                    self.known[both] = list(self._alignments(*both))
                alignments += self.known[both]
        return alignments

    def forced(self, components: list[Component], cameras: tuple[int, int]) -> Alignment | None:
        """The best hypothesis in which these two see the same walls, or the two sides of a door."""
        both = sorted(
            (g for g in components if g.poses.keys() & set(cameras)), key=lambda g: g.rank
        )
        if len(both) < 2:
            return None
        one, other = sorted(cameras, key=both[1].poses.__contains__)
        alignments = self._alignments(both[0], both[1], (one, other))
        return max(alignments, key=lambda alignment: alignment.odds, default=None)

    def joined(self, alignment: Alignment, chance: float) -> Component:
        (first, second), poses, axes = (
            alignment.components,
            alignment.hypothesis.poses,
            self.graph.axes,
        )
        links = [*first.links, *second.links, *alignment.hypothesis.inliers]
        if alignment.by_door:
            a, b = alignment.nearest
            a_from_b = Pose(*poses[a]).inverse() @ Pose(*poses[b])
            links.append(
                PairPose(a, b, a_from_b, np.diag(np.power(DOOR_ERROR, -2)), alignment.odds)
            )
        confidence = {**first.confidence, **{k: c * chance for k, c in second.confidence.items()}}
        poses = optimised_poses(sorted(confidence), links, poses, axes)
        return Component.squared(poses, axes, links, confidence)

    def _plan(self, component: Component) -> PartialPlan | None:
        if component not in self.plans:
            views = component.views(self.graph.layouts, self.unit)
            floor = fuse({str(camera): view for camera, view in views.items()})
            self.plans[component] = PartialPlan.of(floor, list(views.values())) if floor else None
        return self.plans[component]

    def _alignments(
        self, first: Component, second: Component, forced: tuple[int, int] | None = None
    ) -> Iterator[Alignment]:
        if not (forced or self.graph.may_join(first.poses, second.poses)):
            return
        fixed, loose = self._plan(first), self._plan(second)
        if fixed is None or loose is None:
            return
        poses: Floats = np.zeros((len(self.graph.layouts), 3))
        for camera, pose in (*first.poses.items(), *second.poses.items()):
            poses[camera] = pose.vector
        anchor, doors = second.cameras[0], (fixed.doors, loose.doors)
        proposals = list(self.graph.proposals(first.cameras, second.cameras, poses))
        if forced:
            proposals = [p for p in proposals if self.graph.share_view(*forced, p)]
            doors = self._doors_of(first, forced[0]), self._doors_of(second, forced[1])
        ways = [
            (False, (Pose(*placed[anchor]) @ second.poses[anchor].inverse()).scaled(self.unit))
            for placed in proposals
        ]
        ways += [(True, pose) for pose in door_to_door(*doors)]
        for by_door, first_from_second in ways:
            # Cameras that a pair puts in one room are meant to overlap.
            overlap = fixed.overlap(loose, first_from_second) if by_door else 0
            if overlap > (MAX_FORCED_SHARED_AREA if forced else MAX_SHARED_AREA):
                continue
            placed = moved(poses, second.cameras, first_from_second.scaled(1 / self.unit))
            hypothesis = self.graph.score_hypothesis(first.cameras, second.cameras, placed)
            # However strong, a pair that is contradicted outright gets no second chance here.
            if (
                by_door
                or forced
                or (hypothesis.position_sigma < MAX_POSITION_SIGMA and hypothesis.score > 0)
            ):
                fit = measure_fit(fixed, loose, first_from_second)
                odds = _log_odds(hypothesis, fit, overlap)
                odds -= self.doubt * (len(second.cameras) >= LARGE)
                yield Alignment((first, second), hypothesis, fit.doors, by_door, odds)

    def _doors_of(self, component: Component, camera: int) -> list[OuterOpening]:
        """Those of the component's that lead nowhere yet, and that this camera sees in its own room."""
        plan, view = self._plan(component), component.views(self.graph.layouts, self.unit)[camera]
        return [
            door
            for door in (plan.doors if plan else [])
            if math.dist(door.middle, view.position)
            < view.depth[view.columns_of(door.middle)] + IN_ROOM
        ]
