"""One floor's layers, in its own frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.geometry import Floats
from floorplan.core.plan import Floor, Opening
from floorplan.core.shapes import TOUCHING, polygons_of
from floorplan.core.text import counted, printable
from floorplan.core.units import Units
from floorplan.export.areas import floor_areas
from floorplan.export.drawing import cad, doors, fixtures, symbols
from floorplan.export.drawing.labels import GUESSED, NOT_COUNTED, room_label
from floorplan.export.drawing.marks import (
    GREY,
    INK,
    Area,
    Block,
    Dimension,
    Group,
    Mark,
    Text,
    line,
    text_width,
)
from floorplan.export.kinds import kind_of
from floorplan.export.openings import tag
from floorplan.export.sizes import main_size

PLAIN, APART = "#f6f3ee", "#eceff3"
TINTS = {
    "bath": "#e6f0f4", "laundry": "#e6f0f4", "utility": "#e6f0f4", "kitchen": "#f7efdc",
    "pantry": "#f7efdc", "bedroom": "#f3ebe6", "balcony": "#e9f1e4", "garage": "#ebebe9",
}  # fmt: skip
DIMENSION_GAP = 0.55  # from the walls
TITLE_SIZE, NOTE_SIZE = 0.4, 0.2


@dataclass(frozen=True)
class DrawingOptions:
    units: Units = Units.METRIC
    cameras: bool = False  # whether their layer is shown
    for_cad: bool = False  # with the length of every wall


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

    def openings(kind: str, found: Iterable[tuple[Opening, Iterable[Mark]]]) -> Iterator[Group]:
        for k, (opening, marks) in enumerate(found, 1):
            title = f"{kind}_{opening.kind}" if opening.kind else kind
            block = cad.block(opening, floor, title, tag(kind[0], number, k))
            yield Group(f"{name}-{kind.lower()}-{k}", f"{kind} {k}", list(marks), in_cad=block)

    cameras = [symbols.camera(camera) for camera in floor.cameras]
    entrances = [doors.entrance(door, floor) for door in floor.doors if door.entrance]
    swings = [area for door in floor.doors for area in doors.swept_by(door)]
    swings += [box for _, box in entrances]
    flights = [flight.outline for flight in floor.stairs]
    in_the_way: list[Sequence[shapely.Geometry]] = [
        [*flights, *(fixture.outline for fixture in floor.fixtures)],
        swings,
        [camera.shape for camera in cameras if look.cameras],
    ]
    keep_off = [shapely.union_all([Polygon(), *shapes]) for shapes in in_the_way]
    labels, keys = [], []
    for k, room in enumerate(floor.rooms):
        key = str(first_room + k)
        label = room_label(room, look.units, key, keep_off)
        is_flight = (
            kind_of(room) == "stairs" and room.counted and room.outline.intersects(flights).any()
        )
        if is_flight and label and label.is_key:
            continue  # its treads say as much
        if label:
            labels.append(Group(f"{name}-label-{k + 1}", room.name, label.texts))
        if label is None or label.is_key:
            marked = room.name + GUESSED * room.is_guessed
            size = look.units.size(*main_size(room))
            keys.append(f"{key}: {marked}, {size}" + f", {NOT_COUNTED}" * (not room.counted))

    left, bottom, right, top = floor.walls.bounds
    outer = shapely.total_bounds([floor.walls, *swings])
    beside, below = np.minimum(np.subtract([left, bottom], DIMENSION_GAP), outer[:2] - [0.2, 0.4])
    overall = [
        Dimension(np.array([[left, bottom], [right, bottom]]), below - bottom, symbols.FIGURES),
        Dimension(np.array([[left, bottom], [left, top]]), left - beside, symbols.FIGURES),
    ]
    lengths = [
        Group(f"{name}-length-{k}", f"Length {k}", [*symbols.dimension(d, look.units)], in_cad=d)
        for k, d in enumerate(overall, 1)
    ]
    headline = max(top, outer[3] - 0.3) + 0.95
    title, end = _title(floor, np.array([left, headline]), outer[2], look.units)
    signs = each("Entrance", (marks for marks, _ in entrances))
    layers = [
        layer("Rooms", _rooms(floor)),
        layer("Fixtures", _fixtures(floor, name)),
        layer("Stairs", each("Flight", (symbols.flight(f, floor.stairs) for f in floor.stairs))),
        layer(
            "Doors", [*openings("Door", ((d, doors.door(d, floor)) for d in floor.doors)), *signs]
        ),
        layer("Windows", openings("Window", ((w, doors.window(w)) for w in floor.windows))),
        layer("Walls", (Area(wall, INK) for wall in polygons_of(floor.solid_walls()))),
        layer("Labels", labels),
        layer("Dimensions", lengths),
        layer("Title", title),
        layer("Cameras", cameras, look.cameras),
    ]
    if look.for_cad:
        walls = enumerate(cad.wall_lengths(floor), 1)
        layers.append(
            layer("Wall-lengths", (Group(f"{name}-wall-{k}", "", [], in_cad=d) for k, d in walls))
        )
    bounds = beside - 0.4, below - 0.15, end, headline + TITLE_SIZE
    return DrawnFloor(Group(name, floor.name, layers, is_layer=True), bounds, keys)


def _rooms(floor: Floor) -> Iterator[Mark | Group]:
    plain = PLAIN if floor.joined else APART
    for room in floor.rooms:
        yield Area(room.outline, TINTS.get(kind_of(room) or "", plain), title=room.name)
    # The areas of an open plan meet along a line that is no wall.
    edges = shapely.union_all([room.outline.boundary for room in floor.rooms], grid_size=0.001)
    between = edges.difference(floor.walls.buffer(2 * TOUCHING, join_style="mitre"))
    for edge in shapely.get_parts(shapely.line_merge(between)):
        yield line(edge.coords, dashed=True)


def _fixtures(floor: Floor, name: str) -> Iterator[Group]:
    for k, fixture in fixtures.in_drawing_order(floor.fixtures):
        block = Block(fixture.kind, fixtures.floor_from_fixture(fixture))
        title = fixture.kind.capitalize()
        yield Group(f"{name}-fixture-{k}", title, [*fixtures.sign(fixture)], in_cad=block)


def _title(floor: Floor, at: Floats, right: float, units: Units) -> tuple[list[Mark], float]:
    """With the north arrow at the drawing's `right`. Gives where they end, too."""
    total = counted(len(floor.rooms), "room")
    if internal := floor_areas(floor).internal:
        total += f"; gross internal area {units.area(internal)}"
    total += "" if floor.joined else "; position unknown"
    texts = [
        Text(printable(floor.name), at, TITLE_SIZE, INK, True, "start"),
        Text(total, at - [0, 0.4], NOTE_SIZE, GREY, anchor="start"),
    ]
    end = at[0] + max(text.size * text_width(text.text) for text in texts)
    if floor.north is None:
        return [*texts], max(right, end)
    end = max(right, end + 2 * symbols.COMPASS + 0.2)
    centre = np.array([end - symbols.COMPASS, at[1] - 0.13])
    return [*texts, *symbols.north(centre, floor.north)], end
