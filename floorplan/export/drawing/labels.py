"""Chooses each room's label and a place where it fits. Lengths are in metres on the plan."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from floorplan.core.geometry import Floats, length_of
from floorplan.core.plan import Room
from floorplan.core.text import printable
from floorplan.core.units import Units
from floorplan.export.drawing.marks import GREY, INK, Text, text_width
from floorplan.export.sizes import is_rectangular, main_size

SIZES = (0.24, 0.2, 0.17, 0.15)  # of letters; the last is 1.5 mm at 1:100
SMALL_PRINT = 0.88  # the figures' size, against the name's
LINE_HEIGHT, BASELINE = 1.25, 0.92  # in sizes; the second from the top of a line
PADDING = 0.035  # around a label
GUESSED = "*"  # after the name of a room that is partly guessed
NOT_COUNTED = "not counted"  # under the figures of a room that is in no total
SHORT = {"Closet": "CL", "Bathroom": "Bath", "Laundry": "Ldry", "Room": "Rm"}


@dataclass(frozen=True, eq=False)
class Label:
    texts: list[Text]
    box: Polygon  # that holds them
    is_key: bool  # the room's name did not fit, and is listed under the drawing


@dataclass(frozen=True)
class _Wording:
    name: Sequence[str]  # its lines
    figures: Sequence[str] = ()

    def lines(self) -> list[tuple[str, float]]:
        """Each with its size, as a share of the label's."""
        return [(n, 1.0) for n in self.name] + [(f, SMALL_PRINT) for f in self.figures]


def room_label(
    room: Room, units: Units, key: str, keep_off: Sequence[BaseGeometry] = ()
) -> Label | None:
    """The fullest label that stays inside the room.

    It keeps off all of `keep_off` if it can, and otherwise gives them up from the last. Only its
    key may stand on the first.
    """
    places: list[BaseGeometry] = [room.outline]
    for shape in keep_off:
        if shape.intersects(places[0]):
            places.insert(0, places[0].difference(shape))
    spots = [(place, _roomiest_points(place)) for place in places if not place.is_empty]
    barred = room.outline if keep_off and keep_off[0].intersects(room.outline) else None
    fallback = _Wording([key])
    for wording in *_wordings(room, units), fallback:
        lines = wording.lines()
        width = max(text_width(text) * share for text, share in lines)
        height = LINE_HEIGHT * sum(share for _, share in lines)
        for place, centres in spots:
            if place is barred and wording is not fallback:
                continue
            for upright in True, False:
                for size in SIZES:
                    half = size / 2 * np.array([width, height])[:: 1 if upright else -1] + PADDING
                    boxes = shapely.box(*(centres - half).T, *(centres + half).T)
                    if (fits := shapely.contains(place, boxes)).any():
                        texts = _set(wording, centres[fits.argmax()], size, upright)
                        return Label(list(texts), boxes[fits.argmax()], wording is fallback)
    return None


def _wordings(room: Room, units: Units) -> Iterator[_Wording]:
    name, area = " ".join(printable(room.name).split()), units.area(room.area)
    mark = GUESSED * room.is_guessed
    word = name.rstrip(" 0123456789")
    short = [(SHORT[word] + name.removeprefix(word) + mark,)] if word in SHORT else []
    name += mark
    widths = (len(name) + 1, len(name) * 2 // 3 + 1, len(name) // 2 + 1, len(name) // 3 + 1)
    wrapped = (tuple(textwrap.wrap(name, width, break_long_words=False)) for width in widths)
    names = [lines or ("",) for lines in dict.fromkeys(wrapped)]
    in_all = area if is_rectangular(room) else f"{area} in all"
    for figures in [units.size(*main_size(room)), in_all], [area], []:
        for lines in names + short * (len(figures) < 2):
            yield _Wording(lines, figures + [NOT_COUNTED] * (not room.counted))


def _set(wording: _Wording, centre: Floats, size: float, upright: bool) -> Iterator[Text]:
    up = np.array([0, 1] if upright else [-1, 0])
    top = size * LINE_HEIGHT * sum(share for _, share in wording.lines()) / 2
    for number, (text, share) in enumerate(wording.lines()):
        at, is_name = centre + up * (top - size * share * BASELINE), number < len(wording.name)
        yield Text(text, at, size * share, INK if is_name else GREY, is_name, upright=upright)
        top -= size * share * LINE_HEIGHT


def _roomiest_points(place: BaseGeometry) -> Floats:
    """Points [n, 2] of a room, first those far from its walls and near its middle."""
    shapely.prepare(place)
    left, bottom, right, top = place.bounds
    grid = np.meshgrid(np.linspace(left, right, 15), np.linspace(bottom, top, 15))
    inside = np.stack(grid, -1)[shapely.contains_xy(place, grid[0], grid[1])]
    points = shapely.points(inside)
    off_middle = length_of(inside - shapely.get_coordinates(place.centroid))
    merit = shapely.distance(place.boundary, points) - 0.3 * off_middle
    return inside[np.argsort(-merit, kind="stable")]
