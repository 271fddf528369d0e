"""Levels a panorama by its own vertical lines.

An edge lies on a great circle, whose normal is the way that the picture's brightness changes. The
circles of all vertical lines pass through the zenith, so that is square to most of the normals.
"""

import math
from functools import cache

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels, column_bearings
from floorplan.core.sampling import sample_rays

SIZE = (1024, 512)  # at which edges are found
MAX_TILT, GRID_STEP = math.radians(20), math.radians(1.5)
# A tilt under the first is the estimate's own error, and stays. From the second on, all of it goes.
TILTS = math.radians(0.4), math.radians(0.8)
SETTLED, PASSES = math.radians(0.25), 3  # edges are read best when they are nearly upright
MAX_DIP = math.radians(62)  # nearer the poles lie tripods and logos
MIN_EDGES, SEARCHED_EDGES = 150, 1000
MIN_ENERGY, FAINT = 0.05, 0.1  # of an edge: in grey levels a pixel squared, and against the mean
MIN_STRAIGHTNESS = 0.9
TOLERANCES = np.radians([2.5, 2, 1.5, 1, 1, 1])  # within which an edge is vertical, step by step
HINT_BONUS = 1.1  # tags can be wrong, so they decide only between zeniths that fit about as well
UP = np.array([0.0, 0.0, 1.0])


def levelled(pixels: Pixels, hint: Floats | None = None) -> Pixels:
    """The same array, if it is level or shows too few lines to tell."""
    up = zenith(pixels, hint)
    share = float(np.interp(tilt_of(up), TILTS, [0, 1]))
    return rotated(pixels, upright(UP + share * (up - UP))) if share else pixels


def zenith(pixels: Pixels, hint: Floats | None = None) -> Floats:
    """[3]: with x to the right, y along the centre column and z up the picture."""
    small = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), SIZE, interpolation=cv2.INTER_AREA)
    grey = np.asarray(small, np.uint8)
    normals, weights = _edges(grey)
    if len(weights) < MIN_EDGES:
        return UP
    up = step = _refined(normals, weights, _search(normals, weights, hint))
    for _ in range(PASSES):
        if tilt_of(step) < SETTLED:
            break
        step = _refined(*_edges(rotated(grey, upright(up))), UP)
        up = upright(up) @ step
    return up


def upright(up: Floats) -> Floats:
    """The least rotation [3, 3] that takes directions of the level picture to this one's."""
    # The small term gives an axis to a picture that is exactly level, or exactly inverted.
    axis = np.cross(UP, up) + np.array([0, 1e-9, 0])
    return np.asarray(cv2.Rodrigues(axis / np.linalg.norm(axis) * tilt_of(up))[0], np.float64)


def rotated(picture: Pixels, old_from_new: Floats) -> Pixels:
    rows, columns = picture.shape[:2]
    x, y, z = np.asarray(cv2.split(cv2.transform(_rays(columns, rows), old_from_new)), np.float32)
    return sample_rays(picture, x, y, z, cv2.INTER_CUBIC)


def tilt_of(up: Floats) -> float:
    return math.atan2(math.hypot(up[0], up[1]), up[2])


def _rays(columns: int, rows: int) -> Floats:
    """[rows, columns, 3]."""
    bearings = column_bearings(columns).astype(np.float32)
    dips = (column_bearings(rows) / 2).astype(np.float32)[:, None]
    parts = (
        np.sin(bearings) * np.cos(dips),
        np.cos(bearings) * np.cos(dips),
        0 * bearings - np.sin(dips),
    )
    return np.asarray(cv2.merge(parts), np.float32)


def _edges(grey: Pixels) -> tuple[Floats, Floats]:
    """The normals [n, 3] of straight edges that may be vertical, and their weights [n]."""
    margin = int(len(grey) * (0.5 - MAX_DIP / math.pi)) // 4 * 4
    band = cv2.GaussianBlur(grey[margin:-margin].astype(np.float32), (5, 5), 0.9)
    dx, dy = (cv2.Scharr(band, cv2.CV_32F, k, 1 - k, scale=1 / 32) for k in (1, 0))
    xx, xy, yy = (cv2.pyrDown(cv2.pyrDown(part)) for part in (dx * dx, dx * dy, dy * dy))
    energy = xx + yy
    straight = np.hypot(xx - yy, 2 * xy) > MIN_STRAIGHTNESS * energy
    rows, columns = np.nonzero(
        straight & (xx > 0.5 * yy) & (energy > MIN_ENERGY + FAINT * energy.mean())
    )
    angles = np.arctan2(2 * xy[rows, columns], (xx - yy)[rows, columns]) / 2
    bearings = math.tau * ((4 * columns + 0.5) / SIZE[0] - 0.5)
    dips = math.pi * ((4 * rows + margin + 0.5) / SIZE[1] - 0.5)
    return edge_planes(bearings, dips, angles)[1], energy[rows, columns] ** 0.25


def edge_planes(bearings: Floats, dips: Floats, angles: Floats) -> tuple[Floats, Floats]:
    """Each edge's ray [n, 3], and its great circle's normal, from its normal's `angles`."""
    ahead = np.stack([np.sin(bearings), np.cos(bearings), 0 * bearings], 1)
    right = np.stack([np.cos(bearings), -np.sin(bearings), 0 * bearings], 1)
    sin, cos = np.sin(dips)[:, None], np.cos(dips)[:, None]
    normals = (
        right * np.cos(angles)[:, None] / cos - (ahead * sin + UP * cos) * np.sin(angles)[:, None]
    )
    return ahead * cos - UP * sin, normals / np.linalg.norm(normals, axis=1, keepdims=True)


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
