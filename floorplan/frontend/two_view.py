"""Two level panoramas' relative pose from their keypoints, up to the distance between them.

Their walls leave four headings. Under each, two matches fix the line between the cameras.
"""

import math
from heapq import nlargest

import numpy as np
from scipy.optimize import least_squares

from floorplan.core.geometry import Bools, Floats, Ints, turned_level
from floorplan.core.observations import Sightline
from floorplan.frontend.keypoints import Keypoints, WallView

MAX_RATIO, MAX_DISTANCE = 0.9, 0.45  # of descriptors: the nearest to the next, and the nearest
HEADINGS, SCREENED = 2, 300  # that are tried, by the matches of so many keypoints of each view
SAMPLES = 300
EPIPOLAR_TOLERANCE = 0.008  # radians
AXIS_SIGMA = 0.01  # radians, of the heading that two pictures' walls give
SIZE_TOLERANCE = 0.2  # of a point's range, between its keypoints' sizes and its parallax
PATCH = 0.05  # radians; matches so near each other count as one
MIN_SUPPORT = 6  # in patches; chance often gives fewer


def find_sightline(a: Keypoints, b: Keypoints) -> Sightline | None:
    likeliest = nlargest(HEADINGS, range(4), lambda quarters: _promise(a, b, quarters))
    found = (_under(a, b, quarters) for quarters in likeliest)
    best = max(filter(None, found), key=lambda line: line.support, default=None)
    return best if best and best.support >= MIN_SUPPORT else None


def _promise(a: Keypoints, b: Keypoints, quarters: int) -> int:
    facing = zip(a.views, b.facing(quarters), strict=True)
    return sum(_matched(*(view.strongest(SCREENED) for view in pair)).shape[1] for pair in facing)


def _under(a: Keypoints, b: Keypoints, quarters: int) -> Sightline | None:
    """If each of a's views faces the same way as the one of b's that is `quarters` further on."""
    heading = a.axis - b.axis - quarters * math.pi / 2
    rays = [
        turned_level(_matched(*pair), a.axis + k * math.pi / 2)
        for k, pair in enumerate(zip(a.views, b.facing(quarters), strict=True))
    ]
    in_a, in_b = np.concatenate(rays, 1)
    if len(in_a) < MIN_SUPPORT:
        return None
    planes = np.cross(_unit(in_a), _unit(in_b))
    i, j = np.random.default_rng(0).integers(len(planes), size=(2, SAMPLES))
    tried = _unit(np.cross(planes[i], planes[j]))
    tried *= np.sign((tried * (in_a - in_b)[i]).sum(1, keepdims=True))
    fits = _inliers(tried, in_a, in_b, 1.5 * EPIPOLAR_TOLERANCE)
    best = fits.sum(1).argmax()
    if fits[best].sum() < MIN_SUPPORT:
        return None

    direction, turn = _refined(tried[best], in_a[fits[best]], in_b[fits[best]])
    in_b = turned_level(in_b, turn)
    [kept] = _inliers(direction[None], in_a, in_b, EPIPOLAR_TOLERANCE)
    own = _unit(np.stack([in_a[kept], turned_level(in_b[kept], -heading - turn)]))
    support = min(len(np.unique((each / PATCH).round(), axis=0)) for each in own)
    return Sightline(heading + turn, direction, own[0], own[1], support)


def _matched(a: WallView, b: WallView) -> Floats:
    """[2, n, 3]: mutual nearest neighbours' rays. b's are as long as the sizes suggest."""
    if min(len(a.sizes), len(b.sizes)) < 2:
        return np.empty((2, 0, 3))
    cosines, rows = a.descriptors @ b.descriptors.T, np.arange(len(a.sizes))
    nearest: Ints = cosines.argmax(1)
    best = cosines[rows, nearest]
    kept = (best == cosines.max(0)[nearest]) & (2 - 2 * best < MAX_DISTANCE**2)
    cosines[rows, nearest] = -1
    kept &= 1 - best < MAX_RATIO**2 * (1 - cosines.max(1))
    farther = a.sizes[kept] / b.sizes[nearest[kept]]
    return np.stack([a.rays[kept], b.rays[nearest[kept]] * farther[:, None]])


def _epipolar_errors(directions: Floats, in_a: Floats, in_b: Floats) -> Floats:
    """[directions, matches], in radians: Sampson's."""
    a, b = _unit(in_a), _unit(in_b)
    slopes = 2 - (directions @ a.T) ** 2 - (directions @ b.T) ** 2
    return directions @ np.cross(a, b).T / np.sqrt(slopes.clip(1e-6))


def _inliers(directions: Floats, in_a: Floats, in_b: Floats, tolerance: float) -> Bools:
    """[directions, matches]. Their sizes must also put b ahead along the direction."""
    steps = in_a - in_b
    aside = (steps**2).sum(1) - (directions @ steps.T).clip(0) ** 2
    is_sized = (aside < SIZE_TOLERANCE**2 * (in_a**2).sum(1)) & directions.any(1, keepdims=True)
    return is_sized & (abs(_epipolar_errors(directions, in_a, in_b)) < tolerance)


def _refined(direction: Floats, in_a: Floats, in_b: Floats) -> tuple[Floats, float]:
    """The direction, and the turn to add to the heading."""

    def residuals(x: Floats) -> Floats:
        [errors] = _epipolar_errors(_unit(x[None, :3]), in_a, turned_level(in_b, x[3]))
        return np.r_[2 * errors / EPIPOLAR_TOLERANCE, x[3] / AXIS_SIGMA, x[:3] @ x[:3] - 1]

    x = least_squares(residuals, np.append(direction, 0), loss="cauchy", max_nfev=8).x
    return _unit(x[:3]), float(x[3])


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
