"""A sheet as SVG, to scale, with Inkscape's layers. Only here does y point down."""

import base64
from xml.etree import ElementTree as ET

import numpy as np
from numpy.typing import ArrayLike

from floorplan.core.geometry import Floats
from floorplan.core.shapes import polygons_of, rings_of
from floorplan.core.text import printable
from floorplan.export.drawing.marks import DASHES, FONTS, WHITE, Area, Group, Line, Mark, Picture
from floorplan.export.drawing.sheets import Sheet

PAPER_SCALE = 100  # 1:100
MM = 1000 / PAPER_SCALE  # on paper, for a metre; the drawing's unit is the millimetre
SCALE_NOTE = f"1:{PAPER_SCALE} when printed at full size."
NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
}


def sheet_svg(sheet: Sheet) -> bytes:
    svg = svg_element(sheet)
    ET.indent(svg)
    return ET.tostring(svg, "utf-8", xml_declaration=True) + b"\n"


def svg_element(sheet: Sheet) -> ET.Element:
    width, height = np.multiply(sheet.size, MM)
    x, y = _on_paper([sheet.bounds[0], sheet.bounds[3]])
    svg = ET.Element("svg", NAMESPACES)
    _set(svg, width=f"{width:.2f}mm", height=f"{height:.2f}mm")
    _set(svg, viewBox=f"{x:.2f} {y:.2f} {width:.2f} {height:.2f}")
    _set(svg, font_family=", ".join([*FONTS, "sans-serif"]))
    paper = f"{sheet.group.id}-paper"
    _add(svg, "rect", id=paper, x=x, y=y, width=width, height=height, fill=WHITE)
    if sheet.group.is_layer:
        _draw_group(svg, sheet.group)
    else:
        _draw_parts(svg, sheet.group)  # Inkscape lists layers only at the top, or in others
    return svg


def plain_element(group: Group) -> ET.Element:
    """For a page that shows several: in metres with y down, and without ids or layers."""
    element = ET.Element("g", transform=f"scale({1 / MM})")
    _set(element, font_family=", ".join([*FONTS, "sans-serif"]))
    _draw_parts(element, group)
    for part in element.iter():
        for name in "id", "inkscape:label", "inkscape:groupmode":
            part.attrib.pop(name, None)
    return element


def _draw_group(parent: ET.Element, group: Group) -> None:
    element = _add(parent, "g", id=group.id)
    element.set("inkscape:label", printable(group.title))
    if group.is_layer:
        element.set("inkscape:groupmode", "layer")
    if not group.visible:
        _set(element, style="display:none")
    if any(group.shift):
        _set(element, transform=f"translate({_point(group.shift)})")
    _draw_parts(element, group)


def _draw_parts(parent: ET.Element, group: Group) -> None:
    for number, part in enumerate(group.parts, 1):
        if isinstance(part, Group):
            _draw_group(parent, part)
        else:
            _set(_draw_mark(parent, part), id=f"{group.id}-{number}")


def _draw_mark(parent: ET.Element, mark: Mark) -> ET.Element:
    if isinstance(mark, Area):
        rings = (ring for part in polygons_of(mark.shape) for ring in rings_of(part))
        outline = " ".join(f"{_path(ring)} Z" for ring in rings)
        element = _add(parent, "path", d=outline, fill=mark.fill or "none")
        if mark.stroke:
            _set(element, stroke=mark.stroke, stroke_width=mark.weight * MM)
        if mark.title:
            element.set("inkscape:label", printable(mark.title))
    elif isinstance(mark, Line):
        element = _add(parent, "path", d=_path(mark.points), fill="none")
        _set(element, stroke=mark.stroke, stroke_width=mark.weight * MM)
        if mark.dashed:
            _set(element, stroke_dasharray=" ".join(f"{dash * MM:.2f}" for dash in DASHES))
    elif isinstance(mark, Picture):
        left, bottom, right, top = mark.bounds
        (x, y), size = _on_paper([left, top]), np.array([right - left, top - bottom]) * MM
        element = _add(parent, "image", x=x, y=y, width=size[0], height=size[1])
        element.set("xlink:href", f"data:image/png;base64,{base64.b64encode(mark.png).decode()}")
    else:
        x, y = _on_paper(mark.at)
        element = _add(parent, "text", x=x, y=y, font_size=mark.size * MM, fill=mark.colour)
        _set(element, text_anchor=mark.anchor)
        if mark.bold:
            _set(element, font_weight="bold")
        if not mark.upright:
            _set(element, transform=f"rotate(-90 {x:.2f} {y:.2f})")
        element.text = mark.text
    return element


def _on_paper(points: ArrayLike) -> Floats:
    return np.asarray(points, float) * [MM, -MM] + 0.0


def _point(point: ArrayLike) -> str:
    x, y = _on_paper(point)
    return f"{x:.2f},{y:.2f}"


def _path(points: Floats) -> str:
    return "M" + " L".join(f"{x:.2f},{y:.2f}" for x, y in _on_paper(points).tolist())


def _set(element: ET.Element, **attributes: str | float) -> None:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.2f}")


def _add(parent: ET.Element, tag: str, /, **attributes: str | float) -> ET.Element:
    element = ET.SubElement(parent, tag)
    _set(element, **attributes)
    return element
