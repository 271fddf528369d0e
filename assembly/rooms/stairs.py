"""Where a floor's stairs are: the views vote on each point of it. Lengths are in metres."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from scipy import ndimage
from shapely import Polygon

from floorplan.assembly.views import View
from floorplan.core.geometry import Floats, length_of
from floorplan.core.shapes import polygons_of

STEP = 0.1  # between the points that are voted on
MIN_CHANCE = 0.5
MIN_WEIGHT = 0.03  # of the views of a point, against stairs: as much as one view from 5 m
MIN_WIDTH, MIN_AREA = 0.5, 0.6  # a narrower or smaller patch is a shelf, or a slatted chair
MAX_RANGE = 5.0  # farther off, the network's patches are longer than a flight


def find_stairs(rooms: Sequence[Polygon], views: Sequence[View]) -> Iterator[Polygon]:
    """Each flight as a rectangle, less what lies outside its room."""
    if not any(v.layout.stairs and v.layout.stairs.chance.max() > MIN_CHANCE for v in views):
        return
    floor = shapely.union_all(rooms)
    left, bottom, right, top = floor.bounds
    x, y = np.mgrid[left + STEP / 2 : right : STEP, bottom + STEP / 2 : top : STEP]
    votes, weights = np.sum([_votes(view, np.stack([x, y], -1)) for view in views], 0)
    marked = (votes > MIN_CHANCE * (weights + MIN_WEIGHT)) & shapely.contains_xy(floor, x, y)
    patches, _ = ndimage.label(marked)
    for at in ndimage.find_objects(patches):
        corners = x[at].min(), y[at].min(), x[at].max(), y[at].max()
        box = shapely.box(*corners).buffer(STEP / 2, join_style="mitre")
        flight = max(polygons_of(box.intersection(floor)), key=lambda p: p.area, default=None)
        if (
            flight
            and min(x[at].shape) * STEP >= MIN_WIDTH
            and marked[at].sum() * STEP**2 > MIN_AREA
        ):
            yield flight


def _votes(view: View, points: Floats) -> tuple[Floats, Floats]:
    """For points [..., 2]: the weighted chance of stairs at each, and the weight."""
    ranges, marks = length_of(points - view.position), view.layout.stairs
    if marks is None:
        return 0 * ranges, 0 * ranges
    rings = np.interp(-ranges, -marks.ranges * view.height, np.arange(len(marks.ranges)))
    columns = view.columns_of(points, marks.chance.shape[1])
    chance = ndimage.map_coordinates(marks.chance, [rings, columns], order=1, mode="nearest")
    sight = view.layout.farthest.depth[view.columns_of(points)] * view.height
    weight = (ranges < sight.clip(max=MAX_RANGE)) / (1 + ranges) ** 2
    return weight * chance, weight
