"""Rooms' uses: by what the model sees, the layouts' vote and the shape. Lengths are in metres."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import shapely
from shapely import LineString, Polygon

from floorplan.assembly.rooms.naming import USES, used_as, width_of
from floorplan.core.plan import Floor, Room, RoomKind
from floorplan.core.shapes import TOUCHING
from floorplan.looks.neighbours import of_room, rooms_at
from floorplan.looks.openings import door_kind
from floorplan.models.siglip.prompts import Chances

type Seen = Mapping[Polygon, Chances]

LAYOUT_ODDS = 4.0  # for the use that the layouts gave
MIN_CHANCE, MIN_OFFICE = 0.55, 0.7  # a desk stands in many rooms
UNEXPLAINED = 0.05  # against all uses that the shape allows, so that one left over does not win
PLAIN, LEEWAY = 0.75, 1.25  # from this chance, a use's limits of shape give way by this factor
MAX_HALL_AREA = 16.0  # m², of an entrance hall that is too wide for a corridor
MAX_LANDING_AREA = 20.0  # with its stairwell
MIN_GARAGE_SHARE = 0.45  # of a space's floor, for all of it to be one garage
MIN_EMPTY = 0.6  # the chance of an empty room, with that of the use that is presumed
BEDROOM_AREA, BEDROOM_WIDTH, MIN_LIVING_AREA = (6.5, 26.0), 2.1, 12.0
MAX_SINGLE = 1.1  # a wider door fronts a closet, or is glazed
MAX_DOORS = 3  # of a bedroom, with its closet's and its bathroom's; off a kitchen, just one
MIN_GLAZED_DOOR = 1.4  # a wider outer door gives daylight
# Uses that furniture alone tells. The layouts' name is dropped if SigLIP sees other things instead.
FURNISHED, NO_SIGN, MAY_BE_EMPTY = ("dining", "office"), 0.04, 0.3
EN_SUITE = "closet", "bath"


def with_names(floor: Floor, seen: Seen, doors: Mapping[LineString, Chances]) -> Floor:
    rooms = []
    for space in floor.spaces():
        own = [r for r in floor.rooms if space.contains(r.outline.representative_point())]
        garage = sum(room.area * seen.get(room.outline, {}).get("garage", 0) for room in own)
        is_garage = garage > MIN_GARAGE_SHARE * space.area or _has_garage_door(space, floor, doors)
        if own and is_garage and USES["garage"].fits(space.area, width_of(space)):
            rooms.append(used_as(replace(own[0], outline=space), "garage"))
        else:
            rooms += [_named(room, floor, seen.get(room.outline), len(own) > 1) for room in own]
    order = [room.outline.representative_point() for room in floor.rooms]
    rooms.sort(key=lambda room: int(room.outline.intersects(order).argmax()))
    return replace(floor, rooms=tuple(rooms))


def _has_garage_door(space: Polygon, floor: Floor, seen: Mapping[LineString, Chances]) -> bool:
    own = of_room((*floor.doors, *floor.windows), space)
    return any(each.line in seen and door_kind(each, seen[each.line]) == "garage" for each in own)


def _named(room: Room, floor: Floor, seen: Chances | None, is_open: bool) -> Room:
    if seen is None:
        return room
    width, ways = width_of(room.outline), len(of_room(floor.doors, room.outline)) + is_open
    odds: dict[RoomKind | None, float] = {None: seen["empty"]}
    for kind, use in USES.items():
        fits = any(
            use.fits(room.area * k, width * k) or (kind == "hall" and room.area * k < MAX_HALL_AREA)
            for k in ((1, LEEWAY, 1 / LEEWAY) if seen[kind] > PLAIN else (1,))
        )
        fits &= ways >= use.doors and not (kind == "balcony" and is_open)
        chance = seen[kind] + seen["shower"] * (kind == "bath")
        chance += seen["garage"] * (kind == "utility" and room.area < USES["garage"].area[0])
        odds[kind] = fits * chance * (LAYOUT_ODDS if kind == room.kind else 1)
    best = max(odds, key=odds.__getitem__)
    needed = MIN_OFFICE if best == "office" else MIN_CHANCE
    is_sure = odds[best] > needed * (sum(odds.values()) + UNEXPLAINED)
    if best and is_sure:
        return used_as(room, best)
    is_denied = (
        room.kind in FURNISHED and seen[room.kind] < NO_SIGN and seen["empty"] < MAY_BE_EMPTY
    )
    return used_as(room, None) if is_denied else room


def with_presumed(floors: Sequence[Floor], seen: Seen) -> list[Floor]:
    """Names the empty rooms that are plainly bedrooms or living rooms."""
    has_storeys = sum(floor.joined for floor in floors) > 1
    found = []
    for floor in floors:
        lit = [
            room
            for room in floor.rooms
            if room.kind is None
            and _is_empty(seen.get(room.outline))
            and _has_daylight(room, floor)
        ]
        kinds = {room.kind for room in floor.rooms}
        is_day_floor = has_storeys and "kitchen" in kinds
        uses: dict[Room, RoomKind] = {}
        for room in lit:
            is_large = "kitchen" in kinds and room.area > BEDROOM_AREA[1]
            if is_large or (is_day_floor and room.area > MIN_LIVING_AREA):
                uses[room] = "living"
            elif not is_day_floor and _is_bedroom(room, floor):
                uses[room] = "bedroom"
        largest = max(floor.rooms, key=lambda room: room.area * (room.kind != "garage"))
        kitchens = [room.outline for room in floor.rooms if room.kind == "kitchen"]
        is_open = shapely.dwithin(kitchens, largest.outline, TOUCHING).any()
        is_plain = is_open or largest in lit or largest.area > BEDROOM_AREA[1]
        is_unnamed = largest.kind is None and largest.area > MIN_LIVING_AREA
        if is_plain and is_unnamed and "kitchen" in kinds and "living" not in kinds:
            uses.setdefault(largest, "living")
        uses |= {r: "hall" for r in floor.rooms if r not in uses and _is_landing(r, floor)}
        rooms = (used_as(r, uses[r], presumed=True) if r in uses else r for r in floor.rooms)
        found.append(replace(floor, rooms=tuple(rooms)))
    return found


def _is_landing(room: Room, floor: Floor) -> bool:
    """Unnamed, at the head of the stairs, and on the way to other rooms."""
    heads = [flight.outline.centroid for flight in floor.stairs if flight.direction == "down"]
    ways = sum(len(rooms_at(door, floor)) > 1 for door in of_room(floor.doors, room.outline))
    is_small = room.kind is None and room.area < MAX_LANDING_AREA
    return is_small and ways > 1 and bool(room.outline.intersects(heads).any())


def _is_empty(seen: Chances | None) -> bool:
    return seen is not None and seen["empty"] + seen["bedroom"] + seen["living"] > MIN_EMPTY


def _has_daylight(room: Room, floor: Floor) -> bool:
    doors = of_room(floor.doors, room.outline)
    glazed = (door for door in doors if door.kind == "sliding" and len(rooms_at(door, floor)) == 1)
    return bool(of_room(floor.windows, room.outline)) or any(
        door.line.length > MIN_GLAZED_DOOR for door in glazed
    )


def _is_bedroom(room: Room, floor: Floor) -> bool:
    """Of a bed's size, behind its own door, and on the way to no other room."""
    others = [other for other in floor.rooms if other is not room]
    doors = of_room(floor.doors, room.outline)
    ways = sum(door.line.length < MAX_SINGLE or door.kind == "cased" for door in doors)
    beyond = {
        other
        for door in doors
        for other in rooms_at(door, floor)
        if other is not room and other.kind not in EN_SUITE
    }
    return (
        BEDROOM_AREA[0] < room.area < BEDROOM_AREA[1]
        and width_of(room.outline) > BEDROOM_WIDTH
        and len(beyond) <= 1
        and ways <= (1 if any(other.kind == "kitchen" for other in beyond) else MAX_DOORS)
        and not any(other.outline.dwithin(room.outline, TOUCHING) for other in others)
    )
