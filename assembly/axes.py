"""The direction that most walls follow. It is known only up to quarter turns."""

import math

import numpy as np

from floorplan.core.geometry import Floats, bearing_of, length_of, weighted_mean, wrap
from floorplan.core.observations import Boundary

QUARTER_TURN = math.pi / 2
SLANT = math.radians(4)  # a wall this far off the axes has half a weight in them


def main_axis(bearings: Floats, weights: Floats) -> float:
    """The commonest of these directions in radians, within an eighth of a turn of zero."""
    wrapped = wrap(bearings, QUARTER_TURN)
    gaps = abs(wrapped - wrapped[:, None])
    gaps = np.minimum(gaps, QUARTER_TURN - gaps)
    axis = float(bearings[(weights / (SLANT**2 + gaps**2)).sum(1).argmax()])
    for _ in range(3):
        gap = wrap(bearings - axis, QUARTER_TURN)
        axis += float(weighted_mean(gap, 1e-9 + weights / (1 + (gap / SLANT) ** 2)))
    return float(wrap(axis, QUARTER_TURN))


def room_axis(room: Boundary) -> float:
    """A room's main wall direction, in its camera's frame."""
    chords = np.roll(room.points, -2, 0) - np.roll(room.points, 2, 0)
    lengths = length_of(chords)
    # Four columns span a tenth of their depth on a wall seen squarely. Thrice that is a jump.
    weights = np.minimum(lengths, 0.1 * room.depth) * (lengths < 0.3 * room.depth)
    return main_axis(bearing_of(chords), weights)
