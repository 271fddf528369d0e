"""How well the views support an outline."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from floorplan.assembly.views import View, sightings
from floorplan.assembly.walls.parameters import WallParameters


def share_seen(outline: Polygon, views: Sequence[View], params: WallParameters) -> float:
    """Each point of it counts by the view that has the nearest, surest wall there."""
    steps = np.arange(0, outline.exterior.length, params.outline_spacing)
    points = shapely.get_coordinates(shapely.line_interpolate_point(outline.exterior, steps))
    at, ranges = sightings(views, points)
    off = ranges - np.array([view.depth for view in views])[at]
    errors = np.sqrt((off**2 + np.array([view.error for view in views])[at] ** 2).min(0))
    return float(np.mean(1 / (1 + (errors / params.half_seen_error) ** 2)))
