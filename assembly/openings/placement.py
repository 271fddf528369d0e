"""A floor's doors and windows, each once and within its wall. Lengths are in metres."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Geometry, LineString, MultiPolygon, Polygon

from floorplan.assembly.dimensions import JAMB, MAX_THICKNESS, MIN_THICKNESS, OUTER_THICKNESS
from floorplan.assembly.openings.detection import Detection, openings_along, thresholds_along
from floorplan.assembly.openings.parameters import OpeningParameters
from floorplan.assembly.views import View
from floorplan.core.geometry import Bools, Floats, right_of
from floorplan.core.plan import Opening
from floorplan.core.shapes import sides_of


def find_openings(
    rooms: Sequence[Polygon], walls: MultiPolygon, views: Sequence[View], params: OpeningParameters
) -> tuple[list[Opening], list[Opening]]:
    """The doors and the windows, each once."""
    floor = shapely.union_all(rooms)
    detections: list[Detection] = []
    for side in (side for room in rooms for side in sides_of(room)):
        detections += openings_along(side, views, params)
        detections += _thresholds(side, views, floor, params)

    doors: list[Opening] = []
    windows: list[Opening] = []
    for detection in sorted(detections, key=lambda detection: -detection.weight):
        opening = in_wall(detection.ends, walls)
        if opening is None or any(collide(opening, other) for other in doors + windows):
            continue
        if detection.is_door:
            _add_door(opening, doors, walls)
        elif _between_rooms(detection.ends, floor).mean() < 0.5:  # else a mirror, or a picture
            windows.append(opening)
    return doors, windows


def _thresholds(
    side: Floats, views: Sequence[View], floor: Geometry, params: OpeningParameters
) -> Iterator[Detection]:
    """A camera that stands in a wall between two rooms shows a door, where no other view did."""
    for ends in thresholds_along(side, views, params):
        if _between_rooms(ends, floor).mean() > 0.5:
            yield Detection(ends, is_door=True, weight=0)


def _probes(ends: Floats) -> list[LineString]:
    """Lines from three points of an opening, straight through its wall."""
    behind = right_of(ends[1] - ends[0]) / math.dist(*ends)
    starts = ends[0] + np.outer([0.2, 0.5, 0.8], ends[1] - ends[0])
    return [LineString([p + behind * 0.01, p + behind * (MAX_THICKNESS + 0.02)]) for p in starts]


def _between_rooms(ends: Floats, floor: Geometry) -> Bools:
    return shapely.intersects(floor, _probes(ends))


def in_wall(ends: Floats, walls: MultiPolygon) -> Opening | None:
    """The opening midway through the wall behind `ends`. None if it would not lie within it."""
    depths = []
    for probe in _probes(ends):
        beyond = probe.difference(walls)
        if not beyond.is_empty:
            depths.append(0.01 + beyond.distance(shapely.Point(probe.coords[0])))
    for thickness in min(depths, default=OUTER_THICKNESS), MIN_THICKNESS:
        line = LineString(ends + right_of(ends[1] - ends[0]) * thickness / 2 / math.dist(*ends))
        if walls.contains(line):
            return Opening(line, thickness)
    return None


def _add_door(door: Opening, doors: list[Opening], walls: MultiPolygon) -> None:
    """Two doors in line with no wall between them are the leaves of one."""
    for number, other in enumerate(doors):
        if door.line.dwithin(other.line, 2 * JAMB):
            start, stop = np.array(other.line.coords)
            along = (stop - start) / other.line.length
            at = (shapely.get_coordinates([door.line, other.line]) - start) @ along
            both = LineString(start + np.outer([at.min(), at.max()], along))
            if abs(at[1] - at[0]) > 0.9 * door.line.length and walls.contains(both):
                doors[number] = Opening(both, other.thickness)
                return
    doors.append(door)


def collide(one: Opening, other: Opening) -> bool:
    """Whether they share more wall than two doors that meet at a corner do."""
    if not one.line.dwithin(other.line, (one.thickness + other.thickness) / 2 + 0.1):
        return False
    shared = one.footprint(0.05).intersection(other.footprint(0.05)).area
    return shared > 0.25 * min(one.footprint(0.05).area, other.footprint(0.05).area)
