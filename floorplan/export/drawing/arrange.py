"""Lays boxes out side by side, since each floor has a frame of its own."""

from collections.abc import Sequence

import numpy as np

from floorplan.core.geometry import Floats

Bounds = tuple[float, float, float, float]  # left, bottom, right, top

MIN_ROW = 16.0  # metres across before a row is full


def offsets(boxes: Sequence[Bounds], gap: float) -> Floats:
    """How far [n, 2] to move each box. The first stays put, and the rest fill rows from it."""
    sizes = np.array([(x1 - x0 + gap, y1 - y0 + gap) for x0, y0, x1, y1 in boxes])
    left, bottom, _, top = boxes[0]
    end = left + max(sizes[:, 0].max(), 1.6 * sizes.prod(1).sum() ** 0.5, MIN_ROW)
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
