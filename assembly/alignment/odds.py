"""The log-odds that a layout alignment is right: a logistic model, whose weights are calibrated."""

import math
from collections.abc import Mapping

import shapely

from floorplan.assembly.alignment.fit import FitFeatures, PartialPlan
from floorplan.assembly.poses.pose_graph import Hypothesis
from floorplan.core.geometry import Pose

type Features = dict[str, float]  # by the names in `core.calibration.ALIGNMENT`


def features_of(
    plans: tuple[PartialPlan, PartialPlan],
    first_from_second: Pose,
    hypothesis: Hypothesis,
    fit: FitFeatures,
    support: float,
    overlap: float,
) -> Features:
    first, second = plans
    moved = shapely.transform(second.rooms, lambda xy: first_from_second.apply(xy).astype(float))
    whole, host = (
        shapely.area(shapely.convex_hull(shape))
        for shape in (shapely.GeometryCollection([first.rooms, moved]), first.rooms)
    )
    return {
        "constant": 1.0,
        "support": math.sqrt(support),
        "door": float(bool(fit.doors)),
        "in_line": math.log1p(fit.in_line),
        "contacts": math.log1p(fit.contacts + 0.4 * fit.slivers),
        "width_mismatch": fit.mismatch,
        "blocked_windows": fit.blocked_windows,
        "refuted": math.log1p(fit.refuted),
        "free_space": math.log1p(hypothesis.free_space_penalty),
        "unseen_overlap": math.log1p(hypothesis.covisibility_penalty),
        "overlap": math.log1p(overlap),
        # Zero in a gap of the outline, and over 1 where it sticks out.
        "bulge": math.log1p((whole - host) / shapely.area(moved)),
    }


def log_odds(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * value for name, value in features.items())
