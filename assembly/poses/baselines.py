"""The distance that a sightline lacks, from what is known of the range to its points."""

import math
from dataclasses import dataclass, replace

import numpy as np

from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.core.geometry import (
    Floats,
    Pose,
    bearing_of,
    column_at,
    length_of,
    right_of,
    turned_level,
    wrap,
)
from floorplan.core.observations import RoomLayout, Sightline


@dataclass(frozen=True, eq=False)
class Ranges:
    """From one camera to each of a sightline's points."""

    logs: Floats  # [points]
    errors: Floats  # [points]; infinite where nothing is known


@dataclass(frozen=True)
class Baseline:
    length: float
    error: float  # as a share of it


def ranges_in_room(rays: Floats, layout: RoomLayout, height: float) -> Ranges:
    """As if the room were bare. `height` is the camera's, and gives the unit."""
    line, level, up = layout.farthest, length_of(rays), rays[:, 2]
    columns = column_at(bearing_of(rays) - layout.turn, len(line.depth))
    nearness = np.max([level / line.depth[columns], -up, up / max(layout.ceiling - 1, 0.1)], 0)
    return Ranges(np.log(height / nearness), line.spread[columns])


def triangulated(line: Sightline, params: PoseParameters) -> tuple[Ranges, Ranges]:
    """From a and from b, for cameras one unit apart."""
    a, b = line.rays_a, turned_level(line.rays_b, line.heading)
    parallax = np.linalg.norm(np.cross(a, b), axis=1).clip(1e-6)
    from_a, from_b = (
        Ranges(
            np.log(np.linalg.norm(np.cross(line.direction, other), axis=1).clip(1e-6) / parallax),
            params.keypoint_sigma / parallax,
        )
        for other in (b, a)
    )
    return from_a, from_b


def baseline(
    line: Sightline, known: tuple[Ranges | None, Ranges | None], params: PoseParameters
) -> Baseline | None:
    """The length on which most points agree, given their ranges from a or b."""
    both = [(k, unit) for k, unit in zip(known, triangulated(line, params), strict=True) if k]
    logs = np.concatenate([[], *(k.logs - unit.logs for k, unit in both)])
    errors = np.concatenate([[], *(np.hypot(k.errors, unit.errors) for k, unit in both)])
    logs, errors = logs[errors < params.max_range_error], errors[errors < params.max_range_error]
    if len(logs) < params.min_matches:
        return None
    errors = np.hypot(errors, params.range_sigma)
    weights = 1 / errors**2 / (1 + ((logs[:, None] - logs) / errors) ** 2) ** 2
    best = weights[weights.sum(1).argmax()]
    log = np.average(logs, weights=best)
    scatter = np.quantile(abs(logs - log), 0.5, weights=errors**-2, method="inverted_cdf")
    error = math.hypot(params.range_sigma, scatter / 2, best.sum() ** -0.5)
    return Baseline(math.exp(log), error)


def sighted_pair(
    cameras: tuple[int, int],
    line: Sightline,
    layouts: list[RoomLayout],
    heights: Floats,
    overlap: float,
    params: PoseParameters,
) -> PairPose | None:
    """Of two cameras on one storey. `layouts` are each in its own camera's height."""
    a, b = cameras
    known = (
        ranges_in_room(line.rays_a, layouts[a], heights[a]),
        ranges_in_room(line.rays_b, layouts[b], heights[b]),
    )
    score = params.patch_score * (line.support - params.chance_patches)
    found = baseline(line, known, params)
    if not found or score <= 0 or abs(found.length * line.direction[2]) > params.max_step:
        return None
    x, y, _ = found.length * line.direction
    in_pictures = Pose(x, y, line.heading)
    a_from_b = Pose(heading=-layouts[a].turn) @ in_pictures @ Pose(heading=layouts[b].turn)
    along = a_from_b.position / max(math.hypot(x, y), 1e-6)
    errors = params.sightline_shift + found.length * np.array([found.error, params.sightline_sigma])
    information = np.diag([0, 0, params.sightline_sigma**-2])
    information[:2, :2] = sum(
        np.outer(axis, axis) / error**2
        for axis, error in zip((along, right_of(along)), errors, strict=True)
    )
    score = min(params.max_sighted_score, score + params.overlap_score * max(overlap, 0))
    has_step = abs(found.length * line.direction[2] + heights[a] - heights[b]) > params.min_step
    return PairPose(a, b, a_from_b, information, score, float(errors[0]), bool(has_step))


def combined(sighted: PairPose, matched: PairPose, params: PoseParameters) -> PairPose:
    """Two measurements of one pair as one, if they agree in their directions."""
    ours, theirs = sighted.a_from_b, matched.a_from_b
    turn = wrap(theirs.heading - ours.heading)
    skew = max(abs(turn), abs(wrap(bearing_of(theirs.position) - bearing_of(ours.position))))
    ratio = math.hypot(theirs.x, theirs.y) / max(math.hypot(ours.x, ours.y), 1e-6)
    if skew < params.alike_turn and not 1 / params.gross_ratio < ratio < params.gross_ratio:
        # Keypoints on near things were taken to lie on far walls. The network matches walls alone.
        sighted = replace(sighted, a_from_b=(ours := ours.scaled(ratio)))
    if skew > params.cycle_turn or sighted.has_step:
        return max(sighted, matched, key=lambda pair: pair.score)
    gap = np.append(theirs.position - ours.position, turn)
    information = sighted.information + matched.information
    x, y, heading = ours.vector + np.linalg.solve(information, matched.information @ gap)
    sigma = min(sighted.position_sigma, matched.position_sigma)
    score = max(sighted.score, matched.score)
    return PairPose(sighted.a, sighted.b, Pose(x, y, heading), information, score, sigma)
