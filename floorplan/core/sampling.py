"""What an equirectangular picture of any size shows in given directions."""

import math

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Ints, Pixels, direction

GRID_STEP = 8  # pixels between the rays that a rotation is worked out for
POLAR = 3 * GRID_STEP  # pixels: so near to a pole of the old picture, every ray is


def sample(
    picture: Pixels, bearings: Floats, dips: Floats, interpolation: int = cv2.INTER_LINEAR
) -> Pixels:
    """`bearings` and `dips` below the horizon are radians, and broadcast to [rows, columns]."""
    return _remapped(picture, *_places(picture, bearings, dips), interpolation)


def sample_rays(
    picture: Pixels, x: Floats, y: Floats, z: Floats, interpolation: int = cv2.INTER_LINEAR
) -> Pixels:
    """Along rays in the camera's frame, whose components are each [rows, columns]."""
    return sample(picture, *angles_of(x, y, z), interpolation)


def angles_of(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats]:
    """The bearings and dips of rays."""
    level, from_edge = cv2.cartToPolar(-y, -x)
    return from_edge - math.pi, cv2.phase(z, level) - math.pi / 2


def sample_rotated(picture: Pixels, old_from_new: Floats, interpolation: int) -> Pixels:
    """The whole sphere, after a rotation [3, 3].

    Away from the poles, pixels move so smoothly that their places are interpolated from a grid.
    """
    rows, columns = picture.shape[:2]

    def places(down: Floats | Ints, across: Floats | Ints) -> tuple[Floats, Floats]:
        """Where these rows and columns lie in the old picture, without a jump at its seam."""
        bearings = ((across + 0.5) / columns - 0.5).astype(np.float32) * math.tau
        dips = ((down[:, None] + 0.5) / rows - 0.5).astype(np.float32) * math.pi
        level = direction(bearings) @ old_from_new[:, :2].T
        parts = zip(level.T.astype(np.float32), old_from_new[:, 2].tolist(), strict=True)
        rays = (np.cos(dips) * part - np.sin(dips) * up for part, up in parts)
        old, dips = angles_of(*rays)
        old -= math.tau * np.rint((old - bearings) / math.tau)
        return _places(picture, old, dips)

    def band(start: int, stop: int) -> Pixels:
        return _remapped(
            picture, *places(np.arange(start, stop), np.arange(columns)), interpolation
        )

    tilt = math.acos(np.clip(old_from_new[2, 2], -1, 1))
    cap = math.ceil(tilt / math.pi * rows) + POLAR
    if 2 * cap >= rows or old_from_new[0, 0] < 0:  # or a turn that may jump the seam
        return band(0, rows)
    inner = rows - 2 * cap
    within = np.s_[GRID_STEP : GRID_STEP + inner, GRID_STEP : GRID_STEP + columns]
    down, across = (
        (np.arange(-1, count // GRID_STEP + 2) + 0.5) * GRID_STEP - 0.5
        for count in (inner, columns)
    )
    x, y = (
        np.asarray(cv2.resize(part, None, None, GRID_STEP, GRID_STEP), np.float32)[within]
        for part in places(cap + down, across)
    )
    middle = _remapped(picture, x, y, interpolation)
    return np.concatenate([band(0, cap), middle, band(rows - cap, rows)])


def _places(picture: Pixels, bearings: Floats, dips: Floats) -> tuple[Floats, Floats]:
    """In pixels, across and down."""
    rows, columns = picture.shape[:2]
    x = bearings * (columns / math.tau) + (columns - 1) / 2
    y = (dips * (rows / math.pi) + (rows - 1) / 2).clip(0, rows - 1)
    x, y = (np.ascontiguousarray(each, np.float32) for each in np.broadcast_arrays(x, y))
    return x, y


def _remapped(picture: Pixels, x: Floats, y: Floats, interpolation: int) -> Pixels:
    return np.asarray(cv2.remap(picture, x, y, interpolation, None, cv2.BORDER_WRAP), np.uint8)
