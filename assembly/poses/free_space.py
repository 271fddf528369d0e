"""Tests placed cameras against each other's walls and free space. Lengths are camera heights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.core.geometry import Floats, bearing_of, column_at, length_of, right_of, turned
from floorplan.core.observations import Role, RoomLayout


@dataclass(frozen=True, eq=False)
class Comparison:
    """Shares of one camera's wall points, for each other camera: [first, second]."""

    seen_through: Floats  # they lie in the other's free space, so one of the two is wrong
    shared: Floats  # the other sees them too, from the same side


class FreeSpace:
    def __init__(self, layouts: Sequence[RoomLayout], params: PoseParameters) -> None:
        self.tolerance, stride = params.free_space_slack, params.free_space_stride
        self.depth = np.array([layout.farthest.depth for layout in layouts])
        spread = np.array([layout.farthest.spread for layout in layouts])
        points = np.array([layout.farthest.points for layout in layouts])
        inward = right_of(np.roll(points, -1, 1) - np.roll(points, 1, 1))
        self.points, self.inward = points[:, ::stride], inward[:, ::stride]
        self.slack = (self.tolerance + 2 * spread * self.depth)[:, ::stride]
        # A door may be shut in one photograph and open in the next, so it contradicts nothing.
        shut = np.array([layout.chance_of(Role.CLOSED_DOOR) for layout in layouts])
        self.fixed = 1 - shut[:, ::stride]
        # Surely free: short of the wall by its error, and of any nearer wall just beside it.
        sure = self.depth * (1 - 2 * spread).clip(0.3)
        self.free = np.min([np.roll(sure, side, 1) for side in range(-2, 3)], 0)

    def compare(self, first: list[int], second: list[int], poses: Floats) -> Comparison:
        """`poses` [cameras, 3] holds both components' `Pose.vector`s in one frame."""
        there, back = self._look(first, second, poses), self._look(second, first, poses)
        return Comparison(
            (there.seen_through + back.seen_through.T) / 2, (there.shared + back.shared.T) / 2
        )

    def _look(self, owners: list[int], others: list[int], poses: Floats) -> Comparison:
        position, heading = poses[:, None, :2], poses[:, 2:]
        walls = turned(self.points[owners], heading[owners]) + position[owners]
        rays = walls[:, None] - position[others]  # [owners, others, points, 2]
        columns = column_at(bearing_of(rays) - heading[others], self.depth.shape[1])
        ranges, rows = length_of(rays), np.array(others)[:, None]
        seen_through = ranges < self.free[rows, columns] - self.slack[owners][:, None]
        # A thin wall's two faces are within the slack of each other, but nobody sees both.
        inward = turned(self.inward[owners], heading[owners])
        facing = np.einsum("abpi,api->abp", rays, inward) < 0
        shared = facing & (abs(ranges - self.depth[rows, columns]) < self.tolerance)
        return Comparison((seen_through * self.fixed[owners][:, None]).mean(2), shared.mean(2))
