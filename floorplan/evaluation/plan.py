"""A whole plan against a true floor. Points are complex here, so a similarity is a z + b."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from shapely import Geometry, Polygon
from shapely.affinity import affine_transform

from floorplan.core.geometry import Bools, Floats, wrap
from floorplan.core.plan import Camera
from floorplan.core.shapes import merged
from floorplan.datasets.ground_truth import GroundTruth
from floorplan.evaluation.tables import Row, Tables, summary

RIGHT_DISTANCE, RIGHT_ANGLE = 0.5, 5.0  # metres and degrees
SCALE_RANGE = 0.87, 1.15  # that the fit may take out; more would hide wrong cameras
SCALES = (1.0, *np.geomspace(*SCALE_RANGE, 9))  # tried before the fit
MAX_GUESTS = 4  # cameras of other floors that may be right in a floor's frame, as on stairs
MIN_SPREAD = 0.5  # metres; cameras closer together than this fix no scale
ROOM_IOU = 0.7
OPENING_DISTANCE, OPENING_WIDTH = 0.3, 0.3  # metres between middles, and a share of the width
FIGURES = (
    "cameras", "right", "wrong", "position_m", "heading_deg", "scale_pct",
    "plan_iou", "room_f1", "area_pct", "door_f1", "window_f1",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class _Fit:
    """A similarity from a found floor to the true one, with each camera's errors under it."""

    floor: GroundTruth
    a: complex
    b: complex
    metres: Floats
    degrees: Floats

    @property
    def right(self) -> Bools:
        return (self.metres < RIGHT_DISTANCE) & (self.degrees < RIGHT_ANGLE)

    def moved(self, shape: Polygon) -> Polygon:
        a, b = self.a, self.b
        return affine_transform(shape, [a.real, -a.imag, a.imag, a.real, b.real, b.imag])


def score_home(floors: Sequence[GroundTruth], truths: Sequence[GroundTruth]) -> list[Row]:
    """Each true floor's figures. Stairs and landings belong to both floors that they join."""
    guests: set[str] = set()
    for truth in truths:
        fit = max(_fits(floors, truth), key=lambda fit: fit.right.sum(), default=None)
        if fit and fit.right.sum() > MAX_GUESTS:
            others = tuple(c for other in truths if other is not truth for c in other.cameras)
            found = _right_under(fit, others)
            guests |= found if len(found) <= MAX_GUESTS else set()
    floors = [
        replace(f, cameras=tuple(c for c in f.cameras if c.file not in guests)) for f in floors
    ]
    rows = [score_plan(floors, truth) for truth in truths]
    for row, truth in zip(rows, truths, strict=True):
        visiting = sum(camera.file in guests for camera in truth.cameras)
        row["right"] = (row["right"] or 0) + visiting / len(truth.cameras)
    return rows


def _right_under(fit: _Fit, truth: Sequence[Camera]) -> set[str]:
    true_poses = {camera.file: camera.floor_from_camera for camera in truth}
    return {
        camera.file
        for camera in fit.floor.cameras
        if (true := true_poses.get(camera.file))
        for pose in [camera.floor_from_camera]
        if abs(fit.a * complex(pose.x, pose.y) + fit.b - complex(true.x, true.y)) < RIGHT_DISTANCE
        and abs(wrap(pose.heading - true.heading - np.angle(fit.a))) < np.radians(RIGHT_ANGLE)
    }


def score_plan(floors: Sequence[GroundTruth], truth: GroundTruth) -> Row:
    """The found floor that places most cameras right is the one compared."""
    row: Row = dict.fromkeys(FIGURES) | {"cameras": len(truth.cameras), "right": 0.0, "wrong": 0}
    fits = _fits(floors, truth)
    if not fits:
        return row
    fit = max(fits, key=lambda fit: fit.right.sum())
    strangers = len(fit.floor.cameras) - len(fit.right)  # from another floor
    row |= {
        "right": fit.right.sum() / len(truth.cameras),
        "wrong": sum(int((~each.right).sum()) for each in fits) + strangers,
        "position_m": summary(fit.metres[fit.right], median),
        "heading_deg": summary(fit.degrees[fit.right], median),
        "scale_pct": 100 / abs(fit.a) - 100,
    }
    if truth.rooms:
        row |= _rooms(fit, truth)
    if len(truth.doors):
        row["door_f1"] = _openings(fit, fit.floor.doors, truth.doors)
    if len(truth.windows):
        row["window_f1"] = _openings(fit, fit.floor.windows, truth.windows)
    return row


