"""Shapely geometries as polygons and as arrays."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry, Polygon
from shapely.geometry.base import BaseGeometry

from floorplan.core.geometry import Floats

MIN_AREA = 1e-6  # m²; less is what rounding leaves of a cut
TOUCHING = 0.008  # metres; rooms nearer than this have no wall between them


def polygons_of(geometry: Geometry | list[Geometry]) -> list[Polygon]:
    """The parts that have an area."""
    parts = shapely.get_parts(geometry)
    return [part for part in parts if isinstance(part, Polygon) and part.area > MIN_AREA]


def grown(shape: Geometry, distance: float) -> BaseGeometry:
    """With its corners kept square. A negative distance shrinks it."""
    return shapely.buffer(shape, distance, join_style="mitre", mitre_limit=2)


def merged(rooms: Sequence[Polygon]) -> list[Polygon]:
    """With those that touch as one."""
    whole = shapely.union_all([grown(shapely.make_valid(room), TOUCHING / 2) for room in rooms])
    return polygons_of(grown(whole, -TOUCHING / 2))


def rings_of(polygon: Polygon) -> list[Floats]:
    """The outline and then the holes, each [corners, 2], with the inside on their left."""
    polygon = shapely.orient_polygons(polygon)
    return [np.array(ring.coords[:-1]) for ring in (polygon.exterior, *polygon.interiors)]


def sides_of(polygon: Polygon) -> Floats:
    """[sides, 2, 2]: the two ends of each side of `rings_of`."""
    return np.concatenate([np.stack([r, np.roll(r, -1, 0)], 1) for r in rings_of(polygon)])
