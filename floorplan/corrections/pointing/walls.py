"""Adds, deletes and moves walls. Metres."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import LineString, Point, Polygon
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from floorplan.assembly.dimensions import GRID, MAX_THICKNESS, MIN_THICKNESS, USUAL_THICKNESS
from floorplan.core.geometry import Floats
from floorplan.core.plan import UNNAMED, Floor, Room
from floorplan.core.shapes import TOUCHING, grown, polygons_of
from floorplan.corrections.pointing.faces import (
    Face,
    behind,
    face_at,
    reshaped,
    unit,
    with_rooms,
)
from floorplan.corrections.pointing.spots import Misfit

MIN_WALL = 0.1
SNAP = 0.2  # a new wall that ends this near another is carried on to it
MAX_MOVE = 10.0
AT_WALL = 0.1  # from its face, for a thing to move with it
MIN_CORNER = 0.5  # the sine of a corner whose other side a moved wall slides along


def add_wall(floor: Floor, start: Floats, end: Floats) -> Floor:
    along = unit(start, end, MIN_WALL)
    ends = [
        point + SNAP * way * floor.walls.intersects(LineString([point, point + SNAP * way]))
        for point, way in ((start, -along), (end, along))
    ]
    wall = LineString(ends).buffer(USUAL_THICKNESS / 2, cap_style="flat")
    crossed = [room for room in floor.rooms if (room.outline & wall).area > GRID]
    if not crossed:
        raise Misfit("it crosses no room")
    rooms = [
        r
        for room in floor.rooms
        for r in (reshaped(room, room.outline - wall) if room in crossed else [room])
    ]
    return with_rooms(floor, rooms, wall)


def delete_wall(floor: Floor, at: Floats) -> Floor:
    """Two named rooms stay, as areas of an open plan. One without a name joins the other."""
    face = face_at(floor, at)
    if not (other := behind(floor, face, at)):
        raise Misfit("no room lies behind that wall, so it can only be moved")
    gap = between(face.space, other[0], other[1]) & face.band(0, MAX_THICKNESS)
    parts = polygons_of(gap - shapely.union_all(floor.spaces()))
    if not parts:
        raise Misfit("that wall is too short to take out")
    wall = min(parts, key=Point(face.foot(at)).distance)
    rooms = _shared_out(floor.rooms, wall, face.space)
    sides = [face.foot(at, 0.02) + step * face.outward for step in (-0.02, other[1] + 0.02)]
    one, two = (min(rooms, key=lambda room: room.outline.distance(Point(p))) for p in sides)
    kept, gone = (two, one) if one.name == UNNAMED else (one, two)
    if gone is not kept and gone.name == UNNAMED:
        both = reshaped(kept, kept.outline | gone.outline)
        rooms = [
            r for room in rooms if room is not gone for r in (both if room is kept else [room])
        ]
    return with_rooms(floor, rooms, wall)


def between(one: Polygon, other: Polygon, thickness: float) -> BaseGeometry:
    """Both, with any wall up to this thick between them."""
    reach = thickness / 2 + 0.03
    return grown(grown(one | other, reach), -reach)


def move_wall(floor: Floor, at: Floats, to: Floats) -> Floor:
    face = face_at(floor, at)
    return _moved(floor, face, float((to - face.ends[0]) @ face.outward))


def set_length(floor: Floor, at: Floats, metres: float) -> Floor:
    """The wall across the end that is nearer to `at` moves."""
    face = face_at(floor, at)
    end = int(Point(at).distance(Point(face.ends[1])) < Point(at).distance(Point(face.ends[0])))
    across, away = face.next_to(end), face.along * (1 if end else -1)
    if abs(away @ across.outward) < MIN_CORNER or metres < MIN_WALL:
        raise Misfit("that wall cannot be given that length")
    return _moved(floor, across, (metres - face.line.length) * float(away @ across.outward))


def _moved(floor: Floor, face: Face, shift: float) -> Floor:
    """Outwards by `shift`. A room behind the wall gives way or follows."""
    if abs(shift) < GRID:
        return floor
    if abs(shift) > MAX_MOVE:
        raise Misfit(f"a wall moves by {MAX_MOVE:g} m at most")
    swept = _swept(face, shift)
    probes = np.linspace(face.ends[0], face.ends[1], 12)[1:-1]
    backs = dict(filter(None, (behind(floor, face, point) for point in probes)))
    thickness = max(MIN_THICKNESS, min(backs.values(), default=USUAL_THICKNESS))
    if shift > 0:
        own = swept | face.band(shift, shift + thickness) if face.space in backs else swept
        cuts = ((r, own if _is_in(r, face.space) else grown(swept, thickness)) for r in floor.rooms)
        rooms = _shared_out([r for room, cut in cuts for r in _less(room, cut)], swept, face.space)
    else:
        rooms = [r for room in floor.rooms for r in _less(room, swept)]
        for space, gap in backs.items():
            edge = space & face.band(gap, gap + TOUCHING)
            freed = (edge | translate(edge, *shift * face.outward)).convex_hull
            clear = (grown(r.outline, MIN_THICKNESS) for r in rooms if not _is_in(r, space))
            rooms = _shared_out(rooms, freed - shapely.union_all([Polygon(), *clear]), space)
    moved = with_rooms(_carried(floor, face, shift, thickness), rooms, swept)
    if len(moved.rooms) != len(floor.rooms) or len(moved.spaces()) != len(floor.spaces()):
        raise Misfit("it would close a room, or cut one in two")
    if len(moved.doors + moved.windows) < len(floor.doors + floor.windows):
        raise Misfit("a door or a window is in the way: move or delete that first")
    return moved


def _carried(floor: Floor, face: Face, shift: float, thickness: float) -> Floor:
    """With the wall's openings, and the fixtures that back onto it, moved along."""

    def moved(line: LineString, depth: float) -> LineString:
        is_parallel = abs(np.diff(line.coords, axis=0)[0] @ face.outward) < AT_WALL
        is_at_it = is_parallel and face.band(-AT_WALL, depth).contains(line.centroid)
        return translate(line, *shift * face.outward) if is_at_it else line

    doors, windows = (
        tuple(replace(each, line=moved(each.line, each.thickness)) for each in openings)
        for openings in (floor.doors, floor.windows)
    )
    fixtures = (replace(f, back=moved(f.back, thickness + AT_WALL)) for f in floor.fixtures)
    return replace(floor, doors=doors, windows=windows, fixtures=tuple(fixtures))


