"""What an area of floor is used for: what is seen in it, as far as its shape allows. Metres."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import shapely
from scipy.special import softmax
from shapely import Polygon

from floorplan.assembly.rooms.parameters import RoomParameters
from floorplan.assembly.views import View
from floorplan.core.geometry import Floats, column_bearings, direction
from floorplan.core.observations import ROOM_KINDS
from floorplan.core.plan import UNNAMED, Floor, FloorPlan, Room, RoomKind

KITCHEN, OFFICE = ROOM_KINDS.index("kitchen"), ROOM_KINDS.index("office")


@dataclass(frozen=True)
class Use:
    """Its name, and the shapes that it can have."""

    name: str
    area: tuple[float, float]
    width: tuple[float, float] = (0, math.inf)  # of the largest circle in it
    doors: int = 0  # at least

    def fits(self, area: float, width: float) -> bool:
        return self.area[0] <= area <= self.area[1] and self.width[0] <= width <= self.width[1]


USES: dict[RoomKind, Use] = {
    "living": Use("Living room", (7, math.inf), (2.0, math.inf)),
    "bedroom": Use("Bedroom", (4.5, 60), (1.7, math.inf)),
    "kitchen": Use("Kitchen", (3, 60), (1.2, math.inf)),
    "bath": Use("Bathroom", (0.9, 30), (0.78, math.inf)),
    "hall": Use("Hall", (1, 40), (0, 2.3), doors=2),
    "closet": Use("Closet", (0, 10)),
    "dining": Use("Dining room", (5, 60), (1.9, math.inf)),
    "office": Use("Office", (3.5, 40), (1.5, math.inf)),
    "laundry": Use("Laundry", (1, 16)),
    "garage": Use("Garage", (11, math.inf), (2.2, math.inf)),
    "stairs": Use("Stairs", (1, 12), (0, 2.3)),
    "balcony": Use("Balcony", (1.2, 60)),
    "utility": Use("Utility", (1, 20)),
    "pantry": Use("Pantry", (0.5, 10)),
}
SEEN_USES: dict[str, Use] = {k: use for k, use in USES.items() if k in ROOM_KINDS}  # by layouts
KINDS_BY_NAME = {use.name: kind for kind, use in USES.items()}


def used_as(room: Room, kind: RoomKind | None, presumed: bool = False) -> Room:
    return replace(room, name=USES[kind].name if kind else UNNAMED, kind=kind, presumed=presumed)


def with_numbers(plan: FloorPlan) -> FloorPlan:
    """Names that repeat are numbered through the home."""
    counts = Counter(room.name for floor in plan.floors for room in floor.rooms if room.kind)
    numbers = {name: count(1) for name, total in counts.items() if total > 1}

    def numbered(room: Room) -> Room:
        is_repeated = room.name in numbers
        return (
            replace(room, name=f"{room.name} {next(numbers[room.name])}") if is_repeated else room
        )

    floors = (replace(floor, rooms=tuple(map(numbered, floor.rooms))) for floor in plan.floors)
    return replace(plan, floors=tuple(floors))


class RoomClassifier:
    def __init__(self, floor: Floor, views: Sequence[View], params: RoomParameters) -> None:
        self.params = params
        self.views = [view for view in views if view.layout.kinds is not None]
        self.cameras = np.reshape([view.position for view in self.views], (-1, 2))
        votes = [
            (_looked_at(v, len(v.layout.uses), self.params), v.layout.uses)
            for v in views
            if v.layout.uses is not None
        ]
        self.points = np.concatenate([np.empty((0, 2)), *(points for points, _ in votes)])
        self.votes = np.concatenate([np.empty((0, len(ROOM_KINDS))), *(v for _, v in votes)])
        self.doors = np.array([door.footprint(0.05) for door in floor.doors], object)
        self.flights = shapely.union_all([Polygon(), *(flight.outline for flight in floor.stairs)])
        self.walls = floor.walls.buffer(0.02, join_style="mitre")
        self.known = {room.outline: self.chances(room.outline) for room in floor.rooms}
        self.has_kitchen = any(
            own[KITCHEN] > self.params.sure_chance for own in self.known.values()
        )

    def name(self, area: Polygon) -> str:
        chances = self.known[area] if area in self.known else self.chances(area)
        use = SEEN_USES.get(ROOM_KINDS[chances.argmax()])
        # Cabinets and machines beside a sure kitchen are more often a laundry's, or a pantry's.
        # A desk stands as often in a bedroom as in an office.
        is_doubtful = chances.argmax() == OFFICE or (
            self.has_kitchen and chances.argmax() == KITCHEN
        )
        needed = self.params.sure_chance if is_doubtful else self.params.min_chance
        return use.name if use and chances.max() >= needed else UNNAMED

    def chances(self, area: Polygon) -> Floats:
        """[ROOM_KINDS]. What its shape rules out is lost, so they sum to 1 or less."""
        chances, width, doors = softmax(self._logits(area)), width_of(area), self._doors(area)
        for kind, use in SEEN_USES.items():
            chances[ROOM_KINDS.index(kind)] *= use.fits(area.area, width) and doors >= use.doors
        if chances.max() < self.params.shape_chance and (told := self._by_shape(area)):
            chances *= 1 - self.params.shape_chance
            chances[ROOM_KINDS.index(told)] += self.params.shape_chance
        return chances

    def is_corridor(self, area: Polygon) -> bool:
        if (
            area.area > self.params.max_corridor_width * area.length / 2
        ):  # a quick test of its mean width
            return False
        return (
            self._doors(area) >= self.params.min_corridor_doors
            and area.boundary.difference(self.walls).length
            < self.params.max_corridor_open * area.length
            and width_of(area) < self.params.max_corridor_width
        )

    def _doors(self, area: Polygon) -> int:
        near = self.doors[shapely.intersects(self.doors, area)]
        return int((shapely.length(shapely.intersection(near, area.boundary)) > 0.3).sum())

    def _logits(self, area: Polygon) -> Floats:
        shapely.prepare(area)
        votes = self.votes[shapely.contains_xy(area, *self.points.T)]
        logits = votes.sum(0) / max(len(votes), 1)
        reach = area.buffer(self.params.near_room, quad_segs=2)
        inside = (
            self.views[k] for k in np.flatnonzero(shapely.contains_xy(reach, *self.cameras.T))
        )
        kinds = [
            view.layout.kinds
            for view in inside
            if np.average(shapely.contains_xy(reach, *view.points.T), weights=view.depth)
            > self.params.min_view_share
        ]
        if kinds:
            weight = self.params.view_weight if self.votes.any() else self.params.sole_view_weight
            logits += weight * np.log(np.mean(np.array(kinds), 0) + self.params.min_kind_chance)
        return logits

    def _by_shape(self, area: Polygon) -> str | None:
        if self.flights.intersection(area).area > self.params.min_stairs_share * area.area:
            return "stairs"
        if self.is_corridor(area):
            return "hall"
        return (
            "closet" if area.area < self.params.max_closet_area and self._doors(area) == 1 else None
        )


def width_of(area: Polygon) -> float:
    return 2 * shapely.maximum_inscribed_circle(area, 0.05).length


def _looked_at(view: View, columns: int, params: RoomParameters) -> Floats:
    """[columns, 2]: where each of so many columns ends, through open doors too."""
    depth = (
        np.median(view.layout.farthest.depth.reshape(columns, -1), 1) * view.height
        - params.vote_inset
    )
    rays = direction(column_bearings(columns) + view.floor_from_camera.heading)
    return view.position + depth[:, None] * rays
