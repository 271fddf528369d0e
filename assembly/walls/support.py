"""How well the views support an outline."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from floorplan.assembly.views import View
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.core.geometry import length_of


def share_seen(outline: Polygon, views: Sequence[View], params: WallParameters) -> float:
    """Each point of it counts by the view that has the nearest, surest wall there."""
    steps = np.arange(0, outline.exterior.length, params.outline_spacing)
    points = shapely.get_coordinates(shapely.line_interpolate_point(outline.exterior, steps))
    errors = np.full(len(points), np.inf)
    for view in views:
        columns = view.columns_of(points)
        off = length_of(points - view.position) - view.depth[columns]
        errors = np.minimum(errors, np.hypot(off, view.error[columns]))
    return float(np.mean(1 / (1 + (errors / params.half_seen_error) ** 2)))
