"""PanoContext, Stanford 2D-3D and MatterportLayout, in the corner-list form of HorizonNet.

`label_cor/NAME.txt` has a `column row` line for each corner's ceiling point and then its floor
point, in a picture of 1024 x 512. Each panorama is a home of its own.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.geometry import Pose, column_bearing, direction
from floorplan.core.shapes import sides_of
from floorplan.datasets.shots import Outline, Shot
from floorplan.datasets.tours import MALFORMED, NOMINAL_HEIGHT, Broken, Dataset, Tour, fault_of

PICTURES, LABELS = "img", "label_cor"
COLUMNS, ROWS = 1024, 512
# These two circulate in one folder, and are told apart by how their pictures' names begin.
SUBSETS = {"pano_": "PanoContext", "camera_": "Stanford 2D-3D"}


@dataclass
class CornerLists(Dataset):
    """`homes` are the pictures' file names."""

    def read(self, home: str) -> list[Tour]:
        file = self.folder / PICTURES / home
        try:
            text = (self.folder / LABELS / home).with_suffix(".txt").read_text("utf-8-sig")
            polygon, ceiling = read_corners(text)
        except MALFORMED as error:
            self.skipped[home] = fault_of(error)
            return []
        room = Outline(sides_of(polygon))
        shot = Shot(home, home, Pose(), NOMINAL_HEIGHT, metric=False, room=room, ceiling=ceiling)
        return [Tour((shot,), (file,), (polygon,), subset=subset_of(home))]


def subset_of(picture: str) -> str:
    return next((name for start, name in SUBSETS.items() if picture.startswith(start)), "")


def read_corners(text: str) -> tuple[Polygon, float]:
    """The room about its camera, and its ceiling's height."""
    lines = [line.split() for line in text.splitlines() if line.strip()]
    if len(lines) < 6 or len(lines) % 2 or any(len(line) != 2 for line in lines):
        raise Broken("expected two `column row` lines for each of at least three corners")
    columns, rows = np.array(lines, float).T
    dips = math.pi * ((rows + 0.5) / ROWS - 0.5)
    ups, downs = -dips[0::2], dips[1::2]
    in_picture = (abs(dips) < math.pi / 2) & (columns >= -1) & (columns <= COLUMNS)
    if not (in_picture.all() and (ups > 0).all() and (downs > 0).all()):
        raise Broken(f"expected ceiling, then floor, in a picture of {COLUMNS} x {ROWS}")
    depth = NOMINAL_HEIGHT / np.tan(downs)
    polygon = Polygon(depth[:, None] * direction(column_bearing(columns[1::2], COLUMNS)))
    if not (polygon.is_valid and polygon.contains(shapely.Point(0, 0))):
        raise Broken("its corners cross, or do not go round the camera")
    return polygon, NOMINAL_HEIGHT + float(np.mean(depth * np.tan(ups)))
