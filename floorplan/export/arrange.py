"""Lays floors out side by side, since each has a frame of its own."""

from collections.abc import Sequence

import numpy as np

from floorplan.geometry import Floats
from floorplan.plan import Floor

GAP = 3.0  # metres: room for a title and dimension lines, and too wide to read as a corridor
MIN_COLUMN = 3.0  # metres of width for any floor, so that its title fits
MIN_ROW = 16.0  # metres across before a row is full


def offsets(floors: Sequence[Floor]) -> list[Floats]:
    """How far [2] to move each floor. The first stays put, and the rest fill rows from it."""
    left, bottom, right, top = floors[0].walls.bounds
    end = left + max(1.7 * (right - left), MIN_ROW)
    x, moves = left, []
    for floor in floors:
        x0, y0, x1, y1 = floor.walls.bounds
        if x + x1 - x0 > end and x > left:
            x, top = left, bottom - GAP
        moves.append(np.array([x - x0, top - y1]))
        x, bottom = x + max(x1 - x0, MIN_COLUMN) + GAP, min(bottom, top - (y1 - y0))
    return moves
