"""Finds the horizon of a full circle, and its kind of projection, from its horizontal lines.

Under the right projection, the lines of a room vanish in two directions a quarter turn apart.
Angles are radians, and a row is measured in them too: downwards from the middle, by square pixels.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from scipy import ndimage

from floorplan.core.geometry import Floats, Pixels, bearing_of, turned_level
from floorplan.photos.edges import Edges, edge_planes
from floorplan.photos.grey import grey_of

SHORTEST = 0.02  # of a segment; a shorter one has no reliable direction
MAX_DIP = 1.1  # nearer the poles lie tripods and logos
HORIZONS = np.radians(np.arange(-36, 37, 1.5))  # that are tried
BINS, BLUR = 90, 1.5  # of a quarter turn, for the lines' directions; the blur is in bins
TOLERANCES = np.radians([2, 2, 1.4, 1.4, 0.7, 0.7, 0.7, 0.7, 0.7, 0.7])  # of the loss, by step
NUDGE = 1e-6  # of the finite difference


@dataclass(frozen=True, eq=False)
class Lines:
    """A picture's straight segments, each [n]."""

    bearings: Floats
    rows: Floats
    normals: Floats  # the angle of each one's normal in the picture, from the right downwards
    lengths: Floats

    @classmethod
    def of(cls, pixels: Pixels, width: int) -> Self:
        """Found at this `width`, and then true to about 500 / `width` degrees in the horizon."""
        size = width, round(width * len(pixels) / pixels.shape[1])
        found = cv2.createLineSegmentDetector().detect(grey_of(pixels, size))[0]
        ends = np.empty((0, 2, 2)) if found is None else np.reshape(found, (-1, 2, 2))
        ends = (ends + 0.5 - np.divide(size, 2)) * (math.tau / width)
        (x, y), (across, down) = ends.mean(1).T, (ends[:, 1] - ends[:, 0]).T
        kept = np.hypot(across, down) > SHORTEST
        kept &= (abs(down) > 0.01 * abs(across)) | (abs(across) < 1.5)  # not the edge of padding
        return cls(x[kept], y[kept], np.arctan2(across, -down)[kept], np.hypot(across, down)[kept])

    @classmethod
    def along(cls, edges: Edges, most: int) -> Self:
        """An even sample of a sphere's edges, each taken for a short segment."""
        every = 1 + len(edges.weights) // most
        parts = edges.bearings, edges.dips, edges.normals, edges.weights
        return cls(*(part[::every] for part in parts))

    @cached_property
    def _slanted(self) -> Floats:
        """Their weights. Upright lines are upright in any projection, and have none."""
        return self.lengths * (abs(np.sin(self.normals)) > 0.35)

    def agreement(self, horizon: float, stretch: float = 1.0, cylinder: bool = False) -> float:
        """How many times more lines run in the commonest directions than chance would have."""
        votes = self._votes(horizon, stretch, cylinder)
        return float(BINS * (votes.max() - votes.mean()) / (self._slanted.sum() + 1))

    def best_horizon(self, cylinder: bool = False) -> tuple[float, float]:
        """Roughly, with its agreement."""
        scores = [self.agreement(horizon, cylinder=cylinder) for horizon in HORIZONS]
        return float(HORIZONS[np.argmax(scores)]), max(scores)

    def refined(self, horizon: float) -> float:
        """Of a sphere. It is fitted together with the turn to the walls and the camera's tilts."""
        near, axes = self._near(horizon), self._rough_axes(horizon)
        for tolerance in TOLERANCES:
            (rays, planes), (_, nudged) = near._planes(horizon), near._planes(horizon + NUDGE)
            slopes = (nudged - planes) / NUDGE
            axes, [step] = near._aligned(axes, rays, planes, tolerance, slopes)
            horizon += float(step)
        return horizon

    def wall_bearing(self) -> float:
        """Of a level sphere's walls, up to quarter turns."""
        near, axes = self._near(0), self._rough_axes(0)
        rays, planes = near._planes(0)
        for tolerance in TOLERANCES[::2]:
            axes, _ = near._aligned(axes, rays, planes, tolerance)
        return float(bearing_of(axes[1, :2]))

    def _near(self, horizon: float) -> Lines:
        kept = abs(self.rows - horizon) < MAX_DIP
        return Lines(self.bearings[kept], self.rows[kept], self.normals[kept], self.lengths[kept])

    def _planes(self, horizon: float) -> tuple[Floats, Floats]:
        return edge_planes(self.bearings, self.rows - horizon, self.normals)

    def _rough_axes(self, horizon: float) -> Floats:
        """[3, 3]: a room's vanishing points, to the right, ahead and up."""
        walls = (self._votes(horizon).argmax() + 0.5) / BINS * math.pi / 2
        return turned_level(np.eye(3), walls)

    def _aligned(
        self, axes: Floats, rays: Floats, planes: Floats, tolerance: float, *slopes: Floats
    ) -> tuple[Floats, Floats]:
        """A robust Gauss-Newton step on each line's angle to the nearest of the `axes`.

        It gives the new axes, and a step for each further unknown, by whose `slopes` [n, 3] the
        planes change.
        """
        gains = 1 / np.sqrt(1.02 - (rays @ axes.T) ** 2)
        angles = planes @ axes.T * gains
        nearest = np.arange(len(angles)), abs(angles).argmin(1)
        errors, aims = angles[nearest], axes[nearest[1]] * gains[nearest][:, None]
        jacobian = np.column_stack([np.cross(aims, planes), *(np.vecdot(aims, s) for s in slopes)])
        weighted = jacobian.T * (self.lengths / (1 + (errors / tolerance) ** 2) ** 2)
        step = -np.linalg.lstsq(weighted @ jacobian, weighted @ errors)[0]
        return axes @ cv2.Rodrigues(step[:3])[0].T, step[3:]

    def _votes(self, horizon: float, stretch: float = 1.0, cylinder: bool = False) -> Floats:
        """[BINS]: for the bearing at which each line would meet the horizon."""
        dips = (self.rows - horizon) * stretch
        drop = dips if cylinder else np.sin(2 * dips) / 2
        ends = self.bearings + np.arctan2(
            -stretch * np.cos(self.normals), drop * np.sin(self.normals)
        )
        bins = np.floor(ends / (math.pi / 2) * BINS).astype(int) % BINS
        votes = np.bincount(bins, self._slanted * (cylinder | (abs(dips) < MAX_DIP)), BINS)
        return ndimage.gaussian_filter1d(votes, BLUR, mode="wrap")
