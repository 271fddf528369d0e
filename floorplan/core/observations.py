"""What the networks report, as plain arrays. Lengths are in camera heights unless stated."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from floorplan.core.geometry import Floats, Pixels, column_bearings, direction, right_of

# The layout network's classes of room, in its order. "empty" is an unfurnished room of any use.
ROOM_KINDS = (
    "living", "bedroom", "kitchen", "bath", "hall", "closet",
    "dining", "office", "laundry", "garage", "stairs", "empty",
)  # fmt: skip
POSITIVE_OVERLAP = 0.1  # the co-visibility score from which CoVisPose counts a pair as overlapping
CASING_TOP = 2.1  # metres: a leaf of 1.98 to 2.04, its gaps, and a casing of 6 to 9 cm
MIN_OFF_FLOOR = 0.7  # the probability from which a camera is taken to stand outdoors or on stairs
MAYBE = 0.3  # the probability from which it may stand on stairs, if keypoints put it there
VAGUE = -2.2  # a mean log spread that 90% of rooms are under, and 90% on their sides over
# A bathtub or a counter also hides the floor, and may look faintly like a step. On stairs, flights
# cover this share of the floor within this many camera heights, and some patches are sure.
MIN_FLIGHTS, AT_HAND = 0.12, 1.2
MIN_SURE_SHARE, SURE_FLIGHT = 0.01, 0.9  # real shots on stairs have a share of 0.03 to 0.14


class Role(IntEnum):
    """What stands where a column meets the edge of its room."""

    WALL = 0
    WINDOW = 1
    CLOSED_DOOR = 2
    DOORWAY = 3


class SceneClass(IntEnum):
    """Where a camera stands. Only on a floor does it show a room."""

    FLOOR = 0
    STAIRS = 1
    OUTDOORS = 2


@dataclass(frozen=True, eq=False)
class Boundary:
    """A floor line around a camera: LGT-Net's horizon depth."""

    depth: Floats  # [columns], level distance from the camera
    spread: Floats  # [columns], the expected error as a share of the depth

    @cached_property
    def points(self) -> Floats:
        """[columns, 2], in the camera's frame."""
        return self.depth[:, None] * direction(column_bearings(len(self.depth)))

    @cached_property
    def inward(self) -> Floats:
        """[columns, 2]: the wall's normal, as long as the chord between the columns beside."""
        return right_of(np.roll(self.points, -1, 0) - np.roll(self.points, 1, 0))

    def scaled(self, factor: float) -> Boundary:
        return Boundary(self.depth * factor, self.spread)


@dataclass(frozen=True, eq=False)
class FloorMarks:
    """The chance of something at points of the floor, on rings around a camera."""

    ranges: Floats  # [rings], from far to near
    chance: Floats  # [rings, columns]


@dataclass(frozen=True, eq=False)
class RoomLayout:
    """One panorama's room. A network may leave out what it does not predict."""

    room: Boundary  # stops at doorways; from within a doorway it takes in both sides
    ceiling: float  # floor to ceiling
    far: Boundary | None = None  # passes through open doors, and stops at their leaves
    roles: Floats | None = None  # [columns, len(Role)], probabilities
    kinds: Floats | None = None  # [len(ROOM_KINDS)], probabilities
    uses: Floats | None = None  # [fewer columns, len(ROOM_KINDS)], logits: the room each ends in
    camera_height: float | None = None  # metres, estimated
    scene_classes: Floats | None = None  # [len(SceneClass)], probabilities
    stairs: FloorMarks | None = None
    door_tops: tuple[float, ...] = ()  # from the floor to the top of each door's casing
    thumbnail: Pixels | None = None  # the panorama, for photometric consistency
    lens: float = 1.0  # above the floor; it changes only where the lengths are rescaled
    turn: float = 0.0  # radians: the bearing in the picture at which these columns are centred

    @property
    def scene_class(self) -> SceneClass:
        """To leave a room out costs a join, so that takes more than even odds."""
        if self.scene_classes is None or self.stairs is None:
            return SceneClass.FLOOR
        if self.scene_classes[SceneClass.OUTDOORS] > MIN_OFF_FLOOR:
            return SceneClass.OUTDOORS
        is_on_stairs = (
            self.scene_classes[SceneClass.FLOOR] < 1 - MIN_OFF_FLOOR
            and self.stairs.chance[self.stairs.ranges < AT_HAND].mean() > MIN_FLIGHTS
            and (self.stairs.chance > SURE_FLIGHT).mean() > MIN_SURE_SHARE
        )
        return SceneClass.STAIRS if is_on_stairs else SceneClass.FLOOR

    @property
    def log_spread(self) -> float:
        return float(np.log(self.room.spread).mean())

    @property
    def is_vague(self) -> bool:
        return self.log_spread > VAGUE

    @property
    def may_be_on_stairs(self) -> bool:
        return self.scene_classes is not None and self.scene_classes[SceneClass.STAIRS] > MAYBE

    @property
    def farthest(self) -> Boundary:
        """The farthest floor line known."""
        return self.far or self.room

    def in_picture_frame(self) -> RoomLayout:
        """Its lines and roles by the picture's own columns."""
        own = column_bearings(len(self.room.depth))

        def turned(values: Floats) -> Floats:
            return np.interp(own - self.turn, own, values, period=math.tau)

        room, far = (
            Boundary(turned(b.depth), turned(b.spread)) for b in (self.room, self.farthest)
        )
        roles = np.column_stack([turned(self.chance_of(role)) for role in Role])
        return RoomLayout(room, self.ceiling, far, roles, self.kinds)

    def chance_of(self, *roles: Role) -> Floats:
        """[columns]: the probability that a column has one of these roles."""
        if self.roles is None:
            return np.full(len(self.room.depth), float(Role.WALL in roles))
        return self.roles[:, list(roles)].sum(1)


@dataclass(frozen=True, eq=False)
class Correspondence:
    """One panorama of a pair: what its columns share with the other."""

    covisibility: Floats  # [columns], the probability that the other sees the same wall point
    match: Floats  # [columns], radians: that point's bearing in the other panorama
    certainty: Floats  # [columns], the probability that `match` is right
    floor_line: Boundary  # through open doors too; it may have more columns
    bearing: float  # radians: where the other camera stands
    distance: float  # to the other camera


@dataclass(frozen=True, eq=False)
class PairMatch:
    """The pair network's word on panoramas `a` and `b`, which are indices into the tour."""

    a: int
    b: int
    overlap: float  # log-odds that they see some of the same walls
    from_a: Correspondence
    from_b: Correspondence


@dataclass(frozen=True, eq=False)
class Sightline:
    """What keypoints tell of two cameras at any elevations: all but their distance.

    Its frames are the pictures' own, with z up.
    """

    heading: float  # radians, of `a_from_b`
    direction: Floats  # [3], a unit vector from a to b, in a's frame
    rays_a: Floats  # [points, 3], unit vectors to the points that both show
    rays_b: Floats
    support: int  # separate patches of those points
