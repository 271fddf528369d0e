"""What an equirectangular picture of any size shows in given directions."""

import math

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels


def sample(
    picture: Pixels, bearings: Floats, dips: Floats, interpolation: int = cv2.INTER_LINEAR
) -> Pixels:
    """`bearings` and `dips` below the horizon are radians, and broadcast to [rows, columns]."""
    rows, columns = picture.shape[:2]
    x = bearings * (columns / math.tau) + (columns - 1) / 2
    y = (dips * (rows / math.pi) + (rows - 1) / 2).clip(0, rows - 1)
    x, y = (np.ascontiguousarray(each, np.float32) for each in np.broadcast_arrays(x, y))
    return np.asarray(cv2.remap(picture, x, y, interpolation, None, cv2.BORDER_WRAP), np.uint8)


def sample_rays(
    picture: Pixels, x: Floats, y: Floats, z: Floats, interpolation: int = cv2.INTER_LINEAR
) -> Pixels:
    """Along rays in the camera's frame, whose components are each [rows, columns]."""
    level, from_edge = cv2.cartToPolar(-y, -x)
    return sample(picture, from_edge - math.pi, cv2.phase(z, level) - math.pi / 2, interpolation)
