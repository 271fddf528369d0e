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
from scipy.spatial.transform import Rotation

from floorplan.core.geometry import Floats, Pixels
from floorplan.photos.levelling import edge_planes

SHORTEST = 0.02  # of a segment; a shorter one has no reliable direction
MAX_DIP = 1.1  # nearer the poles lie tripods and logos
HORIZONS = np.radians(np.arange(-36, 37, 1.5))  # that are tried
BINS, BLUR = 90, 1.5  # of a quarter turn, for the lines' directions; the blur is in bins
TOLERANCES = np.radians([2, 2, 1.4, 1.4, 0.7, 0.7, 0.7, 0.7, 0.7, 0.7])  # of the loss, by step
NUDGE = 1e-6  # of the finite differences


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
        grey = cv2.resize(
            cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), size, None, 0, 0, cv2.INTER_AREA
        )
        found = cv2.createLineSegmentDetector().detect(grey)[0]
        ends = np.empty((0, 2, 2)) if found is None else np.reshape(found, (-1, 2, 2))
        ends = (ends + 0.5 - np.divide(size, 2)) * (math.tau / width)
        (x, y), (across, down) = ends.mean(1).T, (ends[:, 1] - ends[:, 0]).T
        kept = np.hypot(across, down) > SHORTEST
        kept &= (abs(down) > 0.01 * abs(across)) | (abs(across) < 1.5)  # not the edge of padding
        return cls(x[kept], y[kept], np.arctan2(across, -down)[kept], np.hypot(across, down)[kept])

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
        """Of a sphere."""
        return float(self._fitted(horizon)[0])

    def wall_bearing(self) -> float:
        """Of a level sphere's walls, up to quarter turns."""
        return float(-self._fitted(0.0)[1])

    def _fitted(self, horizon: float) -> Floats:
        """[4]: the horizon, together with the turn to the walls and the camera's two tilts."""
        near = abs(self.rows - horizon) < MAX_DIP
        bearings, rows, normals = self.bearings[near], self.rows[near], self.normals[near]

        def residuals(x: Floats) -> Floats:
            """Each line's angle to the nearest of three vanishing points."""
            rays, planes = edge_planes(bearings, rows - x[0], normals)
            axes = Rotation.from_euler("zxy", x[1:]).as_matrix()
            angles = (planes @ axes) / np.sqrt(1.02 - (rays @ axes) ** 2)
            return angles[np.arange(len(angles)), abs(angles).argmin(1)]

        walls = (self._votes(horizon).argmax() + 0.5) / BINS * math.pi / 2
        x = np.array([horizon, -walls, 0, 0])
        for tolerance in TOLERANCES:
            errors = residuals(x)
            slopes = np.array([residuals(x + step) - errors for step in NUDGE * np.eye(4)]) / NUDGE
            weights = self.lengths[near] / (1 + (errors / tolerance) ** 2) ** 2
            weighted = slopes * weights * (abs(slopes).max(0) < 20)  # else it changed its point
            x -= np.linalg.lstsq(weighted @ slopes.T, weighted @ errors)[0]
        return x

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
