"""Fits the solver to one set of weights, on homes whose poses are known."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from floorplan.assembly.alignment.layouts import Alignment, first_alignments
from floorplan.assembly.alignment.odds import log_odds
from floorplan.assembly.parameters import DEFAULTS, Parameters
from floorplan.assembly.poses.free_space import FreeSpace
from floorplan.assembly.poses.merging import join_margins, merge_components
from floorplan.assembly.poses.pose_graph import Hypothesis
from floorplan.assembly.poses.scale import cue_heights
from floorplan.assembly.solving import pose_graph
from floorplan.core.calibration import ALIGNMENT, Calibration
from floorplan.core.constraints import UNCONSTRAINED
from floorplan.core.geometry import Bools, Floats, Pose
from floorplan.core.plan import Camera
from floorplan.core.progress import Track
from floorplan.core.threads import small_matrices
from floorplan.core.tour import ObservedTour

PARTS, PART_SHARE = 4, (0.3, 0.8)  # sparser tours of each home, since those have the hard joins
RIGHT_DISTANCE, RIGHT_ANGLE = 0.5, math.radians(5)
MIN_SHARED = 0.01  # of two floor lines, for them to overlap
# The solver's thresholds take a logit to mean this: even odds at 2, and 0.736 more for each unit.
EVEN_LOGIT, ODDS_PER_LOGIT = 2.0, 0.736
LOW_MARGIN = 0.3  # in score: joins are let through from here, so that some are false
PRIOR_SIGMA = 1.0  # of each weight about its default, which few homes therefore hardly move
MIN_JOINS = 50  # with fewer, a precision cannot be told


@dataclass(frozen=True, eq=False)
class Surveyed:
    """A tour, with the truth."""

    tour: ObservedTour
    cameras: dict[str, tuple[int, Camera]]  # by file: its floor, and its pose there

    @property
    def height(self) -> float:
        return median(camera.height for _, camera in self.cameras.values())

    def pose(self, number: int) -> tuple[int, Pose]:
        """Its floor, and `floor_from_camera` for the layout's frame, in metres."""
        floor, camera = self.cameras[self.tour.files[number]]
        return floor, camera.floor_from_camera @ Pose(heading=self.tour.layouts[number].turn)

    def confirms(self, join: Hypothesis) -> bool:
        """By the two cameras that it sets nearest to each other."""
        a, b = join.nearest
        (floor_a, true_a), (floor_b, true_b) = self.pose(a), self.pose(b)
        found = (Pose(*join.poses[a]).inverse() @ Pose(*join.poses[b])).scaled(self.height)
        error = found.inverse() @ true_a.inverse() @ true_b
        is_near = math.hypot(error.x, error.y) < RIGHT_DISTANCE
        return floor_a == floor_b and is_near and abs(error.heading) < RIGHT_ANGLE


@small_matrices()
def calibrate(
    homes: Sequence[Surveyed], precision: float, seed: int, track: Track
) -> tuple[Calibration, dict[str, float]]:
    """The tours hold raw logits. Of the joins by layout, a share `precision` is to be right.

    Also gives figures of the fit.
    """
    calibration = _with_scale(_with_overlap(Calibration(), homes), homes)
    params = replace(DEFAULTS, calibration=calibration)
    tours = list(_parts([_in_odds(home, calibration) for home in homes], seed))
    tried = [_tried(part, params) for part in track(tours, "Solving tours", len(tours))]
    margins = [join for joins, _ in tried for join in joins]
    rounds = [alignments for _, alignments in tried]
    calibration = _with_alignment(_with_margins(calibration, margins), rounds)

    odds, right = _ranked(rounds, calibration)
    # False joins are too few to count by, so their chance is fitted to the odds.
    columns = np.c_[odds, np.ones(len(odds))]
    chances = expit(columns @ _logistic(columns[odds > -2], right[odds > -2], [1, 0]))
    so_far = np.cumsum(chances) / np.arange(1, len(right) + 1)
    good = np.flatnonzero((so_far >= precision) & (odds >= 0))
    if len(odds) >= MIN_JOINS and len(good):
        calibration = replace(calibration, min_odds=math.floor(100 * odds[good[-1]]) / 100)
    made = odds > calibration.min_odds
    figures = {"tours": len(tours), "alignments": sum(map(len, rounds)), "joins": int(made.sum())}
    return calibration, figures | {"false joins": int((made & ~right).sum())}


def _logistic(features: Floats, labels: Bools, prior: Sequence[float]) -> list[float]:
    """The weights of a logistic regression on `features` [n, k], drawn towards `prior` [k]."""
    signed = np.reshape(features, (-1, len(prior))) * np.where(labels, 1, -1)[:, None]

    def loss(weights: Floats) -> float:
        pull = np.sum(((weights - prior) / PRIOR_SIGMA) ** 2) / 2
        return float(pull - log_expit(signed @ weights).sum())

    return [round(weight, 3) for weight in minimize(loss, np.array(prior)).x.tolist()]


