"""Two level panoramas' relative pose from their keypoints, up to the distance between them.

Their walls leave four headings. Under each, two matches fix the line between the cameras.
"""

import math
from heapq import nlargest
from itertools import chain

import numpy as np

from floorplan.core.geometry import Bools, Floats, Ints, turned_level
from floorplan.core.observations import Sightline
from floorplan.frontend.blobs import root_sift
from floorplan.frontend.keypoints import Keypoints, WallView
from floorplan.photos.levelling import UP

MAX_RATIO, MAX_DISTANCE = 0.9, 0.45  # of descriptors: the nearest to the next, and the nearest
SCREENED = 150  # of each view's dark and bright keypoints, whose matches rank the headings
RIVAL = 0.5  # of the best heading's matches, with which the second is tried too
SAMPLES, REFINEMENTS = 300, 8
EPIPOLAR_TOLERANCE = 0.008  # radians
AXIS_SIGMA = 0.01  # radians, of the heading that two pictures' walls give
SIZE_TOLERANCE = 0.2  # of a point's range, between its keypoints' sizes and its parallax
PATCH = 0.05  # radians; matches so near each other count as one
MIN_SUPPORT = 6  # in patches; chance often gives fewer


def find_sightline(a: Keypoints, b: Keypoints, thorough: bool = False) -> Sightline | None:
    """A `thorough` search tries every heading, since few matches do not show the likeliest."""
    found = (_under(a, b, k) for k in (range(4) if thorough else _likeliest(a, b)))
    best = max(filter(None, found), key=lambda line: line.support, default=None)
    return best if best and best.support >= MIN_SUPPORT else None


def _likeliest(a: Keypoints, b: Keypoints) -> list[int]:
    promises = [_promise(a, b, quarters) for quarters in range(4)]
    best = nlargest(2, range(4), promises.__getitem__)
    return [k for k in best if promises[k] >= RIVAL * max(promises)]


def _promise(a: Keypoints, b: Keypoints, quarters: int) -> int:
    facing = zip(chain(*a.views), chain(*b.facing(quarters)), strict=True)
    return sum(_matched(*(view.strongest(SCREENED) for view in pair)).shape[1] for pair in facing)


def _under(a: Keypoints, b: Keypoints, quarters: int) -> Sightline | None:
    """If each of a's views faces the same way as the one of b's that is `quarters` further on."""
    heading = a.axis - b.axis - quarters * math.pi / 2
    rays = [
        turned_level(_matched(*pair), a.axis + k * math.pi / 2)
        for k, views in enumerate(zip(a.views, b.facing(quarters), strict=True))
        for pair in zip(*views, strict=True)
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
    cosines = root_sift(a.descriptors) @ root_sift(b.descriptors).T
    nearest: Ints = cosines.argmax(1)
    best = cosines[np.arange(len(nearest)), nearest]
    [kept] = np.nonzero(2 - 2 * best < MAX_DISTANCE**2)
    kept = kept[best[kept] == cosines.max(0)[nearest[kept]]]
    cosines[kept, nearest[kept]] = -1
    kept = kept[1 - best[kept] < MAX_RATIO**2 * (1 - cosines[kept].max(1))]
    farther = a.sizes[kept] / b.sizes[nearest[kept]]
    return np.stack([a.rays[kept], b.rays[nearest[kept]] * farther[:, None]])


def _sampson_gains(directions: Floats, a: Floats, b: Floats) -> Floats:
    """[directions, matches]: they turn the epipolar products of unit rays into radians."""
    return 1 / np.sqrt((2 - (directions @ a.T) ** 2 - (directions @ b.T) ** 2).clip(1e-6))


def _inliers(directions: Floats, in_a: Floats, in_b: Floats, tolerance: float) -> Bools:
    """[directions, matches]. Their sizes must also put b ahead along the direction."""
    steps = in_a - in_b
    aside = (steps**2).sum(1) - (directions @ steps.T).clip(0) ** 2
    is_sized = (aside < SIZE_TOLERANCE**2 * (in_a**2).sum(1)) & directions.any(1, keepdims=True)
    a, b = _unit(in_a), _unit(in_b)
    errors = directions @ np.cross(a, b).T * _sampson_gains(directions, a, b)
    return is_sized & (abs(errors) < tolerance)


def _refined(direction: Floats, in_a: Floats, in_b: Floats) -> tuple[Floats, float]:
    """The direction, and the turn to add to the heading: Gauss-Newton under a Cauchy loss."""
    a, b, turn = _unit(in_a), _unit(in_b), 0.0
    planes, by_turn = np.cross(a, b), np.cross(a, np.cross(b, UP))  # the turn is small
    for _ in range(REFINEMENTS):
        gains = _sampson_gains(direction, a, b) * 2 / EPIPOLAR_TOLERANCE
        turned = planes + turn * by_turn
        products, across = turned @ direction, np.linalg.svd(direction[None])[2][1:]
        errors = np.append(products * gains, turn / AXIS_SIGMA)
        slopes = np.zeros((3, len(errors)))
        slopes[:2, :-1] = across @ turned.T * gains
        slopes[2] = np.append(by_turn @ direction * gains, 1 / AXIS_SIGMA)
        weighted = slopes / (1 + errors**2)
        step = np.linalg.lstsq(weighted @ slopes.T, weighted @ errors)[0]
        direction, turn = _unit(direction - step[:2] @ across), turn - float(step[2])
    return direction, turn


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
