"""Brings a dark or burnt-out picture to the brightness that the networks know."""

import math

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels

USUAL = (0.3, 0.82)  # medians that are left alone
IDEAL = 0.52
MAX_GAIN = 6.0  # beyond it lies only noise


def well_exposed(pixels: Pixels) -> Pixels:
    median, highlights = np.quantile(_sample(pixels), [0.5, 0.98]).clip(0.01, 0.99)
    if USUAL[0] <= median <= USUAL[1]:
        return pixels
    gain = float(np.clip(min(0.95 / highlights, IDEAL / median), 1, MAX_GAIN))
    wanted = np.clip(gain * median, USUAL[0] + 0.1, USUAL[1] - 0.1)
    power = np.clip(math.log(wanted) / math.log(gain * median), 0.4, 3)
    curve = 255 * np.minimum(gain * np.linspace(0, 1, 256), 1) ** power
    return np.asarray(cv2.LUT(pixels, curve.round().astype(np.uint8)), np.uint8)


def misexposure(pixels: Pixels) -> float:
    """How far it is from mid-grey, on the whole. It picks the best of a bracket."""
    return float(np.mean((_sample(pixels) - IDEAL) ** 2))


def _sample(pixels: Pixels) -> Floats:
    """In 0..1, away from the poles, which may be patched."""
    red, green, blue = pixels[len(pixels) // 5 : -len(pixels) // 5 : 8, ::8].T
    return (red.astype(float) + green + blue) / 3 / 255