def _with_overlap(calibration: Calibration, homes: Sequence[Surveyed]) -> Calibration:
    """Platt scaling. Two panoramas overlap if their floor lines do under the true poses."""
    logits, labels = [], []
    for home in homes:
        cameras = list(range(len(home.tour.files)))
        floors, poses = zip(*map(home.pose, cameras), strict=True)
        vectors = np.array([pose.scaled(1 / home.height).vector for pose in poses])
        shared = FreeSpace(home.tour.layouts, DEFAULTS.poses).compare(cameras, cameras, vectors)
        known = np.triu(~np.isnan(home.tour.overlap), 1)
        logits += list(home.tour.overlap[known])
        labels += list(((shared.shared > MIN_SHARED) & np.equal.outer(floors, floors))[known])
    prior = [ODDS_PER_LOGIT, -ODDS_PER_LOGIT * EVEN_LOGIT]
    fitted = _logistic(np.c_[logits, np.ones(len(logits))], np.array(labels), prior)
    slope, shift = (np.divide(fitted, ODDS_PER_LOGIT) + np.array([0, EVEN_LOGIT])).round(2).tolist()
    return replace(calibration, overlap_slope=slope, overlap_shift=shift)


def _with_scale(calibration: Calibration, homes: Sequence[Surveyed]) -> Calibration:
    """Each cue's error for a whole home: its root mean square, less what the readings explain.

    It is never under the default, since real homes vary more than those that the networks know.
    """
    found = [(cue_heights(home.tour.layouts, DEFAULTS.poses), home.height) for home in homes]
    sigmas = {}
    for cue, (usual, each) in calibration.cue_sigmas.items():
        squares = [
            (cues[cue][0] - math.log(height)) ** 2 - each**2 / cues[cue][1]
            for cues, height in found
            if cue in cues
        ]
        variance = max(usual**2, sum(squares) / max(1, len(squares)))
        sigmas[cue] = round(variance**0.5, 3), each
    return replace(calibration, cue_sigmas=sigmas)


def _in_odds(home: Surveyed, calibration: Calibration) -> Surveyed:
    tour = home.tour
    matches = [replace(m, overlap=calibration.overlap_odds(m.overlap)) for m in tour.matches]
    overlap = np.vectorize(calibration.overlap_odds)(tour.overlap)
    return replace(home, tour=replace(tour, overlap=overlap, matches=matches))


def _parts(homes: Iterable[Surveyed], seed: int) -> Iterator[Surveyed]:
    rng = np.random.default_rng(seed)
    for home in homes:
        yield home
        for share in rng.uniform(*PART_SHARE, PARTS):
            files = rng.permutation(home.tour.files)[: math.ceil(share * len(home.tour.files))]
            yield replace(home, tour=home.tour.only(set(files.tolist())))


def _tried(
    home: Surveyed, params: Parameters
) -> tuple[list[tuple[float, bool]], list[tuple[Alignment, bool]]]:
    """The pose graph's joins by their margins, and the layout alignments, each with its truth."""
    graph, _ = pose_graph(home.tour, UNCONSTRAINED, params)
    components = merge_components(graph, params.calibration)
    alignments = first_alignments(components, graph, home.height, params)
    graph.params = replace(graph.params, min_margin=LOW_MARGIN)
    margins = [(margin, home.confirms(join)) for join, margin in join_margins(graph)]
    return margins, [(each, home.confirms(each.hypothesis)) for each in alignments]


def _with_margins(calibration: Calibration, joins: list[tuple[float, bool]]) -> Calibration:
    # A large margin with a wrong pose is a misread room, of which the margin says nothing.
    margins, right = np.reshape(
        [j for j in joins if j[0] < 2 * DEFAULTS.poses.min_margin], (-1, 2)
    ).T
    slope = math.log(10) / calibration.tenfold_margin
    prior = [slope, -slope * calibration.even_odds_margin]
    slope, shift = _logistic(np.c_[margins, np.ones(len(margins))], right > 0, prior)
    if slope <= 0:
        return calibration
    even, tenfold = round(-shift / slope, 3), round(math.log(10) / slope, 3)
    return replace(calibration, even_odds_margin=even, tenfold_margin=tenfold)


def _with_alignment(
    calibration: Calibration, rounds: list[list[tuple[Alignment, bool]]]
) -> Calibration:
    tried = [each for alignments in rounds for each in alignments]
    features = np.array([[each.features[name] for name in ALIGNMENT] for each, _ in tried])
    fitted = _logistic(features, np.array([right for _, right in tried]), list(ALIGNMENT.values()))
    return replace(calibration, alignment=dict(zip(ALIGNMENT, fitted, strict=True)))


def _ranked(
    rounds: list[list[tuple[Alignment, bool]]], calibration: Calibration
) -> tuple[Floats, Bools]:
    """The best way to join each two components: its odds against its rivals, and its truth."""
    found = []
    for tried in rounds:
        scored = [replace(a, odds=log_odds(a.features, calibration.alignment)) for a, _ in tried]
        best = {}
        for k in np.argsort([each.odds for each in scored]):
            best[scored[k].components] = k
        found += [(scored[k].against(scored, DEFAULTS.poses), tried[k][1]) for k in best.values()]
    odds, right = np.reshape(sorted(found, reverse=True), (-1, 2)).T
    return odds, right > 0
