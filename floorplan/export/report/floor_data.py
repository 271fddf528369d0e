"""A floor as the viewer takes it, which floorplan/web/src/viewer/home.ts declares.

Lengths are metres in the floor's frame, and angles radians clockwise. No file is named.
"""

from dataclasses import replace
from typing import Any
from xml.etree import ElementTree as ET

import numpy as np
import shapely
from numpy.typing import ArrayLike

from floorplan.assembly.storeys.overlay import Stand
from floorplan.core.plan import Camera, Flight, Floor, Opening, Room
from floorplan.core.shapes import rings_of
from floorplan.core.text import printable
from floorplan.core.units import Units
from floorplan.export.drawing.floors import DrawingOptions, draw_floor
from floorplan.export.drawing.marks import Group
from floorplan.export.openings import ceiling_at, sill_of, top_of
from floorplan.export.sizes import main_size
from floorplan.export.svg import plain_element

# The viewer draws these layers itself, at one size on the screen whatever the zoom.
UNSCALED = ("Labels", "Dimensions", "Title", "Cameras")


def floor_data(floor: Floor, stand: Stand, units: Units) -> dict[str, Any]:
    x, y, heading = stand.home_from_floor.vector.round(4).tolist()
    return {
        "name": printable(floor.name),
        "joined": floor.joined,
        "north": floor.north,
        "bounds": _rounded(floor.walls.bounds),
        "drawing": _drawing(floor, units),
        "homeFromFloor": [x, y, heading],
        "elevation": round(stand.elevation, 3),
        "rooms": [_room(room, units) for room in floor.rooms],
        "spaces": [_space(space, floor) for space in floor.spaces()],
        "doors": [_opening(door, floor, is_window=False) for door in floor.doors],
        "windows": [_opening(window, floor, is_window=True) for window in floor.windows],
        "stairs": [_flight(flight) for flight in floor.stairs],
        "fixtures": [{"kind": f.kind, "rings": _rings(f.outline)} for f in floor.fixtures],
        "cameras": [_camera(camera, floor) for camera in floor.cameras],
    }


def _drawing(floor: Floor, units: Units) -> str:
    whole = draw_floor(floor, 1, DrawingOptions(units)).group
    layers = [p for p in whole.parts if isinstance(p, Group) and p.title not in UNSCALED]
    return ET.tostring(plain_element(replace(whole, parts=layers)), "unicode")


def _room(room: Room, units: Units) -> dict[str, Any]:
    return {
        "name": printable(room.name),
        "rings": _rings(room.outline),
        "size": units.size(*main_size(room)),
        "area": units.area(room.area),
        "counted": room.counted,
    }


def _space(space: shapely.Polygon, floor: Floor) -> dict[str, Any]:
    rooms = [room for room in floor.rooms if space.contains(room.outline.representative_point())]
    ceiling = np.median([room.ceiling for room in rooms or floor.rooms])
    return {"rings": _rings(space), "ceiling": _rounded(ceiling)}


def _opening(opening: Opening, floor: Floor, is_window: bool) -> dict[str, Any]:
    ceiling = ceiling_at(opening, floor)
    return {
        "ends": _rounded(opening.line.coords),
        "thickness": _rounded(opening.thickness),
        "bottom": _rounded(sill_of(opening, ceiling)) if is_window else 0,
        "top": _rounded(top_of(opening, ceiling)),
    }


def _flight(flight: Flight) -> dict[str, Any]:
    path = _rounded(flight.path.coords) if flight.path else None
    return {"rings": _rings(flight.outline), "direction": flight.direction, "path": path}


def _camera(camera: Camera, floor: Floor) -> dict[str, Any]:
    return {
        "position": _rounded(camera.floor_from_camera.position),
        "heading": round(camera.floor_from_camera.heading, 4),
        "height": _rounded(camera.height),
        "room": floor.rooms.index(floor.room_of(camera)),
        "onStairs": camera.on_stairs,
        "digest": camera.digest,
    }


def _rings(polygon: shapely.Polygon) -> list[Any]:
    return [_rounded(ring) for ring in rings_of(polygon)]


def _rounded(lengths: ArrayLike) -> Any:
    return np.asarray(lengths, float).round(3).tolist()
