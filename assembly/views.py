"""A placed panorama's room, in the floor's frame and in metres."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from floorplan.geometry import Floats, Ints, Pose, bearing_of, column_at, column_bearings, direction
from floorplan.observations import Role, RoomLayout

MAX_RANGE = 20.0  # metres; a floor line farther off is within two rows of the horizon
# What the network's own spread leaves out: skirting boards, and a tripod a little off level.
FIXED_ERROR, ERROR_PER_METRE = 0.015, 0.005
SEEN_THROUGH = 0.1  # metres past a doorway, for the far floor line to have gone through it
BLIND_DOORWAY = 0.4  # of its chance is kept: too little alone, enough to back another view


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

    @cached_property
    def door_chance(self) -> Floats:
        """[columns]. A doorway through which nothing is seen is more likely a wardrobe's front."""
        doorway = self.layout.chance_of(Role.DOORWAY)
        if self.layout.far:
            runs, _ = ndimage.label(doorway > 0.5)
            if runs[0] and runs[-1]:  # one run, across the picture's seam
                runs[runs == runs[-1]] = runs[0]
            beyond = (self.layout.far.depth - self.layout.room.depth) * self.height
            blind = (runs > 0) & ~np.isin(runs, runs[beyond > SEEN_THROUGH])
            doorway = np.where(blind, BLIND_DOORWAY * doorway, doorway)
        return doorway + self.layout.chance_of(Role.CLOSED_DOOR)

    def columns_of(self, points: Floats) -> Ints:
        """The column in which each of these points [..., 2] appears."""
        bearings = bearing_of(points - self.position) - self.floor_from_camera.heading
        return column_at(bearings, len(self.depth))
