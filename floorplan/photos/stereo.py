"""Tells a stereo pair, packed into one picture, by its two halves."""

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels
from floorplan.photos.grey import grey_of

ALIKE = 0.5  # correlation of two halves' detail: under 0.3 in a panorama, and over 0.7 in stereo
SIZE, MAX_DISPARITY = (256, 256), 4  # pixels


def stereo_axis(picture: Pixels) -> int | None:
    """0 if its halves repeat over and under, and 1 if side by side."""
    logs = np.log(grey_of(picture, SIZE) + np.float32(20))
    detail = np.tanh(10 * (logs - cv2.blur(logs, (9, 9))))
    return next((axis for axis in (0, 1) if _halves_repeat(detail, axis)), None)


def _halves_repeat(detail: Floats, axis: int) -> bool:
    # What runs right across or down the picture is in both halves of any.
    halves = np.split(detail - detail.mean(axis, keepdims=True), 2, axis)
    one, other = map(np.ascontiguousarray, halves)
    shifts = range(-MAX_DISPARITY, MAX_DISPARITY + 1)
    alike = max(np.vdot(one, np.roll(other, shift, 1)) for shift in shifts)
    return bool(alike > ALIKE * np.linalg.norm(one) * np.linalg.norm(other))
