"""Doors and windows: the views vote along each wall. Lengths are in metres.

Votes are cast on a wall's own line, so an opening always lies in a wall, and a run of door columns
that spans a jump in depth cannot become one long diagonal door.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy import ndimage
from shapely import Geometry, LineString, MultiPolygon, Polygon

from floorplan.assembly.faces import MIN_THICKNESS, Face, slab, thickness_behind
from floorplan.assembly.outlines import MAX_THICKNESS, OUTER_THICKNESS
from floorplan.assembly.views import View
from floorplan.geometry import Bools, Floats, length_of, right_of
from floorplan.observations import Role
from floorplan.plan import Opening
from floorplan.shapes import sides_of

STEP = 0.02  # between the points of a wall that are voted on
MIN_DOOR_WIDTH, MIN_WINDOW_WIDTH = 0.45, 0.35
MAX_BREAK = 0.06  # a shorter break in an opening is a flicker in the votes
ON_THRESHOLD = 0.2  # a camera this near a wall's line sees both sides of its doors, not the doors
SAME_DOOR = 0.35  # a second door this near the middle of one is a vaguer view of it
ON_WALL = 0.2  # a view's floor line this near a wall, plus its own error, is that wall
MIN_WEIGHT = 0.001  # of the views of a point; a grazing view from 5 m has about as much
VAGUE = 0.3  # the error at which a column has half its say
JAMB = 0.03  # of wall left between an opening and a corner


@dataclass(frozen=True, eq=False)
class Sighting:
    """An opening as seen from one side of its wall."""

    ends: Floats  # [2, 2], on the wall's face, with the room on their left
    is_door: bool
    weight: float


def openings_along(side: Floats, views: Sequence[View]) -> Iterator[Sighting]:
    """The doors and windows in a wall face that runs between `side` [2, 2], room on its left."""
    points, inward = _points_along(side)
    if len(points) * STEP < MIN_WINDOW_WIDTH:
        return
    total, doors, windows = np.full(len(points), MIN_WEIGHT), *np.zeros((2, len(points)))
    for view in views:
        distance = (view.position - side[0]) @ inward
        if distance < ON_THRESHOLD:
            continue
        columns, ranges = view.columns_of(points), length_of(points - view.position)
        ahead = (view.points[columns] - side[0]) @ inward
        error = view.error[columns]
        tolerance = ON_WALL + error.clip(max=ON_WALL)
        # A near, square, sure view counts most. One that sees on past the wall votes for neither.
        weight = (ahead < tolerance) * distance / ranges / (ranges + 1) ** 2
        weight /= 1 + (error / VAGUE) ** 2
        total += weight
        weight *= ahead > -tolerance
        doors += weight * view.layout.chance_of(Role.CLOSED_DOOR, Role.DOORWAY)[columns]
        windows += weight * view.layout.chance_of(Role.WINDOW)[columns]

    for run in _runs((doors + windows) / total > 0.5):
        is_door = ndimage.uniform_filter1d((doors - windows)[run], round(0.5 / STEP)) > 0
        for wanted, width in (True, MIN_DOOR_WIDTH), (False, MIN_WINDOW_WIDTH):
            for part in _runs(is_door == wanted, width):
                weight = (doors + windows)[run][part].mean()
                yield Sighting(points[run][part][[0, -1]], wanted, float(weight))


def door_slabs(faces: Sequence[Face], views: Sequence[View]) -> list[Polygon]:
    """The pieces of wall that hold doors, each door on the surest face that shows it."""
    slabs: list[Polygon] = []
    for face in sorted(faces, key=lambda face: -face.weight):
        for sighting in openings_along(face.ends, views):
            middle = shapely.Point(sighting.ends.mean(0))
            if sighting.is_door and not shapely.dwithin(slabs, middle, SAME_DOOR).any():
                ends = sighting.ends + np.outer([-JAMB, JAMB], face.along)
                slabs.append(slab(ends, thickness_behind(face, ends, faces)))
    return slabs


def find_openings(
    rooms: Sequence[Polygon], walls: MultiPolygon, views: Sequence[View]
) -> tuple[list[Opening], list[Opening]]:
    """The doors and the windows, each once."""
    floor = shapely.union_all(rooms)
    sightings = []
    for side in (side for room in rooms for side in sides_of(room)):
        seen = list(openings_along(side, views))
        sightings += [*seen, *_thresholds_along(side, views, floor, seen)]

    doors: list[Opening] = []
    windows: list[Opening] = []
    for sighting in sorted(sightings, key=lambda sighting: -sighting.weight):
        opening = _in_wall(sighting.ends, walls)
        if opening is None or any(_collide(opening, other) for other in doors + windows):
            continue
        if sighting.is_door:
            doors.append(opening)
        elif _between_rooms(sighting.ends, floor).mean() < 0.5:  # else a mirror, or a picture
            windows.append(opening)
    return doors, windows


def _thresholds_along(
    side: Floats, views: Sequence[View], floor: Geometry, seen: Sequence[Sighting]
) -> Iterator[Sighting]:
    """A camera that stands in a wall between two rooms shows a door, whatever others made of it."""
    points, inward = _points_along(side)
    for view in views:
        if shapely.LineString(side).distance(shapely.Point(view.position)) > ON_THRESHOLD:
            continue
        within = points - inward * MIN_THICKNESS / 2
        clear = length_of(within - view.position) < view.depth[view.columns_of(within)]
        nearest = length_of(points - view.position).argmin()
        for run in _runs(clear, MIN_DOOR_WIDTH):
            ends = points[run][[0, -1]]
            if run.start <= nearest < run.stop and _between_rooms(ends, floor).mean() > 0.5:
                # It sees only what stands open: it may widen a door, but never narrow one.
                widths = [
                    math.dist(*other.ends)
                    for other in seen
                    if other.is_door and LineString(other.ends).dwithin(LineString(ends), STEP)
                ]
                wider = math.dist(*ends) > 1.3 * max(widths, default=math.inf)
                yield Sighting(ends, is_door=True, weight=math.inf if wider else 0)


def _points_along(side: Floats) -> tuple[Floats, Floats]:
    """Points [n, 2] on a face, clear of its corners, and its normal [2] into the room."""
    length = math.dist(*side)
    along = (side[1] - side[0]) / length
    return side[0] + np.outer(np.arange(JAMB, length - JAMB, STEP), along), -right_of(along)


def _runs(marked: Bools, min_width: float = 0.0) -> list[slice]:
    """Stretches of marked points, across small breaks."""
    at = np.flatnonzero(marked)
    runs = np.split(at, np.flatnonzero(np.diff(at) * STEP > MAX_BREAK + STEP) + 1)
    return [slice(run[0], run[-1] + 1) for run in runs if len(run) * STEP > min_width]


def _probes(ends: Floats) -> list[LineString]:
    """Lines from three points of an opening, straight through its wall."""
    behind = right_of(ends[1] - ends[0]) / math.dist(*ends)
    starts = ends[0] + np.outer([0.2, 0.5, 0.8], ends[1] - ends[0])
    return [LineString([p + behind * 0.01, p + behind * (MAX_THICKNESS + 0.02)]) for p in starts]


def _between_rooms(ends: Floats, floor: Geometry) -> Bools:
    return shapely.intersects(floor, _probes(ends))


def _in_wall(ends: Floats, walls: MultiPolygon) -> Opening | None:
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


def _collide(one: Opening, other: Opening) -> bool:
    """Whether they share more wall than two doors that meet at a corner do."""
    shared = one.footprint(0.05).intersection(other.footprint(0.05)).area
    return shared > 0.25 * min(one.footprint(0.05).area, other.footprint(0.05).area)
