"""Tells a stitched sphere from other pictures that happen to be 2:1."""

from functools import cache

import cv2
import numpy as np

from floorplan.core.geometry import Bools, Floats, Pixels
from floorplan.photos.grey import grey_of
from floorplan.photos.reading import NOT_FULL, NOT_STITCHED

TWO_CIRCLES = f"two fisheye circles, {NOT_STITCHED}"
SIZE, BANDS = (256, 256), 128
# A pole is one point, so its row has no detail. Against the rows at the horizon, a panorama's
# plainer pole has under 0.2, or 0.5 if it is dark and noisy. The other may show a tripod, and so
# counts only beside a broken seam.
OPEN_POLE = 0.55
MAX_BREAK = 0.72  # the seam's break plus that pole's detail. Panoramas have under 0.55
ONE_SIGN = 0.52  # the most that either counts
FLAT = 3.0  # grey levels of deviation, in what no lens saw
MAX_UNSEEN = 0.05  # of the circle
DARK, BRIGHT = 12, 250
OPEN_SEAM = 0.3  # 98% of full circles break less at their seam, and 95% of other pictures more


def sphere_fault(pixels: Pixels) -> str | None:
    """Why it is no panorama, if it seems to be none."""
    grey = grey_of(pixels)
    small = grey_of(grey, SIZE).astype(np.float32)
    if is_two_circles(grey):
        return TWO_CIRCLES
    if _unseen_share(small) > MAX_UNSEEN:
        return f"{NOT_FULL}: part of the circle is black"
    rows = abs(_detail(small, (9, 1))).mean(1)
    plainer, busier = np.sort(rows[[0, -1]]) / (rows[64:192].mean() + 1e-6)
    if (
        plainer > OPEN_POLE
        or np.minimum([_break_at_seam(grey), busier], ONE_SIGN).sum() > MAX_BREAK
    ):
        return f"{NOT_FULL}: it is 2:1, but its edges do not meet as a sphere's do"
    return None


def is_full_circle(pixels: Pixels) -> bool:
    return _break_at_seam(grey_of(pixels)) < OPEN_SEAM


def _break_at_seam(grey: Pixels) -> float:
    """From 0 where the left edge carries the right one on, to 1. A step in exposure is no break."""
    around = cv2.resize(grey[:, [-2, -1, 0, 1]], (4, BANDS), interpolation=cv2.INTER_AREA)
    profiles = _detail(around.astype(np.float32), (1, 17))
    before, seam, after = abs(np.diff(profiles, axis=1)).mean(0)
    return float((seam - max(before, after)) / (abs(profiles[:, 1:3]).mean(0).sum() + 0.004))


def _detail(grey: Floats, window: tuple[int, int]) -> Floats:
    logs = np.log(grey + 20)
    return logs - cv2.blur(logs, window, borderType=cv2.BORDER_REFLECT)


def is_two_circles(pixels: Pixels) -> bool:
    """Side by side, on a dark or white ground. A sphere's black caps have a straight edge."""
    grey = grey_of(pixels[::4, ::4], (256, 128)).astype(np.float32)
    outside, tops, beside = (grey[part] for part in _parts_of_circles(*grey.shape))
    ground = np.median(outside)
    if 3 * DARK <= ground <= BRIGHT:
        return False
    contrast = abs(tops - ground).mean()
    spread = max(float(np.quantile(abs(part - ground), 0.9)) for part in (outside, beside))
    return bool(contrast > max(DARK, 3 * spread))


@cache
def _parts_of_circles(rows: int, columns: int) -> tuple[Bools, Bools, Bools]:
    """What lies outside them, in their tops and bottoms, and beside them."""
    y, x = (np.indices((rows, columns)) + 0.5) / (rows / 2)
    radius, rise = np.hypot(x % 2 - 1, y - 1), abs(y - 1)
    return radius > 1.1, (radius < 0.92) & (rise > 0.7), (radius > 1.1) & (rise < 0.7)


def _unseen_share(small: Floats) -> float:
    """Of the columns: those that are black all the way down, in a picture that is not dark."""
    brightest = small[len(small) // 8 : -len(small) // 8].max(0)
    return float(np.mean(brightest < min(FLAT, float(np.median(brightest)) / 20)))
