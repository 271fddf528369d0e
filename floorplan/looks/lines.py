"""Straight lines on the plan."""

import numpy as np
from shapely import LineString

from floorplan.core.geometry import right_of


def shifted(line: LineString, left: float) -> LineString:
    """By so many metres to its left."""
    ends = np.array(line.coords)
    return LineString(ends - right_of(ends[1] - ends[0]) * left / line.length)
