"""Which way a panorama faces, and which way up it may be. Directions are as in `levelling`."""

import math

import cv2
import numpy as np

from floorplan.core.geometry import (
    Floats,
    Pixels,
    bearing_of,
    column_at,
    column_bearings,
    direction,
)
from floorplan.photos.edges import Edges, edge_planes
from floorplan.photos.grey import grey_of
from floorplan.photos.horizon import Lines
from floorplan.photos.levelling import UP

TOLERANCE = math.radians(2.5)  # within which a line points at a vanishing point
MAX_EDGES = 600


def uprightness(thumbnail: Pixels) -> float:
    """Rooms are brighter and plainer above. Upright ones have about 2, and turned over -2."""
    grey = np.log(thumbnail + np.float32(20)).mean(2)
    cue = grey - np.log(abs(grey - cv2.blur(grey, (3, 3))) + 0.002)
    eighths = cue.reshape(8, -1).mean(1)
    return float(eighths[1:3].sum() - eighths[5:7].sum())


def darkest_column(pixels: Pixels) -> int:
    """The phase of its brightness round the circle. It turns with the picture, and little else."""
    grey = grey_of(pixels, (512, 128))
    brightness = np.hanning(len(grey)) ** 2 @ np.log(grey + np.float32(20))
    bearing = bearing_of(-brightness @ direction(column_bearings(len(brightness))))
    return int(column_at(bearing, pixels.shape[1]))


def room_axes(pixels: Pixels) -> Floats:
    """[3, 3]: three directions at right angles in which most lines run. One of them is vertical."""
    lines = Lines.along(Edges.of(pixels), MAX_EDGES)
    _, planes = edge_planes(lines.bearings, lines.rows, lines.normals)
    scaled, weights = (planes.T / TOLERANCE).astype(np.float32), lines.lengths.astype(np.float32)

    def best(*directions: Floats) -> int:
        offs = (each.astype(np.float32) @ scaled for each in directions)
        return int(np.sum([(1 / (1 + off**2)) ** 2 @ weights for off in offs], 0).argmax())

    bearings, rises = np.meshgrid(column_bearings(144), column_bearings(144)[72:108])
    level = direction(bearings.ravel()) * np.cos(rises.ravel())[:, None]
    half_sphere = np.c_[level, np.sin(rises.ravel())]
    first = half_sphere[best(half_sphere)]
    across = np.cross(first, UP) / np.linalg.norm(np.cross(first, UP))
    around = direction(np.radians(np.arange(90))) @ [across, np.cross(first, across)]
    second = around[best(around, np.cross(first, around))]
    return np.array([first, second, np.cross(first, second)])
