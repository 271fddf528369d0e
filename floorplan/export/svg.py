"""The plan as an SVG drawing, to scale. Only here does y point down."""

from xml.etree import ElementTree as ET

import numpy as np
import shapely
from numpy.typing import ArrayLike

from floorplan.export.arrange import MIN_COLUMN, offsets
from floorplan.export.labels import LINE_HEIGHT, Label, room_label
from floorplan.geometry import Floats, right_of
from floorplan.plan import Floor, FloorPlan, Room
from floorplan.shapes import polygons_of, rings_of
from floorplan.text import counted, printable
from floorplan.units import FOOT, Units

PAPER_SCALE = 100  # 1:100
MM = 1000 / PAPER_SCALE  # on paper, for a metre; the drawing's unit is the millimetre
MARGIN = 1.8  # metres around the walls, for titles and dimensions
FOOTER_HEIGHT, FOOTER_WIDTH = 1.6, 12.0  # metres, for the scale bar and the notes
DIMENSION_GAP = 0.55  # metres from the walls
TREAD = 0.26  # metres
INK, GREY, FLOOR, APART, GLASS = "#23282e", "#69727c", "#f5f2ec", "#eceff3", "#d3e7f5"


def plan_svg(plan: FloorPlan, units: Units = Units.METRIC) -> bytes:
    moves = offsets(plan.floors)
    boxes = np.array([floor.walls.bounds for floor in plan.floors]) + np.tile(moves, 2)
    left, bottom = boxes[:, :2].min(0) - MARGIN
    right = max(boxes[:, 2].max(), boxes[:, 0].max() + MIN_COLUMN + 1) + MARGIN
    size = np.array([max(right - left, FOOTER_WIDTH), boxes[:, 3].max() + MARGIN - bottom])
    width, height = (size + np.array([0, FOOTER_HEIGHT])) * MM
    x, y = _on_paper([left, bottom + size[1]])

    svg = ET.Element("svg", xmlns="http://www.w3.org/2000/svg")
    _set(svg, width=f"{width:.2f}mm", height=f"{height:.2f}mm", fill=INK)
    _set(svg, viewBox=f"{x:.2f} {y:.2f} {width:.2f} {height:.2f}")
    _set(svg, font_family="Helvetica, Arial, sans-serif")
    _add(svg, "rect", x=x, y=y, width=width, height=height, fill="white")
    for number, (floor, move) in enumerate(zip(plan.floors, moves, strict=True), 1):
        shift = f"translate({_point(move)})"
        _draw_floor(_add(svg, "g", id=f"floor-{number}", transform=shift), floor, units)
    _draw_footer(_add(svg, "g", id="notes"), plan, units, np.array([left + MARGIN, bottom]))
    ET.indent(svg)
    return ET.tostring(svg, "utf-8", xml_declaration=True) + b"\n"


def _draw_floor(parent: ET.Element, floor: Floor, units: Units) -> None:
    def layer(name: str, **style: str | float) -> ET.Element:
        return _add(parent, "g", id=f"{parent.get('id')}-{name}", **style)

    rooms = layer("rooms", fill=FLOOR if floor.joined else APART)
    for room in floor.rooms:
        _shape(rooms, room.outline)
    stairs = layer("stairs", fill="none", stroke=GREY, stroke_width=0.1)
    for flight in floor.stairs:
        _draw_flight(stairs, flight)
    doors = layer("doors", fill=FLOOR if floor.joined else APART)
    for door in floor.doors:
        _shape(doors, floor.walls_at([door]))
        _line(
            doors, door.line.coords[:], stroke=GREY, stroke_width=0.12, stroke_dasharray="0.6 0.4"
        )
    windows = layer("windows", fill=GLASS, stroke=INK, stroke_width=0.1)
    for window in floor.windows:
        _shape(windows, window.footprint())
        _line(windows, window.line.coords[:])
    walls = layer("walls")
    for wall in polygons_of(floor.solid_walls()):
        _shape(walls, wall)

    labels = layer("labels", text_anchor="middle")
    for room in floor.rooms:
        _draw_label(labels, room, room_label(room, units, floor.stairs))
    _draw_dimensions(layer("dimensions", text_anchor="middle", fill=GREY), floor, units)

    left, _, _, top = floor.walls.bounds
    title = layer("title")
    _text(title, floor.name, [left, top + 0.95], 0.4, font_weight="bold")
    total = f"{counted(len(floor.rooms), 'room')}, {units.area(floor.area)}"
    _text(title, total if floor.joined else f"{total}; position unknown", [left, top + 0.5], 0.24)


