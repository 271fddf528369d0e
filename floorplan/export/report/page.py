"""Fills the page in. Jinja escapes every name, and the scripts set no HTML."""

import base64
import math
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree as ET

import numpy as np
import shapely
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from floorplan.assembly.storeys.overlay import Stand
from floorplan.core.geometry import Floats
from floorplan.core.plan import Camera, Floor, FloorPlan, Room
from floorplan.core.shapes import polygons_of, sides_of
from floorplan.core.text import printable
from floorplan.core.units import Units
from floorplan.export.areas import area_method, area_table
from floorplan.export.drawing.sheets import Sheet
from floorplan.export.mesh import in_model
from floorplan.export.openings import sill_of, top_of
from floorplan.export.report.doubts import doubts
from floorplan.export.sizes import main_size
from floorplan.export.svg import MM, svg_element

OFF_THE_WALL = 0.02  # metres by which lines stand clear of the model, which hides those behind it
AT_HAND = 0.4  # metres from a camera within which a room is drawn over its photograph


def report_html(
    plan: FloorPlan, sheets: Sequence[Sheet], stands: Sequence[Stand], model: bytes, units: Units
) -> bytes:
    pages = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    floors = [_floor(floor, stand) for floor, stand in zip(plan.floors, stands, strict=True)]
    pictures = [
        (floor_number, number, _base64(jpeg))
        for floor_number, floor in enumerate(plan.floors)
        for number, camera in enumerate(floor.cameras)
        if (jpeg := plan.picture_of(camera))
    ]
    page = pages.get_template("page.html").render(
        plan=plan,
        units=units,
        sheets=[(s, Markup(ET.tostring(svg_element(s), "unicode"))) for s in sheets],
        rooms=list(map(_cameras_by_room, plan.floors)),
        main_size=main_size,
        areas=area_table(plan, units),
        area_method=area_method(units),
        doubts=list(doubts(plan, units)),
        home={"floors": floors, "sheets": [s.floors for s in sheets], "units": units, "mm": MM},
        pictures=pictures,
        model=_base64(model),
    )
    return page.encode()


def _cameras_by_room(floor: Floor) -> list[tuple[Room, list[int]]]:
    owners = [floor.room_of(camera) for camera in floor.cameras]
    return [(room, [k for k, own in enumerate(owners) if own is room]) for room in floor.rooms]


def _floor(floor: Floor, stand: Stand) -> dict[str, Any]:
    """In the model's frame."""
    spaces = floor.spaces()

    def camera(placed: Camera) -> dict[str, Any]:
        pose = placed.floor_from_camera
        near = shapely.dwithin(spaces, shapely.Point(pose.position), AT_HAND)
        return {
            "file": printable(placed.file),
            "room": printable(floor.room_of(placed).name),
            "position": in_model(np.array([pose.x, pose.y, placed.height]), stand)
            .round(3)
            .tolist(),
            "heading": round(
                math.remainder(pose.heading + stand.home_from_floor.heading, math.tau), 4
            ),
            "height": placed.height,
            "spaces": np.flatnonzero(near).tolist(),
        }

    lines = [
        {kind: in_model(ends, stand).round(3).tolist() for kind, ends in _lines(floor, space)}
        for space in spaces
    ]
    cameras = list(map(camera, floor.cameras))
    turn = round(stand.home_from_floor.heading, 4)
    return {"cameras": cameras, "spaces": lines, "joined": floor.joined, "turn": turn}


def _lines(floor: Floor, space: shapely.Polygon) -> Iterator[tuple[str, Floats]]:
    """Segments [n, 2, 3]: where walls meet the floor, the ceiling and each other; the openings."""
    rooms = [room for room in floor.rooms if space.contains(room.outline.representative_point())]
    ceiling = float(np.median([room.ceiling for room in rooms or floor.rooms]))
    inner = space.buffer(-OFF_THE_WALL, join_style="mitre")
    sides = np.concatenate([np.empty((0, 2, 2)), *map(sides_of, polygons_of(inner))])
    yield "walls", _frames(sides, 0, ceiling)
    for kind, openings in ("doors", floor.doors), ("windows", floor.windows):
        frames: list[Floats] = [np.empty((0, 2, 3))]
        for opening in openings:
            if space.dwithin(opening.line.centroid, opening.thickness / 2 + 0.05):
                ties = shapely.shortest_line(inner.boundary, shapely.points(opening.line.coords))
                span = shapely.get_coordinates(ties)[::2].reshape(-1, 2, 2)
                bottom = sill_of(opening, ceiling) if kind == "windows" else 0
                frames.append(_frames(span, bottom, top_of(opening, ceiling)))
        yield kind, np.concatenate(frames)


def _frames(sides: Floats, bottom: float, top: float) -> Floats:
    """The edges of upright rectangles on `sides` [n, 2, 2]."""
    low, high = (np.insert(sides, 2, z, -1) for z in (max(bottom, OFF_THE_WALL), top))
    posts = np.stack([low, high], 2).reshape(-1, 2, 3)
    return np.concatenate([low, high, np.unique(posts, axis=0)])


def _base64(data: bytes) -> Markup:
    return Markup(base64.b64encode(data).decode())
