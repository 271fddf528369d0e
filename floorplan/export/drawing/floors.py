"""One floor's layers, in its own frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.plan import Floor
from floorplan.core.shapes import TOUCHING, polygons_of
from floorplan.core.text import counted, printable
from floorplan.core.units import Units
from floorplan.export.drawing import symbols
from floorplan.export.drawing.labels import GUESSED, room_label
from floorplan.export.drawing.marks import GREY, INK, Area, Group, Mark, Text, line, text_width

PLAIN, APART = "#f6f3ee", "#eceff3"
TINTS = {"bath": "#e6f0f4", "laundry": "#e6f0f4", "kitchen": "#f7efdc", "bed": "#f3ebe6"}
DIMENSION_GAP = 0.55  # from the walls
TITLE_SIZE, NOTE_SIZE = 0.4, 0.2


@dataclass(frozen=True)
class DrawingOptions:
    units: Units = Units.METRIC
    cameras: bool = False  # whether their layer is shown


@dataclass(frozen=True, eq=False)
class DrawnFloor:
    group: Group
    bounds: tuple[float, float, float, float]  # with its title and dimensions
    keys: list[str]  # a line for each room that is marked by its number alone


def draw_floor(floor: Floor, number: int, look: DrawingOptions, first_room: int = 1) -> DrawnFloor:
    """Rooms are numbered through the whole plan, as in the table of rooms."""
    name = f"floor-{number}"

    def layer(title: str, parts: Iterable[Mark | Group], visible: bool = True) -> Group:
        return Group(f"{name}-{title.lower()}", title, list(parts), is_layer=True, visible=visible)

    def each(kind: str, signs: Iterable[Iterable[Mark]]) -> Iterator[Group]:
        for k, marks in enumerate(signs, 1):
            yield Group(f"{name}-{kind.lower()}-{k}", f"{kind} {k}", list(marks))

    cameras = [symbols.camera(camera) for camera in floor.cameras]
    swings = [area for door in floor.doors for area in symbols.swept_by(door)]
    flights = [flight.outline for flight in floor.stairs]
    in_the_way: list[Sequence[shapely.Geometry]] = [
        flights,
        swings,
        [camera.shape for camera in cameras if look.cameras],
    ]
    keep_off = [shapely.union_all([Polygon(), *shapes]) for shapes in in_the_way]
    labels, keys = [], []
    for k, room in enumerate(floor.rooms):
        key = str(first_room + k)
        if label := room_label(room, look.units, key, keep_off):
            labels.append(Group(f"{name}-label-{k + 1}", room.name, label.texts))
        if label is None or label.is_key:
            marked = room.name + GUESSED * room.is_guessed
            keys.append(f"{key}: {marked}, {look.units.size(*room.size)}")

    left, bottom, right, top = floor.walls.bounds
    below, beside = bottom - DIMENSION_GAP, left - DIMENSION_GAP
    overall = np.array([[[left, below], [right, below]], [[beside, bottom], [beside, top]]])
    title = list(_title(floor, look.units))
    layers = [
        layer("Rooms", _rooms(floor)),
        layer("Stairs", each("Flight", map(symbols.flight, floor.stairs))),
        layer("Doors", each("Door", map(symbols.door, floor.doors))),
        layer("Windows", each("Window", map(symbols.window, floor.windows))),
        layer("Walls", (Area(wall, INK) for wall in polygons_of(floor.solid_walls()))),
        layer("Labels", labels),
        layer("Dimensions", each("Length", (symbols.dimension(e, look.units) for e in overall))),
        layer("Title", title),
        layer("Cameras", cameras, look.cameras),
    ]
    ends = [left + text.size * text_width(text.text) for text in title]
    box = beside - 0.4, below - 0.15, max(right, *ends), float(title[0].at[1]) + TITLE_SIZE
    bounds = shapely.MultiPolygon([shapely.box(*box), *swings]).bounds
    return DrawnFloor(Group(name, floor.name, layers, is_layer=True), bounds, keys)


def _rooms(floor: Floor) -> Iterator[Mark | Group]:
    plain = PLAIN if floor.joined else APART
    for room in floor.rooms:
        tint = next((tint for word, tint in TINTS.items() if word in room.name.lower()), plain)
        yield Area(room.outline, tint, title=room.name)
    # The areas of an open plan meet along a line that is no wall.
    edges = shapely.union_all([room.outline.boundary for room in floor.rooms], grid_size=0.001)
    between = edges.difference(floor.walls.buffer(2 * TOUCHING, join_style="mitre"))
    for edge in shapely.get_parts(shapely.line_merge(between)):
        yield line(edge.coords, dashed=True)


def _title(floor: Floor, units: Units) -> Iterator[Text]:
    left, _, _, top = floor.walls.bounds
    top = max([top, *(a.bounds[3] - 0.3 for door in floor.doors for a in symbols.swept_by(door))])
    yield Text(printable(floor.name), np.array([left, top + 0.95]), TITLE_SIZE, INK, True, "start")
    total = f"{counted(len(floor.rooms), 'room')}; sum of room areas {units.area(floor.area)}"
    total += "" if floor.joined else "; position unknown"
    yield Text(total, np.array([left, top + 0.55]), NOTE_SIZE, GREY, anchor="start")
