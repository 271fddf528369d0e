"""Chooses each room's label and a place where it fits. Lengths are in metres on the plan."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon

from floorplan.geometry import Floats
from floorplan.plan import Room
from floorplan.shapes import polygons_of
from floorplan.units import Units

SIZES = (0.24, 0.19, 0.15)  # of letters; the last is 1.5 mm on paper
LETTER_WIDTH, LINE_HEIGHT = 0.6, 1.25  # in sizes; wide enough for the usual sans-serif fonts
MIN_BOX_SHARE = 0.85  # of its bounding box that a room fills, for a width and depth to describe it


@dataclass(frozen=True, eq=False)
class Label:
    lines: list[str]
    centre: Floats  # [2]
    size: float
    upright: bool  # false: it reads from bottom to top, in a narrow room


def room_label(room: Room, units: Units, stairs: Sequence[Polygon] = ()) -> Label | None:
    """The fullest label that stays inside the room, and off its stairs if they leave any floor."""
    outline, area = room.outline, units.area(room.outline.area)
    wordings = [[room.name, area], [area], area.split(" ", 1)]
    left, bottom, right, top = outline.bounds
    if outline.area > MIN_BOX_SHARE * outline.envelope.area:
        sides = f"{units.length(right - left)} × {units.length(top - bottom)}"
        wordings.insert(0, [room.name, sides, area])
    free = polygons_of(outline.difference(shapely.union_all([Polygon(), *stairs])))
    outline = max(free, key=lambda part: part.area, default=outline)
    centres = _roomiest_points(outline)
    for lines in wordings:
        for upright in True, False:
            for size in SIZES:
                half = (
                    size
                    / 2
                    * np.array([LETTER_WIDTH * max(map(len, lines)), LINE_HEIGHT * len(lines)])
                )
                half = half if upright else half[::-1]
                fits = shapely.contains(
                    outline, shapely.box(*(centres - half).T, *(centres + half).T)
                )
                if fits.any():
                    return Label(lines, centres[fits.argmax()], size, upright)
    return None


def _roomiest_points(outline: Polygon) -> Floats:
    """Points [n, 2] of a room, first those far from its walls and near its middle."""
    left, bottom, right, top = outline.bounds
    grid = np.meshgrid(np.linspace(left, right, 21), np.linspace(bottom, top, 21))
    inside = np.stack(grid, -1)[shapely.contains_xy(outline, grid[0], grid[1])]
    points = shapely.points(inside)
    merit = shapely.distance(outline.boundary, points) - 0.1 * shapely.distance(
        outline.centroid, points
    )
    return inside[np.argsort(-merit, kind="stable")]