def _swept(face: Face, shift: float) -> Polygon:
    """Its ends slide along the walls beside it, unless those are nearly in line with it."""
    corners = []
    for end in 1, 0:
        way = face.next_to(end).along
        way = way if abs(way @ face.outward) > MIN_CORNER else face.outward
        corners.append(face.ends[end] + way * shift / (way @ face.outward))
    swept = Polygon([*face.ends, *corners])
    return swept if swept.is_valid else face.band(0, shift)


def _is_in(room: Room, space: Polygon) -> bool:
    return space.contains(room.outline.representative_point())


def _less(room: Room, shape: BaseGeometry) -> list[Room]:
    return reshaped(room, room.outline - shape) if (room.outline & shape).area > GRID**2 else [room]


def _shared_out(rooms: Sequence[Room], gained: BaseGeometry, space: Polygon) -> list[Room]:
    """Each room of the space takes what lies straight across from it, and the last the rest."""
    takers = [r for r in rooms if _is_in(r, space) and r.outline.dwithin(gained, 2 * TOUCHING)]
    takers.sort(key=lambda room: (grown(room.outline, 2 * TOUCHING) & gained).area)
    outlines = {}
    for room in takers:
        own = gained
        if room is not takers[-1]:
            edge = (grown(room.outline, 2 * TOUCHING) & gained).oriented_envelope
            own = gained & _across(edge)
        outlines[room], gained = room.outline | own, gained - own
    return [
        r
        for room in rooms
        for r in (reshaped(room, outlines[room])[:1] if room in outlines else [room])
    ]


def _across(sliver: BaseGeometry) -> BaseGeometry:
    """The strip at right angles to a thin rectangle."""
    corners = shapely.get_coordinates(sliver)
    sides = [LineString(corners[k : k + 2]) for k in range(min(2, len(corners) - 1))]
    longest = max(sides, key=shapely.length, default=LineString())
    return longest.buffer(MAX_MOVE, cap_style="flat")
