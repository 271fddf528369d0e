"""The size that is printed for a room, in metres."""

from functools import lru_cache

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.geometry import Floats, bearing_of, length_of, turned, wrap
from floorplan.core.plan import Room
from floorplan.core.shapes import sides_of

RECTANGULAR = 0.9  # a room that fills this share of its greatest width and depth is given those
LEEWAY = 0.03  # by which a wall may cut into the main part
EVEN_LINES, MAX_CORNERS = 13, 30  # candidates for the main part's sides, along each axis


def is_rectangular(room: Room) -> bool:
    width, depth = room.size
    return Polygon(room.outline.exterior).area >= RECTANGULAR * width * depth


def main_size(room: Room) -> tuple[float, float]:
    """Its width and depth, or else those of the largest rectangle in it."""
    if is_rectangular(room):
        return room.size
    return _largest_rectangle(Polygon(room.outline.exterior)) or room.size


@lru_cache(maxsize=256)
def _largest_rectangle(outline: Polygon) -> tuple[float, float] | None:
    """Of those that run along its main walls."""
    walls = np.diff(sides_of(outline), axis=1)[:, 0]
    skews = wrap(bearing_of(walls), np.pi / 2)
    support = (abs(skews - skews[:, None]) < 0.01) @ length_of(walls)
    square = Polygon(turned(shapely.get_coordinates(outline), -skews[support.argmax()]))
    xs, ys = map(_candidates, shapely.get_coordinates(square.simplify(LEEWAY / 3)).T)
    cells = shapely.box(xs[:-1, None], ys[:-1], xs[1:, None], ys[1:])
    outside = ~shapely.covers(square.buffer(LEEWAY, join_style="mitre"), cells)
    table = np.pad(outside.cumsum(0).cumsum(1), [(1, 0), (1, 0)])  # a summed-area table
    (left, right), (bottom, top) = (np.triu_indices(len(lines), 1) for lines in (xs, ys))
    strips = table[right] - table[left]
    widths, depths = xs[right] - xs[left], ys[top] - ys[bottom]
    areas = np.outer(widths, depths) * (strips[:, top] == strips[:, bottom])
    across, up = np.unravel_index(areas.argmax(), areas.shape)
    return (float(widths[across]), float(depths[up])) if areas.any() else None


def _candidates(corners: Floats) -> Floats:
    """The corners' coordinates, and more between them for walls that run aslant."""
    own = np.unique(corners.round(3))
    own = own[np.unique(np.linspace(0, len(own) - 1, MAX_CORNERS).round().astype(int))]
    even = np.linspace(own[0], own[-1], EVEN_LINES)
    return np.union1d(own, even[abs(even[:, None] - own).min(1) > LEEWAY])
