"""A placed panorama's room, in the floor's frame and in metres."""

from dataclasses import dataclass
from functools import cached_property

from floorplan.core.geometry import (
    Floats,
    Ints,
    Pose,
    bearing_of,
    column_at,
    column_bearings,
    direction,
    runs_around,
)
from floorplan.core.observations import Role, RoomLayout

MAX_RANGE = 20.0  # metres; a floor line farther off is within two rows of the horizon
# What the network's own spread leaves out: skirting boards, and a tripod a little off level.
FIXED_ERROR, ERROR_PER_METRE = 0.015, 0.005
SEEN_THROUGH = 0.1  # metres past a doorway, for the far floor line to have gone through it
BLIND_DOORWAY = 0.4  # of its chance is kept: too little alone, enough to back another view


@dataclass(frozen=True, eq=False)
class View:
    layout: RoomLayout
    floor_from_camera: Pose
    height: float  # the metres in one of the layout's lengths
    confidence: float = 1.0  # that it is placed rightly

    @cached_property
    def position(self) -> Floats:
        return self.floor_from_camera.position

    @cached_property
    def rays(self) -> Floats:
        """[columns, 2], unit vectors."""
        return direction(column_bearings(len(self.depth)) + self.floor_from_camera.heading)

    @cached_property
    def depth(self) -> Floats:
        """[columns], to the edge of the room."""
        return (self.layout.room.depth * self.height).clip(max=MAX_RANGE)

    @cached_property
    def error(self) -> Floats:
        """[columns], the expected error of `depth`."""
        return FIXED_ERROR + (self.layout.room.spread + ERROR_PER_METRE) * self.depth

    @cached_property
    def points(self) -> Floats:
        """[columns, 2], the edge of the room."""
        return self.position + self.depth[:, None] * self.rays

    @cached_property
    def bounds(self) -> list[float]:
        """Of the room: left, bottom, right and top."""
        return [*self.points.min(0).tolist(), *self.points.max(0).tolist()]

    @cached_property
    def door_chance(self) -> Floats:
        """[columns]. A doorway through which nothing is seen is more likely a wardrobe's front."""
        doorway = self.layout.chance_of(Role.DOORWAY)
        if self.layout.far:
            beyond = (self.layout.far.depth - self.layout.room.depth) * self.height
            for run in runs_around(doorway > 0.5):
                if beyond[run].max() <= SEEN_THROUGH:
                    doorway[run] *= BLIND_DOORWAY
        return doorway + self.layout.chance_of(Role.CLOSED_DOOR)

    def columns_of(self, points: Floats, count: int | None = None) -> Ints:
        """The column in which each of these points [..., 2] appears, of `count` if given."""
        bearings = bearing_of(points - self.position) - self.floor_from_camera.heading
        return column_at(bearings, count or len(self.depth))
