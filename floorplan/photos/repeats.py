"""Finds copies of a panorama, and brackets: one view from one spot, at other exposures.

They would count twice as evidence. A second shot with a door opened is no repeat.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from floorplan.geometry import Floats, Pixels

ALIKE = 0.6  # correlation of two pictures' detail; that of different views is under 0.2
BLOCKS = (16, 4)  # across and down
MAX_CHANGE = 0.045  # of the range of brightness, in any block, once exposure is allowed for
BURNT = 0.3  # of the difference in brightness is allowed as well: highlights are lost
LEVELS, SLACK = 24, 4  # of a curve, and the grey levels by which the best picture may be off


def repeats(thumbnails: Sequence[Pixels]) -> dict[int, int]:
    """Each repeat, with the earlier picture that it repeats. Put the best pictures first."""
    bands = [each[len(each) // 5 : -len(each) // 5].astype(np.float32) for each in thumbnails]
    details = np.array([_detail(band.mean(2)).ravel() for band in bands], np.float32)
    found: dict[int, int] = {}
    for later, earlier in np.argwhere(np.tril(details @ details.T > ALIKE, -1)).tolist():
        is_free = later not in found and earlier not in found
        if is_free and _change(bands[earlier], bands[later]) < MAX_CHANGE:
            found[later] = earlier
    return found


def _detail(grey: Floats) -> Floats:
    small = cv2.resize(np.log(grey + 20), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    detail = np.tanh(10 * (small - cv2.blur(small, (5, 5))))
    return detail / max(np.linalg.norm(detail), 1e-6)


def _change(best: Floats, other: Floats) -> float:
    """What curves of tones leave unexplained of `other`, in the block where that is most."""
    errors = np.mean([_unexplained(best[..., k], other[..., k]) for k in range(3)], 0)
    worst = cv2.resize(errors, BLOCKS, interpolation=cv2.INTER_AREA).max()
    return float(worst - BURNT * abs(other.mean() - best.mean()) / 255)


def _unexplained(best: Floats, other: Floats) -> Floats:
    """In one channel. Where a curve is steep, as from a dark picture, a little counts for less."""
    order = np.argsort(best, None)
    ours, theirs = (
        np.array([np.median(part) for part in np.array_split(tones.ravel()[order], LEVELS)])
        for tones in (best, other)
    )
    low, high = (np.interp(best + step, ours, theirs) for step in (-SLACK, SLACK))
    within = (best > ours[0]) & (best < ours[-1])
    return within * np.maximum(low - other, other - high).clip(0) / 255
