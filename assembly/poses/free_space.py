"""Tests placed cameras against each other's walls and free space. Lengths are camera heights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.core.geometry import Floats, Ints, column_at
from floorplan.core.observations import Role, RoomLayout


@dataclass(frozen=True, eq=False)
class Comparison:
    """Shares of one camera's wall points, for each other camera: [first, second]."""

    seen_through: Floats  # they lie in the other's free space, so one of the two is wrong
    shared: Floats  # the other sees them too, from the same side


@dataclass(frozen=True, eq=False)
class _Placed:
    """n cameras in one frame. x and y lie along the first axis, where numpy is fastest."""

    cameras: Ints  # [n]
    position: Floats  # [2, n]
    heading: Floats  # [n]
    walls: Floats  # [2, n, points]
    inward: Floats  # [2, n, points]
    low: Floats  # [2, n]: the corners of a box around all that each sees
    high: Floats


class FreeSpace:
    def __init__(self, layouts: Sequence[RoomLayout], params: PoseParameters) -> None:
        self.tolerance, self.stride = params.free_space_slack, params.free_space_stride
        self.depth = np.array([layout.farthest.depth for layout in layouts])
        spread = np.array([layout.farthest.spread for layout in layouts])
        points = np.array([layout.farthest.points for layout in layouts])
        inward = np.array([layout.farthest.inward for layout in layouts])
        # [x or y, point or normal, cameras, columns]
        self.vectors = np.stack([points, inward]).transpose(3, 0, 1, 2).copy()
        self.slack = (self.tolerance + 2 * spread * self.depth)[:, :: self.stride]
        # A door may be shut in one photograph and open in the next, so it contradicts nothing.
        shut = np.array([layout.chance_of(Role.CLOSED_DOOR) for layout in layouts])
        self.fixed = 1 - shut[:, :: self.stride]
        # Surely free: short of the wall by its error, and of any nearer wall just beside it.
        sure = self.depth * (1 - 2 * spread).clip(0.3)
        self.free = np.min([np.roll(sure, side, 1) for side in range(-2, 3)], 0)
        # By so much, the floor that a camera speaks for may pass the box around its wall points.
        self.margin = self.tolerance + self.depth.max(1) * math.tau / self.depth.shape[1]

    def compare(self, first: list[int], second: list[int], poses: Floats) -> Comparison:
        """`poses` [cameras, 3] holds both components' `Pose.vector`s in one frame."""
        ours, theirs = self._placed(first, poses), self._placed(second, poses)
        there, back = self._look(ours, theirs), self._look(theirs, ours)
        return Comparison(
            (there.seen_through + back.seen_through.T) / 2, (there.shared + back.shared.T) / 2
        )

    def _placed(self, cameras: list[int], poses: Floats) -> _Placed:
        position, heading = poses[cameras, :2].T, poses[cameras, 2]
        cos, sin = np.cos(heading)[:, None], np.sin(heading)[:, None]
        x, y = self.vectors[:, :, cameras]
        points, inward = np.stack([cos * x + sin * y, cos * y - sin * x], 1)
        points += position[..., None]
        low = np.minimum(points.min(2), position) - self.margin[cameras]
        high = np.maximum(points.max(2), position) + self.margin[cameras]
        walls, inward = points[..., :: self.stride], inward[..., :: self.stride]
        return _Placed(np.array(cameras), position, heading, walls, inward, low, high)

    def _look(self, owners: _Placed, others: _Placed) -> Comparison:
        """Only cameras whose boxes meet are compared, so the work grows with their number."""
        meet = (owners.low[..., None] < others.high[:, None]) & (
            owners.high[..., None] > others.low[:, None]
        )
        a, b = np.nonzero(meet.all(0))
        x, y = owners.walls[:, a] - others.position[:, b, None]  # each [pairs, points]
        columns = column_at(np.arctan2(x, y) - others.heading[b, None], self.depth.shape[1])
        ranges, own, rows = np.sqrt(x * x + y * y), owners.cameras[a], others.cameras[b, None]
        seen_through = ranges < self.free[rows, columns] - self.slack[own]
        # A thin wall's two faces are within the slack of each other, but nobody sees both.
        facing = x * owners.inward[0, a] + y * owners.inward[1, a] < 0
        shared = facing & (abs(ranges - self.depth[rows, columns]) < self.tolerance)
        shares = np.zeros((2, *meet.shape[1:]))
        shares[:, a, b] = (seen_through * self.fixed[own]).mean(1), shared.mean(1)
        return Comparison(*shares)
