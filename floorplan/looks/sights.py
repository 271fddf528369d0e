"""The detector's boxes in one panorama, against where things would appear. Metres."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from floorplan.core.geometry import Bools, Floats, bearing_of, length_of, wrap
from floorplan.core.plan import Camera
from floorplan.looks.bands import BOTTOM, TOP
from floorplan.models.owl.prompts import THINGS

COLUMNS = {thing: column for column, thing in enumerate(THINGS, 4)}
RIVAL = 0.6  # of a box's best chance; a thing with less is not what the box shows
EDGE_POINTS = np.linspace(0, 1, 4, endpoint=False)[:, None]


@dataclass(frozen=True, eq=False)
class Sight:
    """Boxes are [n, 4]: the least and the greatest bearing on the floor, and likewise the dip."""

    position: Floats  # [2]
    lens: float
    boxes: Floats
    found: Floats  # [n, 4 + THINGS], as `bands.detect` gives them

    @classmethod
    def of(cls, camera: Camera, found: Floats) -> Self:
        pose, found = camera.floor_from_camera, found.astype(float)
        bearing, dip, width, height = found[:, :4].T
        across = bearing[:, None] + pose.heading + np.outer(width, [-0.5, 0.5])
        down = (dip[:, None] + np.outer(height, [-0.5, 0.5])).clip(TOP, BOTTOM)
        return cls(pose.position, camera.height, np.c_[across, down], found)

    def chances(self, *things: str) -> Floats:
        """[n]: that each box shows one of these."""
        own = self.found[:, [COLUMNS[thing] for thing in things]].max(1)
        return own * (own > RIVAL * self.found[:, 4:].max(1))

    def dips(self, points: Floats, height: float) -> Floats:
        """Of points [..., 2] at this height above the floor."""
        return np.arctan2(self.lens - height, length_of(points - self.position)).clip(TOP, BOTTOM)

    def box_of(self, corners: Floats, heights: tuple[float, float]) -> Floats:
        """[m, 4], around upright prisms with corners [m, 4, 2] and between two heights."""
        sides = np.roll(corners, -1, 1) - corners
        points = (corners[:, :, None] + EDGE_POINTS * sides[:, :, None]).reshape(-1, 16, 2)
        middle = bearing_of(corners.mean(1) - self.position)[:, None]
        across = middle + wrap(bearing_of(corners - self.position) - middle)
        top, bottom = self.dips(points, heights[1]).min(1), self.dips(points, heights[0]).max(1)
        return np.c_[across.min(1), across.max(1), top, bottom]

    def support(self, corners: Floats, heights: tuple[float, float], *things: str) -> Floats:
        """[m]: for each prism, the best of a box's chance times the IoU of the two."""
        chances = self.chances(*things)
        seen, expected = self.boxes[chances > 0][None], self.box_of(corners, heights)[:, None]
        apart = seen[..., :2].mean(-1) - expected[..., :2].mean(-1)
        expected = expected + (apart - wrap(apart))[..., None] * [1, 1, 0, 0]
        lows = np.maximum(seen[..., ::2], expected[..., ::2])
        shared = (np.minimum(seen[..., 1::2], expected[..., 1::2]) - lows).clip(0).prod(-1)
        areas = sum((each[..., 1::2] - each[..., ::2]).prod(-1) for each in (seen, expected))
        return (chances[chances > 0] * shared / (areas - shared + 1e-9)).max(1, initial=0)

    def spans(self, points: Floats) -> Bools:
        """[m, n]: whether each box takes in the bearing of each point [m, 2]."""
        past = (bearing_of(points - self.position)[:, None] - self.boxes[:, 0]) % (2 * np.pi)
        return past < self.boxes[:, 1] - self.boxes[:, 0]
