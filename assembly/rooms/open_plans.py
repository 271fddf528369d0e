"""Divides an open plan into named areas. Lengths are in metres.

Each point of the floor takes after what is seen just beyond it. A cut is made where the two sides
then agree with their points so much better that it is worth its length.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from scipy import ndimage
from scipy.special import softmax
from shapely import Polygon

from floorplan.assembly.dimensions import GRID
from floorplan.assembly.rooms.cuts import cuts
from floorplan.assembly.rooms.naming import USES, RoomClassifier
from floorplan.assembly.rooms.parameters import RoomParameters
from floorplan.assembly.views import View
from floorplan.core.geometry import Floats, length_of
from floorplan.core.observations import ROOM_KINDS
from floorplan.core.plan import UNNAMED, RoomKind
from floorplan.core.shapes import polygons_of

# Only these share a room: a bedroom with a desk is one. A hall is told by its shape.
OPEN_KINDS: tuple[RoomKind, ...] = ("kitchen", "dining", "living")
HALL = USES["hall"].name
OPEN_NAMES = {*(USES[kind].name for kind in OPEN_KINDS), HALL, UNNAMED}


def named_areas(
    room: Polygon, classifier: RoomClassifier, views: Sequence[View], params: RoomParameters
) -> list[tuple[str, Polygon]]:
    """Largest first. Areas of one name that touch are one. A single view gives one room."""
    whole = classifier.name(room)
    if len(views) == 1 or whole not in OPEN_NAMES or room.area < params.min_open_plan:
        return [(whole, room)]
    plan = _OpenPlan(room, classifier, views)
    found = [(plan.name(area), area) for area in plan.divided(room)]
    areas = [
        (name, joined)
        for name in dict.fromkeys(name for name, _ in found)
        for joined in polygons_of(
            shapely.union_all([a for n, a in found if n == name], grid_size=GRID).simplify(0)
        )
    ]
    return sorted(areas, key=lambda named: -named[1].area) if len(areas) > 1 else [(whole, room)]


class _OpenPlan:
    def __init__(self, room: Polygon, classifier: RoomClassifier, views: Sequence[View]) -> None:
        self.classifier, self.params = classifier, classifier.params
        step = self.params.vote_spacing
        left, bottom, right, top = room.bounds
        x, y = np.mgrid[left + step / 2 : right : step, bottom + step / 2 : top : step]
        self.points = np.stack([x, y], -1)[shapely.contains_xy(room, x, y)]
        own = softmax(_logits(self.points, views, self.params), 1)[
            :, list(map(ROOM_KINDS.index, OPEN_KINDS))
        ]
        self.chances = np.c_[own, 1 - own.sum(1)]  # the last is any other use, or none

    def divided(self, area: Polygon) -> Iterator[Polygon]:
        gains = (
            (sum(map(self._worth, cut.parts)) - self.params.cut_cost * cut.cost, cut)
            for cut in (cuts(area, self.params) if area.area > self.params.min_open_plan else ())
            if min(part.area for part in cut.parts) > self.params.min_area
        )
        worth, best = max(gains, key=lambda gain: gain[0], default=(0, None))
        if best and worth > self._worth(area):
            for part in best.parts:
                yield from self.divided(part)
        else:
            yield area

    def name(self, area: Polygon) -> str:
        if self.classifier.is_corridor(area):
            return HALL
        name, agreement = self.classifier.name(area), self._agreement(area)
        agreed = [
            USES[k].name
            for k, a in zip(OPEN_KINDS, agreement, strict=False)
            if a > self.params.min_agreement
        ]
        return name if name in agreed else UNNAMED

    def _agreement(self, area: Polygon) -> Floats:
        inside = self.chances[shapely.contains_xy(area, *self.points.T)]
        return inside.sum(0) / max(len(inside), 1)

    def _worth(self, area: Polygon) -> float:
        is_corridor = self.classifier.is_corridor(area)
        return area.area * (
            self.params.corridor_gain if is_corridor else float(self._agreement(area).max())
        )


def _logits(points: Floats, views: Sequence[View], params: RoomParameters) -> Floats:
    """[points, ROOM_KINDS]: the mean of the columns that pass over each and end soon after."""
    sums, weights = np.zeros((len(points), len(ROOM_KINDS))), np.full(len(points), 1e-3)
    for view in views:
        if view.layout.uses is not None:
            ranges = length_of(points - view.position)
            beyond = view.layout.farthest.depth[view.columns_of(points)] * view.height - ranges
            weight = (beyond > -0.1) * np.exp(-abs(beyond) / params.vote_fade) / (1 + ranges)
            uses = ndimage.uniform_filter1d(view.layout.uses, 5, 0, mode="wrap")
            sums += weight[:, None] * uses[view.columns_of(points, len(uses))]
            weights += weight
    return sums / weights[:, None]
