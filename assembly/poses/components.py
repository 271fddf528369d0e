"""Cameras that share one frame. Lengths are in camera heights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from floorplan.assembly.axes import QUARTER_TURN, main_axis
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.assembly.views import View, ViewParameters
from floorplan.core.geometry import Floats, Pose, turned
from floorplan.core.observations import RoomLayout


@dataclass(frozen=True, eq=False)
class Component:
    poses: Mapping[int, Pose]  # `component_from_camera`, with the main walls along x and y
    links: tuple[PairPose, ...]  # the measurements that hold it together
    confidence: Mapping[int, float]  # that each camera is joined rightly to the bulk

    @classmethod
    def squared(
        cls, poses: Floats, axes: Floats, links: list[PairPose], confidence: Mapping[int, float]
    ) -> Component:
        """The cameras that `confidence` names, about the first of them."""
        cameras = sorted(confidence)
        axis = main_axis(axes[cameras] + poses[cameras, 2], np.ones(len(cameras)))
        width, depth = np.ptp(turned(poses[cameras, :2], -axis), axis=0)
        axis += QUARTER_TURN * (depth > width)  # screens are wider than tall
        new_from_old = Pose(heading=-axis) @ Pose(*-poses[cameras[0], :2])
        return cls({k: new_from_old @ Pose(*poses[k]) for k in cameras}, tuple(links), confidence)

    def views(
        self, layouts: Sequence[RoomLayout], unit: float, params: ViewParameters
    ) -> dict[int, View]:
        """`unit` is the metres in one camera height."""
        return {
            camera: View(layouts[camera], pose.scaled(unit), unit, self.confidence[camera], params)
            for camera, pose in self.poses.items()
        }

    @property
    def cameras(self) -> list[int]:
        return list(self.poses)

    @property
    def rank(self) -> tuple[int, list[int]]:
        """Sorts the largest component first."""
        return -len(self.poses), self.cameras
