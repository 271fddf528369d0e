"""A placed panorama's room, in the floor's frame and in metres."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from floorplan.core.geometry import (
    Floats,
    Ints,
    Pose,
    bearing_of,
    cast,
    column_at,
    column_bearings,
    direction,
    length_of,
    runs_around,
)
from floorplan.core.observations import Role, RoomLayout


@dataclass(frozen=True)
class ViewParameters:
    """Lengths are in metres."""

    max_range: float = 20.0  # a floor line farther off is within two rows of the horizon
    depth_sigma: float = 0.015  # what the network's spread leaves out, such as skirting boards
    depth_sigma_share: float = 0.005  # of the depth, for a tripod that is a little off level
    jump_step: float = 0.17  # of log depth in one column; a corridor's walls recede more slowly
    min_jump: float = 0.25  # of log depth over all such columns, for the edge of a gap
    min_glimpse: float = 2.0  # past a gap; a shallower space is a nook of the room
    max_gap: float = 2.5  # a wider opening makes one room of its two sides
    min_beyond_doorway: float = 0.1  # by which the far floor line passes a true doorway
    blind_doorway_weight: float = 0.4  # of a doorway with nothing behind: often a wardrobe


@dataclass(frozen=True, eq=False)
class View:
    layout: RoomLayout
    floor_from_camera: Pose
    height: float  # the metres in one of the layout's lengths
    confidence: float = 1.0  # that it is placed rightly
    params: ViewParameters = ViewParameters()

    @cached_property
    def position(self) -> Floats:
        return self.floor_from_camera.position

    @property
    def floor_from_picture(self) -> Pose:
        return self.floor_from_camera @ Pose(heading=-self.layout.turn)

    @cached_property
    def rays(self) -> Floats:
        """[columns, 2], unit vectors."""
        return direction(column_bearings(len(self.depth)) + self.floor_from_camera.heading)

    @cached_property
    def depth(self) -> Floats:
        """[columns], to the edge of the room."""
        return (self.layout.room.depth * self.height).clip(max=self.params.max_range)

    @cached_property
    def error(self) -> Floats:
        """[columns], the expected error of `depth`."""
        share = self.layout.room.spread + self.params.depth_sigma_share
        return self.params.depth_sigma + share * self.depth

    @cached_property
    def points(self) -> Floats:
        """[columns, 2], the edge of the room."""
        return self.position + self.depth[:, None] * self.rays

    @cached_property
    def own_depth(self) -> Floats:
        """[columns]: `depth`, but only up to each gap through which more floor is glimpsed."""
        logs, depth, count = np.log(self.depth), self.depth.copy(), len(self.depth)
        steps = np.roll(logs, -1) - logs
        edges = [
            (run[0], 1) if way > 0 else ((run[-1] + 1) % count, -1)
            for way in (1, -1)
            for run in runs_around(way * steps > self.params.jump_step)
            if way * steps[run].sum() > self.params.min_jump
        ]
        for (left, out), (right, back) in permutations(edges, 2):
            between = np.arange(left + 1, left + (right - left) % count) % count
            gap = self.points[[left, right]] - self.position
            if (
                out > back
                and 0 < len(between) < count / 3
                and math.dist(*gap) < self.params.max_gap
            ):
                to_gap = cast(gap[None], bearing_of(self.rays[between]))[:, 0]
                beyond = self.depth[between] - to_gap
                if (beyond > -0.05 * to_gap).all() and beyond.max() > self.params.min_glimpse:
                    depth[between] = np.minimum(depth[between], to_gap)
        return depth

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
                if beyond[run].max() <= self.params.min_beyond_doorway:
                    doorway[run] *= self.params.blind_doorway_weight
        return doorway + self.layout.chance_of(Role.CLOSED_DOOR)

    @cached_property
    def window_chance(self) -> Floats:
        """[columns]"""
        return self.layout.chance_of(Role.WINDOW)

    def columns_of(self, points: Floats, count: int | None = None) -> Ints:
        """The column in which each of these points [..., 2] appears, of `count` if given."""
        bearings = bearing_of(points - self.position) - self.floor_from_camera.heading
        return column_at(bearings, count or len(self.depth))


def sightings(views: Sequence[View], points: Floats) -> tuple[tuple[Ints, Ints], Floats]:
    """Where each view sees each point [n, 2]: an index into [views, columns], and the range."""
    rays = points - np.array([view.position for view in views])[:, None]
    headings = np.array([view.floor_from_camera.heading for view in views])
    columns = column_at(bearing_of(rays) - headings[:, None], len(views[0].depth))
    return (np.arange(len(views))[:, None], columns), length_of(rays)
