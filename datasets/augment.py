"""Changes to a floor that keep its labels true: turning cameras, mirroring and stretching it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from floorplan.assembly.axes import main_axis
from floorplan.core.geometry import Floats, Pixels, Pose, bearing_of, length_of, turned
from floorplan.datasets.shots import Shot


@dataclass(frozen=True)
class Augmentation:
    """Every camera is turned at random. The factors are the largest, and 1 is none."""

    stretch: float = 1.0  # along each of the two main wall directions: HorizonNet's pano stretch
    mirror: bool = False
    gamma: float = 1.0

    def changes(self, shots: Sequence[Shot], rng: np.random.Generator) -> list[tuple[Shot, Floats]]:
        """Shots of one floor, changed alike, each with the change [2, 2] to its camera's frame."""
        factors = [_factor(self.stretch, rng) for _ in range(2)]
        if self.mirror and rng.random() < 0.5:
            factors[0] *= -1
        axis = _wall_axis(shots[0])
        world = _turn(axis) @ np.diag(factors) @ _turn(-axis)
        changed: list[tuple[Shot, Floats]] = []
        for shot in shots:
            x, y = world @ shot.frame_from_camera.position
            pose = Pose(x, y, rng.uniform(-math.pi, math.pi))
            change = _turn(-pose.heading) @ world @ _turn(shot.frame_from_camera.heading)
            changed.append((_moved(shot, pose, change), change))
        return changed

    def relit(self, picture: Pixels, rng: np.random.Generator) -> Pixels:
        curve = 255 * np.linspace(0, 1, 256) ** _factor(self.gamma, rng)
        return curve.round().astype(np.uint8)[picture]


def rolled(shot: Shot, angle: float) -> Shot:
    """The shot whose picture has moved to the right by `angle` radians."""
    return _moved(shot, shot.frame_from_camera @ Pose(heading=-angle), _turn(angle))


def _moved(shot: Shot, pose: Pose, change: Floats) -> Shot:
    tilt = np.linalg.solve(change.T, shot.tilt)
    return replace(
        shot,
        frame_from_camera=pose,
        room=shot.room and shot.room.changed(change),
        sight=shot.sight and shot.sight.changed(change),
        doors=tuple(replace(door, ends=door.ends @ change.T) for door in shot.doors),
        areas=tuple(replace(area, corners=area.corners @ change.T) for area in shot.areas),
        flights=None if shot.flights is None else shot.flights @ change.T,
        tilt=(tilt[0], tilt[1]),
    )


def _turn(angle: float) -> Floats:
    """The matrix that turns a point clockwise."""
    return turned(np.eye(2), angle).T


def _factor(largest: float, rng: np.random.Generator) -> float:
    return float(rng.uniform(1, largest) ** rng.choice([-1, 1]))


def _wall_axis(shot: Shot) -> float:
    """In the floor's frame."""
    if shot.room is None:
        return 0.0
    along = shot.room.sides[:, 1] - shot.room.sides[:, 0]
    return main_axis(bearing_of(along), length_of(along)) + shot.frame_from_camera.heading
