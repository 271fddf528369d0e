"""Where a floor's stairs are: the views vote on each point of it. Lengths are in metres."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from scipy import ndimage
from shapely import Polygon

from floorplan.assembly.rooms.parameters import RoomParameters
from floorplan.assembly.views import View
from floorplan.core.geometry import Floats, length_of
from floorplan.core.shapes import polygons_of


def find_stairs(
    rooms: Sequence[Polygon], views: Sequence[View], params: RoomParameters
) -> Iterator[Polygon]:
    """Each flight as a rectangle, less what lies outside its room."""
    if not any(
        v.layout.stairs and v.layout.stairs.chance.max() > params.min_stairs_chance for v in views
    ):
        return
    floor = shapely.union_all(rooms)
    left, bottom, right, top = floor.bounds
    step = params.stairs_spacing
    x, y = np.mgrid[left + step / 2 : right : step, bottom + step / 2 : top : step]
    points, (votes, weights) = np.stack([x, y], -1), np.zeros((2, *x.shape))
    for view in views:
        reach = np.add.outer(view.position, [-params.max_stairs_range, params.max_stairs_range])
        near = slice(*np.searchsorted(x[:, 0], reach[0])), slice(*np.searchsorted(y[0], reach[1]))
        vote, weight = _votes(view, points[near], params)
        votes[near] += vote
        weights[near] += weight
    marked = votes > params.min_stairs_chance * (weights + params.stairs_prior_weight)
    marked &= shapely.contains_xy(floor, x, y)
    patches, _ = ndimage.label(marked)
    for at in ndimage.find_objects(patches):
        corners = x[at].min(), y[at].min(), x[at].max(), y[at].max()
        box = shapely.box(*corners).buffer(step / 2, join_style="mitre")
        flight = max(polygons_of(box.intersection(floor)), key=lambda p: p.area, default=None)
        if flight and marked[at].sum() * step**2 > params.min_flight_area:
            yield flight


def _votes(view: View, points: Floats, params: RoomParameters) -> tuple[Floats, Floats]:
    """For points [..., 2]: the weighted chance of stairs at each, and the weight."""
    ranges, marks = length_of(points - view.position), view.layout.stairs
    if marks is None:
        return 0 * ranges, 0 * ranges
    rings = np.interp(-ranges, -marks.ranges * view.height, np.arange(len(marks.ranges)))
    columns = view.columns_of(points, marks.chance.shape[1])
    chance = ndimage.map_coordinates(marks.chance, [rings, columns], order=1, mode="nearest")
    sight = view.layout.farthest.depth[view.columns_of(points)] * view.height
    weight = (ranges < sight.clip(max=params.max_stairs_range)) / (1 + ranges) ** 2
    return weight * chance, weight
