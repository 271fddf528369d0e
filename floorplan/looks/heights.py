"""An opening's sill and top, from a picture of its wall: the rows in which it differs from that."""

import numpy as np
from scipy import ndimage

from floorplan.core.geometry import Floats, Pixels

SILLS, WINDOW_TOPS, DOOR_TOPS = (0.15, 1.75), (1.5, 2.75), (1.8, 2.65)  # metres
MIN_HEIGHT = 0.5  # of a window; a lower one is a sash
BAND = 0.2  # metres above and below an edge that are compared
MIN_EDGE = 0.06  # of log colour; with less, nothing is measured
INSIDE, OUTSIDE = 0.8, 0.14  # the share of its width that is surely it; metres to clear its frame


def edges(wall: Pixels, across: Floats, heights: Floats, width: float) -> Floats:
    """[3]: a window's sill and top, and a door's top. NaN where it shows no clear edge.

    `across` [columns] runs from the opening's middle, and `heights` [rows] from the top down.
    """
    logs = np.log(wall + np.float32(20))
    beside = np.median(logs[:, abs(across) > width / 2 + OUTSIDE], 1, keepdims=True)
    inner = logs[:, abs(across) < INSIDE * width / 2]
    differs = abs(inner - beside).mean((1, 2))
    rows = round(BAND / (heights[0] - heights[1]))
    means = ndimage.uniform_filter1d(differs, rows)
    below, above = (ndimage.shift(means, way * rows // 2, mode="nearest") for way in (-1, 1))
    # An edge runs right across, which a curtain's or a plant's does not.
    sharp = np.median(abs(ndimage.gaussian_filter1d(inner, 1, axis=0, order=1)).sum(2), 1)

    def edge(step: Floats, least: float, most: float) -> float:
        allowed = (heights > least) & (heights < most) & (step > MIN_EDGE)
        return float(heights[(step * sharp * allowed).argmax()]) if allowed.any() else np.nan

    top = edge(below - above, *WINDOW_TOPS)
    sill = edge(above - below, SILLS[0], np.fmin(SILLS[1], top - MIN_HEIGHT))
    return np.array([sill, top, edge(below - above, *DOOR_TOPS)])
