"""Which part of which panorama shows a room or an opening best. Lengths are in metres."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely
from shapely import LineString, Polygon

from floorplan.core.geometry import Floats, Pixels, bearing_of, length_of, right_of
from floorplan.core.plan import Camera, Fixture, Floor, Opening
from floorplan.core.sampling import sample
from floorplan.looks.heights import edges
from floorplan.looks.lines import shifted

TOP, MARGIN = 2.4, 0.3  # of a wall's crop: its height, and what it shows past each end
BATH_TOP = 1.2  # of a bath's crop; a window above it would draw the model's eye
MIN_WIDTH = 1.6  # of a wall's crop, so that a narrow door is not stretched out of shape
MEASURED_TOP, MEASURED_SIDE = 3.0, 200  # of the picture that heights are read from, in pixels too
NEAREST, BEST_RANGE = 0.45, 1.8
DIPS = -0.75, 1.0  # radians: the top and the bottom of a room's crop
MAX_SPAN, MIN_SPAN = 3.4, 1.4  # radians across it
ON_THRESHOLD = 0.4
COARSE = 0.05


@dataclass(frozen=True)
class WallCrop:
    """A wall's plane, square on. Its figures are rounded, so that a rerun finds it in the cache."""

    digest: str
    left: tuple[float, float]  # in the camera's frame
    right: tuple[float, float]
    lens: float
    width: float  # of the opening at its middle
    top: float = TOP

    def coarse(self) -> WallCrop:
        """As exact as a model needs it, so that most stay the same when a pose shifts a little."""
        a, b, c, d, lens = (
            round(x / COARSE) * COARSE for x in (*self.left, *self.right, self.lens)
        )
        return WallCrop(self.digest, (a, b), (c, d), lens, 0, self.top)

    def rays(self, side: int) -> tuple[Floats, Floats]:
        points = np.linspace(self.left, self.right, side)
        heights = np.linspace(self.top, 0, side)[:, None]
        return bearing_of(points), np.arctan2(self.lens - heights, length_of(points))


@dataclass(frozen=True)
class SectorCrop:
    """A stretch of the panorama as it is."""

    digest: str
    start: float  # radians
    span: float

    def rays(self, side: int) -> tuple[Floats, Floats]:
        return self.start + np.linspace(0, self.span, side), np.linspace(*DIPS, side)[:, None]


type Crop = WallCrop | SectorCrop


def cut(crop: Crop, picture: Pixels, side: int) -> Pixels:
    fine = sample(picture, *crop.rays(3 * side))
    return np.asarray(cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA), np.uint8)


def measure(crop: WallCrop, picture: Pixels) -> Floats:
    """[3], as `heights.edges` gives them."""
    wall = sample(picture, *replace(crop, top=MEASURED_TOP).rays(MEASURED_SIDE))
    across = np.linspace(-0.5, 0.5, MEASURED_SIDE) * math.dist(crop.left, crop.right)
    return edges(wall, across, np.linspace(MEASURED_TOP, 0, MEASURED_SIDE), crop.width)


class Cropper:
    def __init__(self, floor: Floor) -> None:
        self.cameras = [c for c in floor.cameras if c.digest and not c.on_stairs]
        self.spots = np.reshape([c.floor_from_camera.position for c in self.cameras], (-1, 2))
        self.walls = floor.solid_walls()
        self.shut = floor.walls
        shapely.prepare([self.walls, self.shut])

    def of_opening(self, opening: Opening, from_left: bool = False) -> WallCrop | None:
        """From the camera that faces it most squarely, at about arm's length or two."""
        ends = np.array(opening.line.coords)
        middle, along = ends.mean(0), (ends[1] - ends[0]) / opening.line.length
        ways = self.spots - middle
        ranges, ahead = length_of(ways).clip(1e-6), ways @ right_of(along)
        near = middle + np.sign(ahead)[:, None] * right_of(along) * (opening.thickness / 2 + 0.05)
        sights = shapely.linestrings(np.stack([self.spots, near], 1))
        is_seen = (abs(ahead) > NEAREST) & ~shapely.intersects(self.shut, sights)
        is_seen &= (ahead < 0) | (not from_left)
        best = max(BEST_RANGE, opening.line.length)
        merits = is_seen * abs(ahead) / ranges * ranges.clip(max=best) / ranges.clip(best)
        if not merits.any():
            return None
        camera, side = self.cameras[k := int(merits.argmax())], np.sign(ahead[k])
        half = max(opening.line.length / 2 + MARGIN, MIN_WIDTH / 2)
        face = middle + side * right_of(along) * opening.thickness / 2
        across = face + np.outer([-half, half], side * along)
        left, right = camera.floor_from_camera.inverse().apply(across).round(2).tolist()
        return WallCrop(
            camera.digest or "",
            tuple(left),
            tuple(right),
            round(camera.height, 2),
            round(opening.line.length, 2),
        )

    def of_fixture(self, fixture: Fixture) -> WallCrop | None:
        """The plane halfway through it, from before it."""
        middle = shifted(fixture.back, fixture.depth / 2)
        crop = self.of_opening(Opening(middle, 0), from_left=True)
        return crop and replace(crop, top=BATH_TOP if fixture.kind == "bath" else TOP)

    def of_area(self, area: Polygon) -> list[SectorCrop]:
        """All round from within it, or else one view into it."""
        middle = np.array(shapely.maximum_inscribed_circle(area, 0.05).coords[0])
        outside = np.asarray(shapely.distance(area, shapely.points(self.spots)))
        sights = shapely.linestrings(np.stack([self.spots, middle + 0 * self.spots], 1))
        is_seen = ~shapely.intersects(self.walls, sights) | (outside == 0)
        if not is_seen.any():
            return []
        costs = length_of(self.spots - middle) + 3 * outside.clip(max=1)
        camera = self.cameras[k := int(np.where(is_seen, costs, np.inf).argmin())]
        if outside[k] == 0 and area.boundary.distance(camera.point) > ON_THRESHOLD / 2:
            return [_sector(camera, middle, turn, MAX_SPAN) for turn in (0, math.pi)]
        if outside[k] > ON_THRESHOLD and self.shut.intersects(LineString([self.spots[k], middle])):
            return []
        return [_sector(camera, middle, 0, (MAX_SPAN + MIN_SPAN) / 2)]


def _sector(camera: Camera, towards: Floats, turn: float, span: float) -> SectorCrop:
    ahead = float(bearing_of(camera.floor_from_camera.inverse().apply(towards)))
    return SectorCrop(camera.digest or "", round(ahead + turn - span / 2, 1), span)
