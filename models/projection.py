"""The networks' input: a panorama with its poles squeezed.

Rows are dense near the horizon, where far floor lines crowd, and reach 82 degrees from it, so that
a wall 20 cm away still shows its foot.
"""

import math
from typing import TypeVar

import cv2
import numpy as np
from torch import Tensor

from floorplan.geometry import Floats, Pixels

ROWS, COLUMNS = 384, 1024
# Rows of the equirectangular picture that is resampled: about as dense as the input's densest.
SOURCE_ROWS = 640

Rows = TypeVar("Rows", Tensor, Floats)


def dip(row: Rows) -> Rows:
    """Radians below the horizon of a row, which runs from -1 at the top to 1 at the bottom."""
    return (62 * row + 20 * row**3) * (math.pi / 180)


def network_input(panorama: Pixels) -> Pixels:
    """An equirectangular picture [h, w, 3] to [ROWS, COLUMNS, 3]."""
    source = cv2.resize(panorama, (COLUMNS, SOURCE_ROWS), interpolation=cv2.INTER_AREA)
    rows = (dip((np.arange(ROWS) + 0.5) / ROWS * 2 - 1) / math.pi + 0.5) * SOURCE_ROWS - 0.5
    x, y = np.meshgrid(np.arange(COLUMNS, dtype=np.float32), rows.astype(np.float32))
    return np.asarray(cv2.remap(source, x, y, cv2.INTER_LINEAR), np.uint8)
