"""What is known to be true of a panorama, whichever dataset it comes from.

Points are in the shot's own camera frame. Lengths are in metres where `Shot.metric`, and otherwise
in some unit that the shots of one frame share.
"""

import math
from dataclasses import dataclass

import numpy as np

from floorplan.core.geometry import Floats, Ints, Pose, bearing_of, cast
from floorplan.core.observations import SceneClass

FARTHEST = 25.0  # the depth of a ray that meets nothing, in the outline's unit


@dataclass(frozen=True, eq=False)
class Outline:
    """Upright surfaces seen from above. They need not join up."""

    sides: Floats  # [n, 2, 2], the two ends of each
    roles: Ints | None = None  # [n], `Role`s, where they are known

    def cast(self, bearings: Floats) -> tuple[Floats, Ints]:
        """From the origin along each bearing [rays]: the depth of the first side, and its index."""
        depth = cast(self.sides, bearings)
        return depth.min(1).clip(max=FARTHEST), depth.argmin(1)

    def visible(self) -> Outline:
        """Without the sides that others hide from the origin."""
        corners = np.unique(bearing_of(self.sides))
        between = (corners + np.append(corners[1:], corners[0] + math.tau)) / 2
        seen = np.unique(self.cast(between)[1])
        return Outline(self.sides[seen], None if self.roles is None else self.roles[seen])

    def changed(self, change: Floats) -> Outline:
        """With each point p moved to `change @ p`."""
        return Outline(self.sides @ change.T, self.roles)


@dataclass(frozen=True, eq=False)
class Door:
    """A door of the camera's own room."""

    ends: Floats  # [2, 2], on the wall's face
    top: float  # above the floor
    is_open: bool | None = None  # in this photograph, where that is known


@dataclass(frozen=True, eq=False)
class Area:
    """A room of the camera's floor."""

    kind: str  # one of `ROOM_KINDS`
    corners: Floats  # [4, 2]


@dataclass(frozen=True, eq=False)
class Shot:
    name: str
    frame: str  # names its floor. Shots in different frames never overlap
    frame_from_camera: Pose
    height: float  # of the camera above its room's floor, on stairs too
    metric: bool
    # Stops at doorways; from within a doorway it takes in both sides. None with no floor in view.
    room: Outline | None
    ceiling: float | None  # above the floor, where one height is known
    sight: Outline | None = None  # passes through open doors, and stops at their leaves
    doors: tuple[Door, ...] = ()
    space: int = 0  # shots of one frame with no door between them share this number
    kind: str | None = None  # one of `ROOM_KINDS`
    areas: tuple[Area, ...] = ()
    flights: Floats | None = None  # [n, 4, 2]: its floor's stairs, up and down, from above
    footing: SceneClass | None = None
    tilt: tuple[float, float] = (0.0, 0.0)  # radians by which the horizon sinks along x and y
    level: bool = True  # whether the ceiling is at that height all round
