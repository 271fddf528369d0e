"""A point of the floor, named by a photograph and a direction in it.

It holds whatever the plan's frame and scale, since it is a fact about the photograph.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from floorplan.core.geometry import Floats, bearing_of, direction
from floorplan.core.plan import Camera, Floor, FloorPlan

NUMBER = r"-?\d{1,3}(?:[.,]\d+)?"
PATTERN = rf"(.+?) ?\( ?({NUMBER}) ?[°º]? ?[,;] ?({NUMBER}) ?[°º]? ?\)"
MIN_DIP = 0.5  # degrees: over a hundred camera heights away
BEHIND_WALL = 2.5  # metres that a camera counts as farther, if it does not see the point
WALL_DEPTH = 0.35  # metres of wall that a sight line may end in


class Misfit(ValueError):
    """Why a correction cannot be applied to this plan."""


@dataclass(frozen=True)
class Spot:
    file: str
    bearing: float  # degrees to the right of the picture's middle
    dip: float  # degrees below its horizon

    def __str__(self) -> str:
        return f"{self.file} ({self.bearing:.2f}°, {self.dip:.2f}°)"

    def __post_init__(self) -> None:
        if not (abs(self.bearing) <= 360 and MIN_DIP <= self.dip <= 90):
            raise ValueError(
                f"{self} is no point of the floor: give degrees to the right of the picture's "
                "middle, and then degrees below its horizon"
            )


def locate(plan: FloorPlan, spot: Spot) -> tuple[int, Floats]:
    """Its floor's index, and its place there."""
    for number, floor in enumerate(plan.floors):
        for camera in floor.cameras:
            if camera.file == spot.file:
                reach = camera.height / math.tan(math.radians(spot.dip))
                ahead = reach * direction(math.radians(spot.bearing))
                return number, camera.floor_from_camera.apply(ahead)
    raise Misfit(f"{spot.file} is not on the plan")


def spot_at(floor: Floor, point: Floats, without: str | None = None) -> Spot:
    """In the photograph that shows it best, unless that is the file `without`."""
    target = shapely.Point(point)

    def cost(camera: Camera) -> float:
        hidden = floor.walls.intersection(shapely.LineString([camera.point, target])).length
        is_blind = camera.on_stairs or hidden > WALL_DEPTH
        return camera.point.distance(target) / camera.confidence**2 + BEHIND_WALL * is_blind

    cameras = [c for c in floor.cameras if c.file != without and c.confidence]
    if not cameras:
        raise Misfit(f"{floor.name} has no photograph to point with")
    camera = min(cameras, key=cost)
    seen = camera.floor_from_camera.inverse().apply(point)
    dip = math.degrees(math.atan2(camera.height, float(np.hypot(*seen))))
    if dip < MIN_DIP:
        raise Misfit("that point lies far off the home")
    return Spot(camera.file, round(math.degrees(bearing_of(seen)), 2) + 0.0, round(dip, 2))
