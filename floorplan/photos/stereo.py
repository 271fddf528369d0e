"""Tells a stereo pair, packed into one picture, by its two halves."""

import cv2
import numpy as np

from floorplan.core.geometry import Pixels

ALIKE = 0.5  # correlation of two halves' detail: under 0.3 in a panorama, and over 0.7 in stereo
SIZE, MAX_DISPARITY = (256, 256), 4  # pixels


def halves_repeat(pixels: Pixels, axis: int) -> bool:
    """Over and under for axis 0, and side by side for 1."""
    grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), SIZE, None, 0, 0, cv2.INTER_AREA)
    logs = np.log(grey + np.float32(20))
    detail = np.tanh(10 * (logs - cv2.blur(logs, (9, 9))))
    # What runs right across or down the picture is in both halves of any.
    one, other = np.split(detail - detail.mean(axis, keepdims=True), 2, axis)
    shifts = range(-MAX_DISPARITY, MAX_DISPARITY + 1)
    alike = max(np.vdot(one, np.roll(other, shift, 1)) for shift in shifts)
    return bool(alike > ALIKE * np.linalg.norm(one) * np.linalg.norm(other))