def _draw_flight(parent: ET.Element, flight: shapely.Polygon) -> None:
    """Its treads are a sign, across its longer side: they were not counted."""
    _shape(parent, flight)
    left, bottom, right, top = flight.bounds
    if right - left > top - bottom:
        treads = [[(x, bottom), (x, top)] for x in np.arange(left + TREAD, right, TREAD)]
    else:
        treads = [[(left, y), (right, y)] for y in np.arange(bottom + TREAD, top, TREAD)]
    for tread in shapely.get_parts(flight.intersection(shapely.MultiLineString(treads))):
        if tread.length:
            _line(parent, shapely.get_coordinates(tread)[[0, -1]])


def _draw_label(parent: ET.Element, room: Room, label: Label | None) -> None:
    if label:
        turn = "" if label.upright else " rotate(-90)"
        group = _add(parent, "g", transform=f"translate({_point(label.centre)}){turn}")
        for number, line in enumerate(label.lines):
            baseline = ((len(label.lines) - 1) / 2 - number) * LINE_HEIGHT - 0.35
            style = {"font_weight": "bold"} if line == room.name else {"fill": GREY}
            _text(group, line, [0, baseline * label.size], label.size, **style)


def _draw_dimensions(parent: ET.Element, floor: Floor, units: Units) -> None:
    """The floor's overall width and depth."""
    left, bottom, right, top = floor.walls.bounds
    below, beside = bottom - DIMENSION_GAP, left - DIMENSION_GAP
    across, up = [[left, below], [right, below]], [[beside, bottom], [beside, top]]
    for ends, turn in (np.array(across), 0), (np.array(up), -90):
        length = float(np.ptp(ends, axis=0).max())
        tick = 0.1 * right_of(ends[1] - ends[0]) / length
        for line in ends, *(np.array([end - tick, end + tick]) for end in ends):
            _line(parent, line, stroke=GREY, stroke_width=0.12)
        placed = f"translate({_point(ends.mean(0))}) rotate({turn})"
        _text(parent, units.length(length), [0, 0.1], 0.24, transform=placed)


def _draw_footer(parent: ET.Element, plan: FloorPlan, units: Units, corner: Floats) -> None:
    step, block, unit = (1, 1.0, "m") if units is Units.METRIC else (3, 3 * FOOT, "ft")
    x, y = corner
    bar = _add(parent, "g", id="scale-bar", text_anchor="middle")
    for number in range(5):
        box = shapely.box(x + number * block, y - 0.12, x + (number + 1) * block, y)
        _shape(bar, box, fill="white" if number % 2 else INK, stroke=INK, stroke_width=0.1)
    for number in range(6):
        mark = f"{number * step} {unit}" if number == 5 else str(number * step)
        _text(bar, mark, [x + number * block, y + 0.12], 0.2)
    notes = [f"Scale {plan.scale.describe(units)}.", f"1:{PAPER_SCALE} when printed at full size."]
    if plan.unplaced:
        notes.append(f"{counted(len(plan.unplaced), 'photograph')} left out: see plan.json.")
    for number, note in enumerate(notes):
        _text(parent, note, [x, y - 0.52 - 0.3 * number], 0.2, fill=GREY)


def _on_paper(points: ArrayLike) -> Floats:
    return np.asarray(points, float) * [MM, -MM] + 0.0


def _point(point: ArrayLike) -> str:
    x, y = _on_paper(point)
    return f"{x:.2f},{y:.2f}"


def _set(element: ET.Element, **attributes: str | float) -> None:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.2f}")


def _add(parent: ET.Element, tag: str, /, **attributes: str | float) -> ET.Element:
    element = ET.SubElement(parent, tag)
    _set(element, **attributes)
    return element


def _shape(parent: ET.Element, shape: shapely.Geometry, **style: str | float) -> None:
    rings = (ring for part in polygons_of(shape) for ring in rings_of(part))
    _add(parent, "path", d=" ".join(f"M{' L'.join(map(_point, r))} Z" for r in rings), **style)


def _line(parent: ET.Element, ends: ArrayLike, **style: str | float) -> None:
    (x1, y1), (x2, y2) = _on_paper(ends)
    _add(parent, "line", x1=x1, y1=y1, x2=x2, y2=y2, **style)


def _text(parent: ET.Element, text: str, at: ArrayLike, size: float, **style: str | float) -> None:
    x, y = _on_paper(at)
    _add(parent, "text", x=x, y=y, font_size=size * MM, **style).text = printable(text)
