"""Names, merges, splits and counts rooms. Metres."""

from dataclasses import replace

import shapely
from shapely import LineString, Point
from shapely.ops import split

from floorplan.assembly.dimensions import GRID, MAX_THICKNESS
from floorplan.assembly.rooms.naming import KINDS_BY_NAME
from floorplan.core.geometry import Floats
from floorplan.core.plan import UNNAMED, Floor, Room
from floorplan.core.shapes import grown, polygons_of
from floorplan.corrections.pointing.faces import MIN_ROOM, pieces, unit, with_rooms
from floorplan.corrections.pointing.spots import Misfit
from floorplan.corrections.pointing.walls import between

REACH = 0.1  # outside a room, for a point to mean it
MIN_CUT = 0.1


def room_at(floor: Floor, point: Floats) -> Room:
    room = min(floor.rooms, key=lambda room: room.outline.distance(Point(point)))
    if not room.outline.dwithin(Point(point), REACH):
        raise Misfit("no room is drawn there")
    return room


def called(room: Room, name: str) -> Room:
    """It keeps its kind, unless the name is that of another."""
    kinds = {known.casefold(): kind for known, kind in KINDS_BY_NAME.items()}
    kind = kinds.get(name.casefold().rstrip("0123456789 "), room.kind)
    return replace(room, name=name, kind=kind, presumed=False)


def call_room(floor: Floor, at: Floats, name: str) -> Floor:
    return _with(floor, room := room_at(floor, at), called(room, name))


def count_room(floor: Floor, at: Floats, counted: bool) -> Floor:
    return _with(floor, room := room_at(floor, at), replace(room, counted=counted))


def merge_rooms(floor: Floor, at: Floats, other: Floats) -> Floor:
    """Any wall between them goes. It takes the first one's name, if that has one."""
    first, second = room_at(floor, at), room_at(floor, other)
    if first is second:
        raise Misfit("both points lie in one room")
    gap = first.outline.distance(second.outline)
    # Only what lies between the two, and no nook of either.
    shared = grown(first.outline, gap + 0.06) & grown(second.outline, gap + 0.06)
    wall = between(first.outline, second.outline, gap) & shared
    wall -= shapely.union_all([room.outline for room in floor.rooms])
    whole = pieces(shapely.union_all([first.outline, second.outline, wall]))
    if gap > MAX_THICKNESS or len(whole) != 1:
        raise Misfit("those rooms do not lie side by side")
    named = second if first.name == UNNAMED else first
    merged = replace(named, outline=whole[0], confidence=min(first.confidence, second.confidence))
    rooms = [merged if room is first else room for room in floor.rooms if room is not second]
    return (
        with_rooms(floor, rooms, wall) if wall.area > GRID else replace(floor, rooms=tuple(rooms))
    )


def split_room(floor: Floor, start: Floats, end: Floats) -> Floor:
    """The line is carried on to the room's walls. The larger part keeps the name."""
    along, middle = unit(start, end, MIN_CUT), (start + end) / 2
    room = room_at(floor, middle)
    reach = room.outline.length * along
    chords = shapely.get_parts(room.outline & LineString([middle - reach, middle + reach]))
    ends = shapely.get_coordinates(min(chords, key=Point(middle).distance, default=None))
    cut = LineString([ends[0] - 0.01 * along, ends[-1] + 0.01 * along] if len(ends) else [])
    parts = (
        sorted(polygons_of(split(room.outline, cut)), key=lambda part: -part.area) if cut else []
    )
    if len(parts) != 2 or parts[1].area < MIN_ROOM:
        raise Misfit("that line does not cut a room in two")
    smaller = Room(UNNAMED, parts[1], room.ceiling, room.confidence, counted=room.counted)
    return _with(floor, room, replace(room, outline=parts[0]), smaller)


def _with(floor: Floor, old: Room, *new: Room) -> Floor:
    return replace(
        floor, rooms=tuple(r for room in floor.rooms for r in (new if room is old else [room]))
    )
