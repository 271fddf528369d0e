"""A sphere's straight edges, patch by patch, from the structure tensor.

They are less exact than line segments, but many, and take a tenth of the time to find.
"""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels
from floorplan.photos.grey import grey_of

SIZE, PATCH = (1024, 512), 4  # pixels: of the picture that they are found in, and between patches
MAX_DIP = math.radians(62)  # nearer the poles lie tripods and logos
MIN_ENERGY, FAINT = 0.05, 0.1  # of an edge: in grey levels a pixel squared, and against the mean
MIN_STRAIGHTNESS = 0.9


@dataclass(frozen=True, eq=False)
class Edges:
    """Each [n], in radians."""

    bearings: Floats
    dips: Floats
    normals: Floats  # the angle of each one's normal in the picture, from the right downwards
    weights: Floats

    @classmethod
    def of(cls, picture: Pixels) -> Self:
        margin = int(SIZE[1] * (0.5 - MAX_DIP / math.pi)) // PATCH * PATCH
        band = grey_of(picture, SIZE)[margin:-margin].astype(np.float32)
        smooth = cv2.GaussianBlur(band, (5, 5), 0.9)
        dx, dy = (cv2.Scharr(smooth, cv2.CV_32F, k, 1 - k, scale=1 / 32) for k in (1, 0))
        xx, xy, yy = (cv2.pyrDown(cv2.pyrDown(a * b)) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
        energy, cos, sin = xx + yy, xx - yy, 2 * xy
        is_straight = cos * cos + sin * sin > (MIN_STRAIGHTNESS * energy) ** 2
        rows, columns = at = np.nonzero(is_straight & (energy > MIN_ENERGY + FAINT * energy.mean()))
        return cls(
            math.tau * ((PATCH * columns + 0.5) / SIZE[0] - 0.5),
            math.pi * ((PATCH * rows + margin + 0.5) / SIZE[1] - 0.5),
            np.arctan2(sin[at], cos[at]) / 2,
            energy[at] ** 0.25,
        )


def edge_planes(bearings: Floats, dips: Floats, angles: Floats) -> tuple[Floats, Floats]:
    """Each edge's ray [n, 3], and its great circle's normal, from its normal's `angles`."""
    x, y, sin, cos = np.sin(bearings), np.cos(bearings), np.sin(dips), np.cos(dips)
    across, down = np.cos(angles) / cos, np.sin(angles)
    normals = np.array([y * across - x * sin * down, -x * across - y * sin * down, -cos * down])
    return np.array([x * cos, y * cos, -sin]).T, (normals / np.hypot(across, down)).T
