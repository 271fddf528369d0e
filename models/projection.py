"""The networks' input: a panorama whose rows look in chosen directions."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import cv2
import numpy as np

from floorplan.core.geometry import (
    Floats,
    Pixels,
    bearing_of,
    column_bearings,
    direction,
    length_of,
)
from floorplan.core.sampling import sample
from floorplan.models.networks.config import DINOV2, RESNET

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class Projection:
    """Rows run from -1 at the top to 1 at the bottom, and dip by a cubic of that, in degrees."""

    rows: int
    columns: int
    linear: float
    cubic: float
    source_rows: int  # of the picture that is resampled: about as dense as the densest rows

    def dip[Rows: (Tensor, Floats)](self, row: Rows) -> Rows:
        """Radians below the horizon."""
        return (self.linear * row + self.cubic * row**3) * (math.pi / 180)

    def row_of[Rows: (Tensor, Floats)](self, dip: Rows) -> Rows:
        """The inverse of `dip`, by Newton's method."""
        row = dip / math.radians(self.linear + self.cubic / 2)
        for _ in range(4):
            slope = (self.linear + 3 * self.cubic * row**2) * (math.pi / 180)
            row = row - (self.dip(row) - dip) / slope
        return row

    @property
    def dips(self) -> Floats:
        """[rows]."""
        return self.dip((np.arange(self.rows) + 0.5) / self.rows * 2 - 1)

    def resample(self, panorama: Pixels, change: Floats | None = None) -> Pixels:
        """An equirectangular picture [h, w, 3] to [rows, columns, 3].

        With a `change` [2, 2], the picture is of a room whose every point p has moved to
        `change @ p`, seen from above: turned, mirrored or stretched.
        """
        size = (self.columns, self.source_rows)
        source = np.asarray(cv2.resize(panorama, size, interpolation=cv2.INTER_AREA), np.uint8)
        bearings = column_bearings(self.columns)
        if change is None:
            return sample(source, bearings, self.dips[:, None])
        rays = direction(bearings) @ np.linalg.inv(change).T
        slopes = np.outer(np.tan(self.dips), 1 / length_of(rays)).astype(np.float32)
        return sample(source, bearing_of(rays), np.arctan(slopes))

    def sample(self, picture: Pixels, bearings: Floats, dips: Floats) -> Pixels:
        """What a picture in this projection shows at `bearings` and `dips`."""
        return sample(picture, bearings, self.row_of(dips) * (math.pi / 2))


# Dense near the horizon, where far floor lines crowd, and reaching 82 degrees from it, so that a
# wall 20 cm away still shows its foot.
SQUEEZED = Projection(384, 1024, linear=62, cubic=20, source_rows=640)
EQUIRECTANGULAR = Projection(512, 1024, linear=90, cubic=0, source_rows=512)
PROJECTIONS = {DINOV2: SQUEEZED, RESNET: EQUIRECTANGULAR}  # by backbone
GRID = (24, 64)  # the encoder's patches, down and across
# Where each row of patches below the horizon meets the floor, from far to near.
RING_RANGES = 1 / np.tan(SQUEEZED.dips.reshape(GRID[0], -1).mean(1)[GRID[0] // 2 :])
