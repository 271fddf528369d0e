"""Lays boxes out side by side, since each floor has a frame of its own."""

from collections.abc import Sequence

import numpy as np

from floorplan.core.geometry import Floats

Bounds = tuple[float, float, float, float]  # left, bottom, right, top

MIN_ROW = 16.0  # metres across before a row is full
PAGE = 2**0.5  # its longer side, in shorter ones


def offsets(boxes: Sequence[Bounds], gap: float) -> Floats:
    """How far [n, 2] to move each box. The first stays put, and the rest fill rows from it."""
    sizes = np.array([(x1 - x0 + gap, y1 - y0 + gap) for x0, y0, x1, y1 in boxes])
    return _rows(boxes, gap, max(sizes[:, 0].max(), 1.6 * sizes.prod(1).sum() ** 0.5, MIN_ROW))


def page_offsets(boxes: Sequence[Bounds], gap: float, spare: float) -> Floats:
    """Likewise, in the rows that need the least paper, with `spare` metres more of its height."""

    def paper(moves: Floats) -> float:
        left, bottom, right, top = around(boxes, moves)
        short, long = sorted([right - left, top - bottom + spare])
        return max(short, long / PAGE)

    widths = np.cumsum([x1 - x0 + gap for x0, _, x1, _ in boxes])
    return min((_rows(boxes, gap, width) for width in widths), key=paper)


def _rows(boxes: Sequence[Bounds], gap: float, width: float) -> Floats:
    left, bottom, _, top = boxes[0]
    end = left + width
    x, moves = left, []
    for x0, y0, x1, y1 in boxes:
        if x + x1 - x0 > end and x > left:
            x, top = left, bottom - gap
        moves.append([x - x0, top - y1])
        x, bottom = x + x1 - x0 + gap, min(bottom, top - (y1 - y0))
    return np.array(moves)


def around(boxes: Sequence[Bounds], moves: Floats) -> Bounds:
    moved = np.array(boxes) + np.tile(moves, 2)
    (left, bottom), (right, top) = moved[:, :2].min(0), moved[:, 2:].max(0)
    return left, bottom, right, top
