"""A level panorama's keypoints, on four flat views that face its walls.

Between two such views of one wall only the size changes, which SIFT bears far better than a slant.
"""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels
from floorplan.core.sampling import angles_of, sample
from floorplan.frontend.blobs import find_blobs
from floorplan.photos.edges import Edges
from floorplan.photos.horizon import Lines

FOCAL = 170  # pixels
REACH = np.array([1.15, 1.5])  # of a view to each side and up and down, in focal lengths
MAX_KEYPOINTS = 1200  # in each view
MAX_EDGES = 6000  # that give the walls' bearing


@dataclass(frozen=True, eq=False)
class WallView:
    """The dark keypoints of a view, or the bright ones: neither match the others."""

    rays: Floats  # [n, 3]: x to the right, y = 1 ahead, z up
    sizes: Floats  # [n]
    descriptors: Pixels  # [n, 128]

    def strongest(self, count: int) -> WallView:
        return WallView(self.rays[:count], self.sizes[:count], self.descriptors[:count])


@dataclass(frozen=True, eq=False)
class Keypoints:
    axis: float  # radians: the first view's bearing in the picture. The rest follow clockwise
    views: list[tuple[WallView, ...]]  # the dark and the bright

    def facing(self, quarters: int) -> list[tuple[WallView, ...]]:
        """The views, from the one that is so many quarter turns on."""
        return self.views[quarters:] + self.views[:quarters]


def find_keypoints(jpeg: bytes) -> Keypoints:
    sharp = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)
    axis = Lines.along(Edges.of(sharp), MAX_EDGES).wall_bearing()
    grey = np.asarray(cv2.GaussianBlur(sharp, (0, 0), 0.6), np.uint8)
    return Keypoints(axis, [_view(grey, axis + k * math.pi / 2) for k in range(4)])


def _view(grey: Pixels, bearing: float) -> tuple[WallView, ...]:
    bearings, dips = _grid()
    flat = sample(grey, bearings + math.remainder(bearing, math.tau), dips)
    blobs = find_blobs(flat, MAX_KEYPOINTS)
    x, y = (blobs.places / FOCAL - REACH).T
    rays = np.column_stack([x, np.ones_like(x), -y])
    kinds = blobs.is_dark, ~blobs.is_dark
    return tuple(WallView(rays[own], blobs.sizes[own], blobs.descriptors[own]) for own in kinds)


@cache
def _grid() -> tuple[Floats, Floats]:
    """The bearings [columns] and dips [rows, columns] of a view straight ahead."""
    right, down = np.meshgrid(*(np.arange(-r, r, 1 / FOCAL).astype(np.float32) for r in REACH))
    bearings, dips = angles_of(right, np.ones_like(right), -down)
    return bearings[0], dips
