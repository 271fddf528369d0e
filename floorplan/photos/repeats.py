"""Finds copies of a panorama, and brackets: one view from one spot, at other exposures.

They would count twice as evidence. A second shot with a door opened is no repeat.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels

ALIKE = 0.6  # correlation of two pictures' detail; that of different views is under 0.2
BLOCKS = (16, 4)  # across and down
MAX_CHANGE = 0.045  # of the range of brightness, in any block, once exposure is allowed for
BURNT = 0.3  # of the difference in brightness is allowed as well: highlights are lost
LEVELS, SLACK = 24, 4  # of a curve, and the grey levels by which the best picture may be off


def repeats(thumbnails: Sequence[Pixels]) -> dict[int, int]:
    """Each repeat, with the earlier picture that it repeats. Put the best pictures first."""
    bands = list(map(_band, thumbnails))
    found: dict[int, int] = {}
    for later, earlier in _alike_pairs(bands):
        is_free = later not in found and earlier not in found
        if is_free and _change(bands[earlier], bands[later]) < MAX_CHANGE:
            found[later] = earlier
    return found


def view_labels(thumbnails: Sequence[Pixels]) -> list[int]:
    """A label for each picture. Repeats share one, also those linked only through a third."""
    bands, labels = list(map(_band, thumbnails)), np.arange(len(thumbnails))
    for a, b in _alike_pairs(bands):
        if min(_change(bands[a], bands[b]), _change(bands[b], bands[a])) < MAX_CHANGE:
            labels[labels == labels[a]] = labels[b]
    return list(map(int, labels))


def correlation(one: Pixels, other: Pixels) -> float:
    """Of two thumbnails' detail."""
    return float(np.vdot(*(_detail(_band(each).mean(2)) for each in (one, other))))


def _band(thumbnail: Pixels) -> Floats:
    """Without the poles, which may be patched."""
    return thumbnail[len(thumbnail) // 5 : -len(thumbnail) // 5].astype(np.float32)


def _alike_pairs(bands: Sequence[Floats]) -> list[list[int]]:
    """Each as the later index and the earlier."""
    if not bands:
        return []
    details = np.array([_detail(band.mean(2)).ravel() for band in bands], np.float32)
    return list(np.argwhere(np.tril(details @ details.T > ALIKE, -1)).tolist())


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
