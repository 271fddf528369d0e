"""Pairs' poses against the truth, by the measures of CoVisPose's tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.poses.relative_pose import direct_pose, solve_pair
from floorplan.core.geometry import Pose, bearing_of, wrap
from floorplan.core.observations import POSITIVE_OVERLAP, PairMatch
from floorplan.datasets.shots import Shot
from floorplan.evaluation.tables import Row, Tables, share, summary

BANDS = {"75-100%": 0.75, "50-75%": 0.5, "25-50%": 0.25, "10-25%": POSITIVE_OVERLAP}  # from here
GOOD_ANGLE, GOOD_DISTANCE = 2.5, 0.5  # degrees and metres


@dataclass(frozen=True)
class PoseError:
    rotation: float  # degrees
    direction: float  # degrees, between the two translations
    distance: float  # between their ends

    @classmethod
    def between(cls, found: Pose, truth: Pose) -> PoseError:
        direction = bearing_of(found.position) - bearing_of(truth.position)
        return cls(
            abs(math.degrees(wrap(found.heading - truth.heading))),
            abs(math.degrees(wrap(direction))),
            math.dist(found.position, truth.position),
        )


@dataclass(frozen=True)
class PairScore:
    overlap: float  # the true co-visibility score
    estimate: float  # the network's
    same_room: bool
    metric: bool  # whether its distances are metres
    errors: dict[str, PoseError | None]  # by method. None where it found no pose


def score_pair(match: PairMatch, a: Shot, b: Shot, overlap: float) -> PairScore:
    """The true camera height gives the poses their scale."""
    truth, errors = a.frame_from_camera.inverse() @ b.frame_from_camera, {}
    if overlap >= POSITIVE_OVERLAP:
        solved = solve_pair(match, None, DEFAULTS.poses)
        poses = {"direct": direct_pose(match), "ransac": solved.a_from_b if solved else None}
        errors = {
            method: PoseError.between(pose.scaled(a.height), truth) if pose else None
            for method, pose in poses.items()
        }
    estimate = float(match.from_a.covisibility.mean() + match.from_b.covisibility.mean()) / 2
    return PairScore(float(overlap), estimate, a.space == b.space, a.metric, errors)


def pose_tables(scores: Sequence[PairScore]) -> Tables:
    places = {
        "all": scores,
        "within a room": [score for score in scores if score.same_room],
        "through doors": [score for score in scores if not score.same_room],
    }
    groups = {}
    for place, pairs in places.items():
        positive = [pair for pair in pairs if pair.overlap >= POSITIVE_OVERLAP]
        groups[place] = positive
        for band in BANDS:
            groups[f"{place}, {band}"] = [pair for pair in positive if _band(pair) == band]
    tables = {
        f"pose_{method}": {name: _errors(pairs, method) for name, pairs in groups.items()}
        for method in ("direct", "ransac")
    }
    return tables | {"confidence": {place: _confidence(pairs) for place, pairs in places.items()}}


def _band(pair: PairScore) -> str:
    return next(band for band, least in BANDS.items() if pair.overlap >= least)


def _errors(pairs: Sequence[PairScore], method: str) -> Row:
    """Means and medians are over the poses found. A missing pose counts against every share."""
    found = [(error, pair.metric) for pair in pairs if (error := pair.errors[method])]
    row: Row = {"pairs": len(pairs), "solved": share(len(found), len(pairs))}
    metric = sum(pair.metric for pair in pairs)
    for name, values, good, total in [
        ("rotation_deg", [error.rotation for error, _ in found], GOOD_ANGLE, len(pairs)),
        ("direction_deg", [error.direction for error, _ in found], GOOD_ANGLE, len(pairs)),
        ("translation_m", [error.distance for error, yes in found if yes], GOOD_DISTANCE, metric),
    ]:
        row[f"{name}_mean"], row[f"{name}_median"] = summary(values, fmean), summary(values, median)
        row[f"{name}_good"] = share(sum(value < good for value in values), total)
    return row


def _confidence(pairs: Sequence[PairScore]) -> Row:
    """Of the estimated co-visibility score, as a test for an overlap of 10% or more."""
    true = sum(pair.overlap >= POSITIVE_OVERLAP for pair in pairs)
    claimed = [pair for pair in pairs if pair.estimate >= POSITIVE_OVERLAP]
    hits = sum(pair.overlap >= POSITIVE_OVERLAP for pair in claimed)
    return {
        "pairs": len(pairs),
        "overlapping": true,
        "precision": share(hits, len(claimed)),
        "recall": share(hits, true),
        "false_positive_rate": share(len(claimed) - hits, len(pairs) - true),
    }