def plan_tables(rows: dict[str, Row]) -> Tables:
    mean = {name: summary((row[name] for row in rows.values()), fmean) for name in FIGURES}
    return {"plan": rows | {"mean": mean}}


def _fits(floors: Sequence[GroundTruth], truth: GroundTruth) -> list[_Fit]:
    """Of each found floor that holds any of its cameras."""
    files = {camera.file for camera in truth.cameras}
    return [_align(f, truth) for f in floors if any(c.file in files for c in f.cameras)]


def _align(floor: GroundTruth, truth: GroundTruth) -> _Fit:
    true_poses = {camera.file: camera.floor_from_camera.vector for camera in truth.cameras}
    cameras = [camera for camera in floor.cameras if camera.file in true_poses]
    found = np.array([camera.floor_from_camera.vector for camera in cameras])
    true = np.array([true_poses[camera.file] for camera in cameras])
    ours, theirs = _complex(found[:, :2]), _complex(true[:, :2])
    turns = np.exp(1j * (found[:, 2] - true[:, 2]))

    def judged(a: complex, b: complex) -> _Fit:
        return _Fit(floor, a, b, abs(a * ours + b - theirs), abs(np.angle(turns / a, deg=True)))

    starts = (
        judged(scale * turn, there - scale * turn * here)
        for turn, here, there in zip(turns, ours, theirs, strict=True)
        for scale in SCALES
    )
    fit = max(starts, key=lambda fit: fit.right.sum())
    for _ in range(4):
        p, q = ours[fit.right], theirs[fit.right]
        if len(p) < 3 or p.std() < MIN_SPREAD:
            break
        a = complex(np.vdot(p - p.mean(), q - q.mean()) / (len(p) * p.var()))
        a *= float(np.clip(abs(a), *SCALE_RANGE)) / abs(a)
        fit = judged(a, q.mean() - a * p.mean())
    return fit


def _rooms(fit: _Fit, truth: GroundTruth) -> Row:
    ours, theirs = merged([fit.moved(room) for room in fit.floor.rooms]), merged(truth.rooms)
    alike = np.array([[_iou(room, true) > ROOM_IOU for true in theirs] for room in ours])
    matches, f1 = _matched(alike.reshape(len(ours), len(theirs)))
    # In the plan's own scale, which is what its reader gets.
    ratios = (ours[i].area / abs(fit.a) ** 2 / theirs[j].area for i, j in matches)
    return {
        "plan_iou": _iou(shapely.union_all(ours), shapely.union_all(theirs)),
        "room_f1": f1,
        "area_pct": summary((100 * abs(ratio - 1) for ratio in ratios), median),
    }


def _openings(fit: _Fit, found: Floats, true: Floats) -> float:
    ours, theirs = fit.a * _complex(found) + fit.b, _complex(true)
    near = abs(ours.mean(1)[:, None] - theirs.mean(1)) < OPENING_DISTANCE
    widths = abs(np.diff(ours)) / abs(np.diff(theirs)).T.clip(1e-9)
    return _matched(near & (abs(widths - 1) < OPENING_WIDTH))[1]


def _matched(alike: Bools) -> tuple[list[tuple[int, int]], float]:
    """One to one, as many as can be, and the F1 of that."""
    rows, columns = linear_sum_assignment(alike, maximize=True)
    matches = [(int(i), int(j)) for i, j in zip(rows, columns, strict=True) if alike[i, j]]
    return matches, 2 * len(matches) / sum(alike.shape)


def _iou(one: Geometry, other: Geometry) -> float:
    return shapely.intersection(one, other).area / shapely.union(one, other).area


def _complex(points: Floats) -> NDArray[np.complex128]:
    return points[..., 0] + 1j * points[..., 1]
