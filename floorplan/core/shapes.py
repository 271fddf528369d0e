"""Shapely geometries as polygons and as arrays."""

import numpy as np
import shapely
from shapely import Geometry, Polygon

from floorplan.core.geometry import Floats

MIN_AREA = 1e-6  # m²; less is what rounding leaves of a cut


def polygons_of(geometry: Geometry | list[Geometry]) -> list[Polygon]:
    """The parts that have an area."""
    parts = shapely.get_parts(geometry)
    return [part for part in parts if isinstance(part, Polygon) and part.area > MIN_AREA]


def rings_of(polygon: Polygon) -> list[Floats]:
    """The outline and then the holes, each [corners, 2], with the inside on their left."""
    polygon = shapely.orient_polygons(polygon)
    return [np.array(ring.coords[:-1]) for ring in (polygon.exterior, *polygon.interiors)]


def sides_of(polygon: Polygon) -> Floats:
    """[sides, 2, 2]: the two ends of each side of `rings_of`."""
    return np.concatenate([np.stack([r, np.roll(r, -1, 0)], 1) for r in rings_of(polygon)])
