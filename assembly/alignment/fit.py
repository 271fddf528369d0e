"""How well two plans fit when they are laid in one frame. Lengths are in metres.

Rooms of one home pack closely: they meet across a wall's thickness, their walls run on in line,
their doors lead into each other, and no window looks into a room. None of that happens by chance
often, so a few such coincidences join rooms that share no view.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from shapely import Geometry

from floorplan.assembly.alignment.doorways import OuterOpening, exits
from floorplan.assembly.alignment.parameters import AlignmentParameters
from floorplan.assembly.dimensions import USUAL_THICKNESS
from floorplan.assembly.views import View
from floorplan.core.geometry import Bools, Floats, Pose, length_of, right_of, turned
from floorplan.core.observations import Role
from floorplan.core.plan import Floor
from floorplan.core.shapes import sides_of


@dataclass(frozen=True, eq=False)
class PartialPlan:
    """A component's plan, as far as fitting needs it."""

    rooms: Geometry
    core: Geometry  # the rooms, less a margin for their errors
    sides: Floats  # [n, 2, 2], with the room on their left
    doors: list[OuterOpening]
    windows: list[OuterOpening]
    # [n, 3, 2]: what is seen through doorways. The camera, a point just past the door, and a wall.
    glimpses: Floats

    @classmethod
    def of(cls, floor: Floor, views: Sequence[View], params: AlignmentParameters) -> Self:
        rooms = shapely.union_all([room.outline for room in floor.rooms])
        sides = np.concatenate([sides_of(room.outline) for room in floor.rooms])
        glimpses = np.concatenate([np.empty((0, 3, 2)), *(_glimpses(v, params) for v in views)])
        core = rooms.buffer(-params.outline_margin, join_style="mitre")
        shapely.prepare([rooms, core])
        return cls(
            rooms,
            core,
            sides[length_of(sides[:, 1] - sides[:, 0]) > params.min_side],
            exits(rooms, floor.doors, params),
            exits(rooms, floor.windows, params),
            glimpses[~shapely.contains_xy(rooms, *glimpses[:, 1].T)],
        )

    def holds(self, points: Floats) -> Bools:
        return shapely.contains_xy(self.rooms, points[:, 0], points[:, 1])

    def overlap(self, other: PartialPlan, own_from_other: Pose) -> tuple[float, float]:
        """The area that the two would share, and the largest share that it is of any one room."""
        moved = shapely.transform(other.core, lambda xy: own_from_other.apply(xy).astype(float))
        shared = shapely.intersection(self.core, moved)
        if shared.is_empty:
            return 0.0, 0.0
        rooms = shapely.get_parts([self.core, moved])
        lost = shapely.area(shapely.intersection(rooms, shared))
        return shared.area, float((lost / (shapely.area(rooms) + 1)).max())


@dataclass(frozen=True)
class FitFeatures:
    """Coincidences are counted by how nearly each holds."""

    doors: frozenset[OuterOpening]  # of both plans, that meet a door of the other
    mismatch: float  # between the logarithms of the widths of the best of those
    blocked_windows: float
    contacts: float  # walls back to back, besides those that hold the doors
    in_line: float  # walls that one plan begins and the other carries on
    slivers: float  # walls that narrowly miss being so
    refuted: float  # columns seen through a doorway that end on none of the other's walls


def measure_fit(
    first: PartialPlan, second: PartialPlan, first_from_second: Pose, params: AlignmentParameters
) -> FitFeatures:
    views = (first, second, first_from_second.inverse()), (second, first, first_from_second)
    met = [
        (one, other)
        for one in first.doors
        for other in second.doors
        if one.outward @ turned(other.outward, first_from_second.heading) < -0.9
        and length_of(_behind([one], USUAL_THICKNESS)[0] - first_from_second.apply(other.middle))
        < params.same_door
    ]
    windows = sum(
        b.holds(pose.apply(_behind(a.windows, params.window_clearance))).sum()
        for a, b, pose in views
    )
    sides = first_from_second.apply(second.sides)
    return FitFeatures(
        frozenset(door for both in met for door in both),
        min((abs(np.log(one.width / other.width)) for one, other in met), default=0.0),
        int(windows),
        *_coincidences(first.sides, sides, [door for door, _ in met], params),
        sum(_refuted(*view, params) for view in views),
    )


def _behind(openings: list[OuterOpening], distance: float) -> Floats:
    return np.reshape([each.middle + distance * each.outward for each in openings], (-1, 2))


def _glimpses(view: View, params: AlignmentParameters) -> Floats:
    far = view.layout.farthest.depth * view.height
    through = (view.layout.chance_of(Role.DOORWAY) > 0.5) & (
        far > view.depth + params.glimpse_depth
    )
    ranges = np.column_stack([0 * far, view.depth + params.glimpse_depth, far])
    return view.position + ranges[through, :, None] * view.rays[through, None]


def _refuted(
    seer: PartialPlan, seen: PartialPlan, seen_from_seer: Pose, params: AlignmentParameters
) -> float:
    glimpses = seen_from_seer.apply(seer.glimpses)
    camera, _, wall = glimpses[seen.holds(glimpses[:, 1])].transpose(1, 0, 2)
    off = np.asarray(shapely.distance(shapely.boundary(seen.rooms), shapely.points(wall)))
    return float(
        np.sum(
            1
            - _nearly(
                off, params.glimpse_sigma + params.glimpse_sigma_share * length_of(wall - camera)
            )
        )
    )


def _coincidences(
    first: Floats, second: Floats, doors: list[OuterOpening], params: AlignmentParameters
) -> tuple[float, float, float]:
    """Contacts, walls in line and slivers, between two sets of sides [n, 2, 2]."""
    lengths = length_of(first[:, 1] - first[:, 0])
    along = (first[:, 1] - first[:, 0]) / lengths[:, None]
    ends = second[None] - first[:, None, :1]  # [first, second, 2, 2]
    at = np.einsum("abei,ai->abe", ends, along)
    gap = np.einsum("abei,ai->ab", ends, right_of(along)) / 2  # behind the first's side
    alike = (at[..., 1] - at[..., 0]) / length_of(second[:, 1] - second[:, 0])
    beside = np.minimum(at.max(2), lengths[:, None]) - at.min(2).clip(0)

    facing = (alike < -0.99) & (beside > params.min_contact)
    for door in doors:  # its own wall fits by construction
        off_line = abs(((door.middle - first[:, 0]) * right_of(along)).sum(1))
        facing[(right_of(along) @ door.outward > 0.99) & (off_line < params.coincidence_sigma)] = (
            False
        )
    contact = facing * _nearly(gap - USUAL_THICKNESS, params.coincidence_sigma)
    sliver = facing * (gap > -params.outline_margin) * (gap < params.max_sliver) * (1 - contact)
    in_line = (
        (alike > 0.99) * (abs(beside) < params.max_break) * _nearly(gap, params.coincidence_sigma)
    )
    return _count(contact), _count(in_line), _count(sliver)


def _count(pairings: Floats) -> float:
    """One long wall against several short ones is one coincidence."""
    return float(min(pairings.max(axis, initial=0).sum() for axis in (0, 1)))


def _nearly(errors: Floats, deviation: Floats | float) -> Floats:
    return np.exp(-0.5 * (errors / deviation) ** 2)
