"""Which openings lie in which room's walls."""

from collections.abc import Iterable

from shapely import Polygon

from floorplan.core.plan import Floor, Opening, Room

REACH = 0.12  # metres past a wall's faces
MIN_SHARED = 0.3  # of the opening's width: it may just touch a room round the corner


def of_room(openings: Iterable[Opening], outline: Polygon) -> list[Opening]:
    return [opening for opening in openings if _serves(opening, outline)]


def rooms_at(opening: Opening, floor: Floor) -> list[Room]:
    return [room for room in floor.rooms if _serves(opening, room.outline)]


def _serves(opening: Opening, outline: Polygon) -> bool:
    if not outline.dwithin(opening.line, opening.thickness / 2 + REACH):
        return False
    shared = opening.footprint(REACH).intersection(outline).area
    return shared > MIN_SHARED * opening.line.length * REACH / 2
