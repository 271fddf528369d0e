"""Measures how high a panorama's doors are, which gives the scale. Lengths are camera heights."""

import numpy as np
from scipy import ndimage

from floorplan.core.geometry import Floats, Ints, Pixels, column_bearings, runs_around
from floorplan.core.observations import CASING_TOP, Role, RoomLayout
from floorplan.core.sampling import sample

SEARCH = np.linspace(0.85, 1.15, 121)  # times the top that the network's camera height implies
NEAREST, FARTHEST = 0.4, 2.5  # nearer, a casing's depth hides its top; farther, it is 3 pixels high
MAX_SPREAD = 0.04  # of the door's depth
JAMB_COLUMNS, MIN_COLUMNS = 2, 4
BELOW_CEILING = 0.96  # an edge above this share of the ceiling's height is the ceiling's own
MIN_EDGE, MIN_SHARE = 0.006, 0.2  # of log colour for each step of the search; of the strongest edge


def door_tops(pixels: Pixels, layout: RoomLayout) -> tuple[float, ...]:
    """For each door that shows well, the highest level edge at about a door's height."""
    if layout.camera_height is None:
        return ()
    depth = layout.room.depth
    clear = (depth > NEAREST) & (depth < FARTHEST) & (layout.room.spread < MAX_SPREAD)
    heights = SEARCH * CASING_TOP / layout.camera_height
    tops = []
    for run in runs_around(clear & (layout.chance_of(Role.CLOSED_DOOR, Role.DOORWAY) > 0.8)):
        columns = run[JAMB_COLUMNS:-JAMB_COLUMNS]
        if len(columns) >= MIN_COLUMNS:
            edges = _edges(pixels, columns, layout, heights)
            # By hand: importing scipy.signal would slow every start.
            inner, least = edges[1:-1], max(MIN_EDGE, MIN_SHARE * float(edges.max()))
            peaks = heights[1:-1][(inner > edges[:-2]) & (inner > edges[2:]) & (inner >= least)]
            found = peaks[peaks < BELOW_CEILING * layout.ceiling]
            tops += found[-1:].tolist()
    return tuple(tops)


def _edges(pixels: Pixels, columns: Ints, layout: RoomLayout, heights: Floats) -> Floats:
    """[heights]: how sharply the wall's colour changes at each, in most of these columns."""
    depth = layout.room.depth
    bearings = column_bearings(len(depth))[columns, None] + layout.turn
    colours = sample(pixels, bearings, np.arctan2(1 - heights, depth[columns, None]))
    slopes = ndimage.gaussian_filter1d(np.log(colours + 20.0), 2, axis=1, order=1)
    return np.median(abs(slopes).sum(2), 0)
