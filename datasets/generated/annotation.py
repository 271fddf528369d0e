"""A surveyed home's annotation, in ZInD's form.

ZInD's frames are mirror images of ours. A panorama's own is in camera heights.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from shapely import LineString, Polygon

from floorplan.core.geometry import Floats, Pose, bearing_of, direction
from floorplan.datasets.generated.capture import SLIVER, Part, Space
from floorplan.datasets.generated.labels import GRAZE
from floorplan.datasets.generated.plan import DOORS, Gap, Kind
from floorplan.datasets.generated.site import Aperture, Storey
from floorplan.datasets.generated.tripods import Tripod
from floorplan.datasets.shots import Outline

Json = dict[str, Any]

METRES_PER_COORDINATE = 3.5  # any will do; this is about a real home's
MIRROR = np.array([-1.0, 1.0])
ON_WALL = 0.01  # metres within which a door lies on an outline
NARROWEST = 0.05  # metres: less of a door, a window or an opening is not listed
DECIMALS = 6
LABELS = {
    Kind.LIVING: "living room",
    Kind.DINING: "dining room",
    Kind.BATH: "bathroom",
    Kind.HALL: "hallway",
}


@dataclass(frozen=True, eq=False)
class Viewpoint:
    tripod: Tripod
    world_from_camera: Pose

    def local(self, points: Floats) -> Floats:
        """Points [n, 2] of the plan, in ZInD's frame for this panorama."""
        return self.world_from_camera.inverse().apply(points) * MIRROR / self.tripod.height

    def triplet(self, ends: Floats, bottom: float, top: float) -> list[list[float]]:
        heights = np.array([bottom, top]) / self.tripod.height - 1
        return _listed(np.vstack([self.local(ends), heights]))


def describe_panorama(space: Space, part: Part, view: Viewpoint) -> Json:
    """All but its file's path and checksum."""
    tripod, pose, room = view.tripod, view.world_from_camera, part.room
    is_inside = part.outline.contains(shapely.Point(tripod.position))
    openings = _sides(shapely.difference(part.outline.exterior, _along(space.outline)))
    internal = [_vertices(Polygon(ring), view.local) for ring in space.outline.interiors]
    layouts = {
        "layout_raw": _layout(part.outline, view, list(openings)),
        "layout_complete": _layout(space.outline, view, []) | {"internal": internal},
    }
    if is_inside:
        layouts["layout_visible"] = _layout(_visible(space.outline, pose), view, [])
    return layouts | {
        "floor_plan_transformation": {
            "translation": _global(pose.position).tolist(),
            "rotation": math.degrees(pose.heading),
            "scale": tripod.height / METRES_PER_COORDINATE,
        },
        "is_inside": is_inside,
        "is_primary": tripod is part.tripods[0],
        "is_ceiling_flat": room.is_level,
        "label": _label(part),
        "camera_height": 1,
        "ceiling_height": room.ceiling / tripod.height,
        "floor_number": 1 + room.storey.plan.is_upstairs,
    }


def redraw(space: Space, storey: Storey) -> Json:
    """A room of the published plan."""
    vertices = _vertices(space.outline, _global)
    found = [(a.hole.gap, _listed(_global(ends))) for a, ends in _apertures(space.outline, storey)]
    pins = [(np.array(p.outline.representative_point().coords[0]), _label(p)) for p in space.parts]
    return {
        "vertices": [*vertices, vertices[0]],
        "doors": [ends for gap, ends in found if gap in DOORS],
        "windows": [ends for gap, ends in found if gap is Gap.WINDOW],
        "pins": [{"position": _listed(_global(at)), "label": label} for at, label in pins],
    }


def _layout(outline: Polygon, view: Viewpoint, openings: list[Floats]) -> Json:
    room = view.tripod.room
    layout: Json = {"vertices": _vertices(outline, view.local)}
    layout |= {"doors": [], "doors_open": [], "windows": [], "openings": []}
    for aperture, ends in _apertures(outline, room.storey):
        hole = aperture.hole
        layout["doors" if hole.gap in DOORS else "windows"] += view.triplet(
            ends, hole.bottom, hole.top
        )
        if hole.gap in DOORS:
            layout["doors_open"].append(hole.gap is Gap.OPEN_DOOR)
    for ends in openings:
        layout["openings"] += view.triplet(ends, 0, room.ceiling)
    return layout


def _apertures(outline: Polygon, storey: Storey) -> Iterator[tuple[Aperture, Floats]]:
    """The doors and windows on an outline, each with the ends [2, 2] of as much as lies on it."""
    walls = _along(outline)
    for aperture in storey.apertures:
        if aperture.hole.gap is not Gap.OPENING:
            for ends in _sides(shapely.intersection(LineString(aperture.ends), walls)):
                snaps = shapely.shortest_line(shapely.points(ends), outline.boundary)
                yield aperture, shapely.get_coordinates(snaps)[1::2]


def _along(outline: Polygon) -> shapely.Geometry:
    return outline.boundary.buffer(ON_WALL, join_style="mitre")


def _sides(lines: shapely.Geometry) -> Iterator[Floats]:
    """The straight pieces [2, 2] of some lines."""
    for line in shapely.get_parts(lines):
        for ends in pairwise(shapely.get_coordinates(line)):
            if math.dist(*ends) > NARROWEST:
                yield np.array(ends)


def _visible(outline: Polygon, world_from_camera: Pose) -> Polygon:
    rings = (shapely.get_coordinates(ring) for ring in shapely.get_rings(outline))
    sides = np.array([ends for ring in rings for ends in pairwise(ring)])
    sides = world_from_camera.inverse().apply(sides)
    bearings = np.sort(bearing_of(sides[:, 0])[:, None] + [-GRAZE, GRAZE], None)
    points = Outline(sides).cast(bearings)[0][:, None] * direction(bearings)
    return shapely.simplify(Polygon(world_from_camera.apply(points)), SLIVER)


def _vertices(outline: Polygon, into_frame: Callable[[Floats], Floats]) -> list[list[float]]:
    """Anticlockwise once mirrored, and without the first again."""
    clockwise = shapely.orient_polygons(outline, exterior_cw=True)
    return _listed(into_frame(shapely.get_coordinates(clockwise.exterior)[:-1]))


def _global(points: Floats) -> Floats:
    return points * MIRROR / METRES_PER_COORDINATE


def _listed(points: Floats) -> Any:
    return points.round(DECIMALS).tolist()


def _label(part: Part) -> str:
    return LABELS.get(part.room.kind, part.room.kind.value)
