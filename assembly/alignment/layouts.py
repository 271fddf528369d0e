"""Joins groups that barely overlap, or not at all, where their plans fit together.

The placings are those of the pairs that were too weak alone, and every way to set the groups door
to door. All are weighed at once, each against the others that would use the same door or place the
same groups otherwise. A false join is far worse than a missing one, so one must clearly win.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import expit, logsumexp

from floorplan.assembly.alignment.doorways import Exit, door_to_door
from floorplan.assembly.alignment.fit import Fit, Piece, measure_fit
from floorplan.assembly.fusion import fuse
from floorplan.assembly.poses.components import Group
from floorplan.assembly.poses.optimisation import refined
from floorplan.assembly.poses.pose_graph import MAX_VAGUENESS, Evidence, Placing, moved
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.core.geometry import Floats, Pose, length_of

MIN_ODDS = 1.0  # log-odds for a join; in generated homes, 1 such join in 50 is false
HOSTS = 4  # largest groups, on which any other is tried. Two small ones need a pair between them
MAX_OVERLAP = 3.0  # m² that rooms set door to door may share before they are even weighed
MAX_FORCED_OVERLAP = 6.0  # the same, where the user says that they meet
IN_ROOM = 0.5  # metres behind a floor line, for a door to be in that room
# Among many large groups, such as the floors of several homes, some two fit by chance. Past the
# usual number, the odds of joining two fall with the square of theirs.
LARGE, USUAL_LARGE = 8, 3
VAGUE_SUPPORT = 0.5  # the most from pairs that give a direction, but no distance
DOOR_ERROR = (0.03, 0.03, 0.005)  # of a door-to-door pose: camera heights, and radians


@dataclass(frozen=True, eq=False)
class Option:
    """One way to join two groups, the larger first."""

    groups: tuple[Group, Group]
    placing: Placing
    doors: frozenset[Exit]  # that it uses
    by_door: bool
    odds: float  # logarithm, if it had no rival

    @property
    def nearest(self) -> tuple[int, int]:
        """A camera of each group."""
        first, second, poses = self.placing.first, self.placing.second, self.placing.poses
        gaps = length_of(poses[first, None, :2] - poses[second, :2])
        row, column = divmod(int(gaps.argmin()), len(second))
        return first[row], second[column]

    def rivals(self, other: Option) -> bool:
        """Whether only one of the two can be right."""
        if self.groups == other.groups:
            return self.placing.differs_from(other.placing)
        return not self.doors.isdisjoint(other.doors)


def join_slim(
    groups: Sequence[Group], evidence: Evidence, unit: float, forced: Sequence[tuple[int, int]] = ()
) -> tuple[list[Group], list[Option]]:
    """The groups, largest first, and the options that were left between them, best first.

    `unit` is the metres in one camera height. The groups of each two `forced` cameras are joined
    first, in their best way, if there is any.
    """
    large = sum(len(group.cameras) >= LARGE for group in groups)
    joiner = _Joiner(evidence, unit, doubt=2 * math.log(1 + max(large - USUAL_LARGE, 0)))
    groups = list(groups)
    for cameras in forced:
        if order := joiner.forced(groups, cameras):
            groups = [group for group in groups if group not in order.groups]
            groups.append(joiner.joined(order, 1.0))
    while True:
        groups.sort(key=lambda group: group.rank)
        options = joiner.options(groups)
        odds, best = max(_against_rivals(options), key=lambda x: x[0], default=(0, None))
        if best is None or odds < MIN_ODDS:
            return groups, sorted(options, key=lambda option: -option.odds)
        groups = [group for group in groups if group not in best.groups]
        groups.append(joiner.joined(best, float(expit(odds))))


def _log_odds(placing: Placing, fit: Fit, overlap: float) -> float:
    """A logistic regression on 2,700 placings in generated homes, whole and sparse.

    Support has half of its fitted weight, since the pair network errs more on photographs.
    """
    backing = min(placing.support, math.inf if placing.vagueness < MAX_VAGUENESS else VAGUE_SUPPORT)
    return (
        -4.4
        + 3.3 * math.sqrt(backing)
        + 2.3 * bool(fit.doors)
        + 3.6 * math.log1p(fit.in_line)
        + 1.3 * math.log1p(fit.contacts + 0.4 * fit.slivers)
        - 5.3 * fit.mismatch
        - 3.4 * fit.blocked_windows
        - 1.2 * math.log1p(fit.refuted)
        - 1.5 * math.log1p(placing.conflict)
        - 2.7 * math.log1p(placing.denial)
        - 5.0 * math.log1p(overlap)
    )


def _against_rivals(options: Sequence[Option]) -> Iterator[tuple[float, Option]]:
    """Those that could win, with their log-odds against all their rivals and against none."""
    for option in options:
        if option.odds >= MIN_ODDS:
            rivals = [other.odds for other in options if other.rivals(option)]
            yield option.odds - float(logsumexp([0, *rivals])), option


class _Joiner:
    def __init__(self, evidence: Evidence, unit: float, doubt: float) -> None:
        self.evidence, self.unit, self.doubt = evidence, unit, doubt
        self.pieces: dict[Group, Piece | None] = {}
        self.known: dict[tuple[Group, Group], list[Option]] = {}

    def options(self, groups: list[Group]) -> list[Option]:
        options = []
        for both in combinations(groups, 2):
            if both[0] in groups[:HOSTS] or self.evidence.pairs_between(*(g.poses for g in both)):
                if both not in self.known:
                    self.known[both] = list(self._options(*both))
                options += self.known[both]
        return options

    def forced(self, groups: list[Group], cameras: tuple[int, int]) -> Option | None:
        """The best placing in which these two see the same walls, or the two sides of a door."""
        both = sorted((g for g in groups if g.poses.keys() & set(cameras)), key=lambda g: g.rank)
        if len(both) < 2:
            return None
        one, other = sorted(cameras, key=both[1].poses.__contains__)
        options = self._options(both[0], both[1], (one, other))
        return max(options, key=lambda option: option.odds, default=None)

    def joined(self, option: Option, chance: float) -> Group:
        (first, second), poses, axes = option.groups, option.placing.poses, self.evidence.axes
        links = [*first.links, *second.links, *option.placing.agreeing]
        if option.by_door:
            a, b = option.nearest
            a_from_b = Pose(*poses[a]).inverse() @ Pose(*poses[b])
            links.append(PairPose(a, b, a_from_b, np.diag(np.power(DOOR_ERROR, -2)), option.odds))
        confidence = {**first.confidence, **{k: c * chance for k, c in second.confidence.items()}}
        poses = refined(sorted(confidence), links, poses, axes)
        return Group.squared(poses, axes, links, confidence)

    def _piece(self, group: Group) -> Piece | None:
        if group not in self.pieces:
            views = group.views(self.evidence.layouts, self.unit)
            floor = fuse({str(camera): view for camera, view in views.items()})
            self.pieces[group] = Piece.of(floor, list(views.values())) if floor else None
        return self.pieces[group]

    def _options(
        self, first: Group, second: Group, forced: tuple[int, int] | None = None
    ) -> Iterator[Option]:
        if not (forced or self.evidence.may_join(first.poses, second.poses)):
            return
        fixed, loose = self._piece(first), self._piece(second)
        if fixed is None or loose is None:
            return
        poses: Floats = np.zeros((len(self.evidence.layouts), 3))
        for camera, pose in (*first.poses.items(), *second.poses.items()):
            poses[camera] = pose.vector
        anchor, doors = second.cameras[0], (fixed.doors, loose.doors)
        proposals = list(self.evidence.proposals(first.cameras, second.cameras, poses))
        if forced:
            proposals = [p for p in proposals if self.evidence.share_view(*forced, p)]
            doors = self._doors_of(first, forced[0]), self._doors_of(second, forced[1])
        ways = [
            (False, (Pose(*placed[anchor]) @ second.poses[anchor].inverse()).scaled(self.unit))
            for placed in proposals
        ]
        ways += [(True, pose) for pose in door_to_door(*doors)]
        for by_door, first_from_second in ways:
            # Cameras that a pair puts in one room are meant to overlap.
            overlap = fixed.overlap(loose, first_from_second) if by_door else 0
            if overlap > (MAX_FORCED_OVERLAP if forced else MAX_OVERLAP):
                continue
            placed = moved(poses, second.cameras, first_from_second.scaled(1 / self.unit))
            placing = self.evidence.weigh(first.cameras, second.cameras, placed)
            # However strong, a pair that is contradicted outright gets no second chance here.
            if by_door or forced or (placing.vagueness < MAX_VAGUENESS and placing.evidence > 0):
                fit = measure_fit(fixed, loose, first_from_second)
                odds = _log_odds(placing, fit, overlap)
                odds -= self.doubt * (len(second.cameras) >= LARGE)
                yield Option((first, second), placing, fit.doors, by_door, odds)

    def _doors_of(self, group: Group, camera: int) -> list[Exit]:
        """Those of the group's that lead nowhere yet, and that this camera sees in its own room."""
        piece, view = self._piece(group), group.views(self.evidence.layouts, self.unit)[camera]
        return [
            door
            for door in (piece.doors if piece else [])
            if math.dist(door.middle, view.position)
            < view.depth[view.columns_of(door.middle)] + IN_ROOM
        ]
