"""A placed panorama's room, in the floor's frame and in metres."""

from dataclasses import dataclass
from functools import cached_property

from floorplan.geometry import Floats, Ints, Pose, bearing_of, column_at, column_bearings, direction
from floorplan.observations import RoomLayout

MAX_RANGE = 20.0  # metres; a floor line farther off is within two rows of the horizon
# What the network's own spread leaves out: skirting boards, and a tripod a little off level.
FIXED_ERROR, ERROR_PER_METRE = 0.015, 0.005


@dataclass(frozen=True, eq=False)
class View:
    layout: RoomLayout
    floor_from_camera: Pose
    height: float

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

    def columns_of(self, points: Floats) -> Ints:
        """The column in which each of these points [..., 2] appears."""
        bearings = bearing_of(points - self.position) - self.floor_from_camera.heading
        return column_at(bearings, len(self.depth))
