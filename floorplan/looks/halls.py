"""Parts the corridors and stairs from an open plan, which took one name. Lengths are in metres."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import shapely
from shapely import Polygon

from floorplan.assembly.dimensions import GRID
from floorplan.assembly.rooms.cuts import cuts
from floorplan.assembly.rooms.naming import used_as, width_of
from floorplan.assembly.rooms.parameters import RoomParameters
from floorplan.core.plan import Floor, Room
from floorplan.core.shapes import TOUCHING, grown, merged, polygons_of
from floorplan.looks.neighbours import of_room

OPEN = None, "living", "dining", "kitchen", "office"  # a bedroom's lobby is part of it
MAX_WIDTH, MIN_AREA = 1.7, 1.2  # of a corridor; the second is in m²
MIN_REST = 5.0  # m² that are left of the room, which must also be wider than a corridor
MIN_DOORS = 2  # in a corridor, unless one is the entrance; a galley or a bay has fewer
MIN_WAY = 0.5  # what is narrower beside a flight belongs to it
SLIVER = 0.05  # half the width of a strip that is too thin to be stairs
MIN_STAIRS, MIN_LANDING = 1.0, 0.8  # m²


def with_halls(floor: Floor) -> Floor:
    rooms = [part for room in floor.rooms for part in _without_corridors(room, floor)]
    rooms = _joined([part for room in _joined(rooms) for part in _without_stairs(room, floor)])
    return replace(floor, rooms=tuple(rooms))


def _without_corridors(room: Room, floor: Floor) -> Iterator[Room]:
    """The room, and then its narrow arms that lead to doors."""
    arms = [
        (arm, rest)
        for cut in (cuts(room.outline, RoomParameters()) if room.kind in OPEN else ())
        if cut.cost < MAX_WIDTH
        for arm, rest in (cut.parts, cut.parts[::-1])
        if rest.area > MIN_REST and _is_corridor(arm, floor) and width_of(rest) > MAX_WIDTH
    ]
    if not arms:
        yield room
        return
    arm, rest = max(arms, key=lambda parts: parts[0].area)
    yield from _without_corridors(replace(room, outline=rest), floor)
    yield used_as(replace(room, outline=arm), "hall", presumed=True)


def _is_corridor(arm: Polygon, floor: Floor) -> bool:
    doors = of_room(floor.doors, arm)
    leads_on = len(doors) >= MIN_DOORS or any(door.entrance for door in doors)
    return leads_on and arm.area > MIN_AREA and width_of(arm) < MAX_WIDTH


def _without_stairs(room: Room, floor: Floor) -> list[Room]:
    """A hall, and the flights in it."""
    flights = shapely.union_all([Polygon(), *(flight.outline for flight in floor.stairs)])
    if room.kind != "hall" or room.outline.intersection(flights).area < MIN_STAIRS:
        return [room]
    clear = grown(grown(room.outline - flights, -MIN_WAY / 2), MIN_WAY / 2)
    landings = [part for part in polygons_of(clear) if part.area > MIN_LANDING]
    taken = grown(
        shapely.difference(room.outline, shapely.union_all([Polygon(), *landings])), -SLIVER
    )
    steps = shapely.union_all(
        [Polygon(), *(grown(p, SLIVER + GRID) for p in polygons_of(taken) if p.intersects(flights))]
    )
    halls, stairs = (
        polygons_of(shapely.simplify(split(room.outline, steps, grid_size=GRID), 0))
        for split in (shapely.difference, shapely.intersection)
    )
    if len(halls) > 1 or any(part.area < MIN_LANDING for part in (*halls, *stairs)):
        return [room]
    return [
        *(replace(room, outline=hall) for hall in halls),
        *(used_as(replace(room, outline=part), "stairs") for part in stairs),
    ]


def _joined(rooms: Sequence[Room]) -> list[Room]:
    """Areas of one use, with no wall between them, are one."""
    for one, other in combinations(rooms, 2):
        if one.kind and one.kind == other.kind and one.outline.dwithin(other.outline, TOUCHING):
            both = merged([one.outline, other.outline])
            if len(both) == 1:
                [outline] = polygons_of(both[0].simplify(GRID))
                whole = replace(max(one, other, key=lambda room: room.area), outline=outline)
                return _joined([whole if r is one else r for r in rooms if r is not other])
    return list(rooms)
