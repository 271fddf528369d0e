"""Levels a panorama by its own vertical lines.

An edge lies on a great circle, whose normal is the way that the picture's brightness changes. The
circles of all vertical lines pass through the zenith, so that is square to most of the normals.
"""

import math
from functools import cache

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels
from floorplan.core.sampling import sample_rotated
from floorplan.photos.edges import SIZE, Edges, edge_planes
from floorplan.photos.grey import grey_of

MAX_TILT, GRID_STEP = math.radians(20), math.radians(1.5)
# A tilt under the first is the estimate's own error, and stays. From the second on, all of it goes.
TILTS = math.radians(0.4), math.radians(0.8)
# Edges are read best when they are nearly upright, so they are read again after a larger step.
SETTLED, PASSES = math.radians(2.5), 3
MAX_LEAN = math.atan(2**0.5)  # in the picture, of an edge that may be vertical
MIN_EDGES, SEARCHED_EDGES = 150, 500
TOLERANCES = np.radians([2.5, 2, 1.5, 1, 1, 1])  # within which an edge is vertical, step by step
HINT_BONUS = 1.1  # tags can be wrong, so they decide only between zeniths that fit about as well
FINE = 1800  # pixels across, from which linear interpolation blurs too little to see
UP = np.array([0.0, 0.0, 1.0])


def levelled(pixels: Pixels, hint: Floats | None = None, edges: Edges | None = None) -> Pixels:
    """The same array, if it is level or shows too few lines to tell."""
    up = zenith(pixels, hint, edges)
    share = float(np.interp(tilt_of(up), TILTS, [0, 1]))
    return rotated(pixels, upright(UP + share * (up - UP))) if share else pixels


def zenith(pixels: Pixels, hint: Floats | None = None, edges: Edges | None = None) -> Floats:
    """[3]: with x to the right, y along the centre column and z up the picture."""
    normals, weights = _verticals(edges or Edges.of(pixels))
    if len(weights) < MIN_EDGES:
        return UP
    up = step = _refined(normals, weights, _search(normals, weights, hint))
    for _ in range(PASSES):
        if tilt_of(step) < SETTLED:
            break
        again = Edges.of(sample_rotated(grey_of(pixels, SIZE), upright(up), cv2.INTER_CUBIC))
        step = _refined(*_verticals(again), UP)
        up = upright(up) @ step
    return up


def upright(up: Floats) -> Floats:
    """The least rotation [3, 3] that takes directions of the level picture to this one's."""
    # The small term gives an axis to a picture that is exactly level, or exactly inverted.
    axis = np.cross(UP, up) + np.array([0, 1e-9, 0])
    return np.asarray(cv2.Rodrigues(axis / np.linalg.norm(axis) * tilt_of(up))[0], np.float64)


def rotated(picture: Pixels, old_from_new: Floats) -> Pixels:
    way = cv2.INTER_LINEAR if picture.shape[1] >= FINE else cv2.INTER_CUBIC
    return sample_rotated(picture, old_from_new, way)


def tilt_of(up: Floats) -> float:
    return math.atan2(math.hypot(up[0], up[1]), up[2])


def _verticals(edges: Edges) -> tuple[Floats, Floats]:
    """The normals [n, 3] of the edges that may be vertical, and their weights [n]."""
    kept = abs(edges.normals) < MAX_LEAN
    _, normals = edge_planes(edges.bearings[kept], edges.dips[kept], edges.normals[kept])
    return normals, edges.weights[kept]


def _search(normals: Floats, weights: Floats, hint: Floats | None) -> Floats:
    every = max(1, len(weights) // SEARCHED_EDGES)
    zeniths = _candidates()
    off = (zeniths @ normals[::every].T.astype(np.float32)) / np.float32(TOLERANCES[0])
    votes = (1 / (1 + off * off) ** 2) @ weights[::every]
    if hint is not None:
        votes *= np.where(zeniths @ hint > math.cos(2 * GRID_STEP), HINT_BONUS, 1)
    return zeniths[votes.argmax()].astype(float)


@cache
def _candidates() -> Floats:
    steps = GRID_STEP * np.arange(-(count := round(MAX_TILT / GRID_STEP)), count + 1)
    leans = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    leans = leans[np.hypot(*leans.T) < MAX_TILT]
    return np.c_[leans, np.sqrt(1 - (leans**2).sum(1))].astype(np.float32)


def _refined(normals: Floats, weights: Floats, up: Floats) -> Floats:
    for tolerance in TOLERANCES:
        votes = weights / (1 + (normals @ up / tolerance) ** 2) ** 2
        # Lines on one side of the camera leave one lean free, which the last term holds still.
        scatter = (normals.T * votes) @ normals + (0.01 * votes.sum() + 1e-9) * (
            np.eye(3) - np.outer(up, up)
        )
        up = np.linalg.eigh(scatter)[1][:, 0]
        up = up * np.sign(up[2])
    return up
