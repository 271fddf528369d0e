"""Doors and windows, by what the model sees in them. Lengths are in metres."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
from shapely import LineString

from floorplan.core.geometry import Floats
from floorplan.core.plan import DoorKind, Floor, Opening, Room
from floorplan.core.shapes import TOUCHING
from floorplan.looks.neighbours import rooms_at
from floorplan.looks.panes import with_panes_joined
from floorplan.models.siglip.prompts import Chances

type Seen = Mapping[LineString, Chances]

# What is no opening. A plain door or a drawn blind also looks much like a wall.
NO_OPENING = {"cabinet": 1, "shower": 1, "railing": 1, "wardrobe": 1, "skylight": 1, "wall": 0.8}
AROUND_WINDOW = {"shower": 0.5, "cabinet": 0.9}  # a window may lie in one, or over the other
MAX_DISPUTE = 0.75  # their weighted chances, from which an opening that leads nowhere is dropped
NO_WINDOW, MAX_BLIND_DISPUTE = 0.03, 0.65  # with so little sign of a window, less will do
MIN_BLIND_DOOR = 0.5  # a narrower door to no room is another's open leaf, or a panel
MAX_CUPBOARD = 0.65  # a wider door may well be a second way between two rooms
SURE, LIKELY = 0.8, 0.5
MIN_PLAIN_AREA = 2.5  # m², on both sides of a door that needs no look: no shower is so large
# From here a door of each kind is believed.
MIN_WIDTHS: dict[DoorKind, float] = {"garage": 2.0, "sliding": 1.1, "folding": 0.95}
MIN_CASED = 1.15  # a narrower doorway may have a leaf that is hidden
MIN_ENTRANCE, ENTRANCE_WIDTH = 0.3, (0.65, 2.0)  # the chance of the likeliest
PRIVATE = "bedroom", "bath", "closet", "garage", "balcony", "pantry"  # no entrance leads in here


def is_plain_door(door: Opening, floor: Floor) -> bool:
    """One with a leaf, between two rooms."""
    rooms = rooms_at(door, floor)
    return bool(door.swings) and sum(room.area > MIN_PLAIN_AREA for room in rooms) > 1


def with_openings(floor: Floor, seen: Seen, heights: Mapping[LineString, Floats]) -> Floor:
    floor, seen = with_panes_joined(floor, seen)
    doors, windows = [], []
    for opening in (*floor.doors, *floor.windows):
        own, is_door = seen.get(opening.line), opening in floor.doors
        rooms = rooms_at(opening, floor)
        if [room.kind for room in rooms] == ["balcony"]:
            continue  # its railing
        if own and is_door and len(rooms) > 1 and _is_cupboard(opening, own, floor):
            continue
        if own and len(rooms) < 2:
            is_leaf = is_door and not opening.swings and opening.line.length < MIN_BLIND_DOOR
            if is_leaf or _is_disputed(own, is_door):
                continue
            is_wide_door = door_kind(opening, own) in ("garage", "sliding")
            is_door = own["window"] < SURE if is_door else is_wide_door
        measured = heights.get(opening.line, np.full(3, np.nan)).tolist()
        sill, top, head = (None if math.isnan(each) else round(each, 2) for each in measured)
        opening = replace(opening, sill=None if is_door else sill, top=head if is_door else top)
        if is_door:
            kind = door_kind(opening, own)
            doors.append(replace(opening, kind=kind, swings=opening.swings * (kind == "hinged")))
        else:
            windows.append(replace(opening, swings=()))
    return replace(floor, doors=tuple(doors), windows=tuple(windows))


def _is_disputed(seen: Chances, is_door: bool) -> bool:
    weights = NO_OPENING if is_door else NO_OPENING | AROUND_WINDOW
    dispute = sum(weight * seen[name] for name, weight in weights.items())
    if seen["wardrobe"] + seen["cabinet"] > LIKELY:  # their doors look like folding ones
        dispute += seen["folding"]
    is_blind = not is_door and seen["window"] < NO_WINDOW
    return dispute > (MAX_BLIND_DISPUTE if is_blind else MAX_DISPUTE)


def _is_cupboard(door: Opening, seen: Chances, floor: Floor) -> bool:
    """Of a door between two rooms: it looks like one, or is a narrow one beside their real door."""
    is_twin = any(
        other.line.length > door.line.length and rooms_at(other, floor) == rooms_at(door, floor)
        for other in floor.doors
    )
    is_narrow = door.line.length < MAX_CUPBOARD and not door.swings
    return (is_twin and is_narrow) or (_is_disputed(seen, True) and _is_spare(door, floor))


def _is_spare(door: Opening, floor: Floor) -> bool:
    """Whether one can walk between its two rooms without it, by doors that are surer."""
    ways: nx.Graph[Room] = nx.Graph()
    ways.add_nodes_from(floor.rooms)
    for one, other in combinations(floor.rooms, 2):
        if one.outline.dwithin(other.outline, TOUCHING):
            ways.add_edge(one, other)
    for each in floor.doors:
        if each is not door and (each.swings or each.line.length > door.line.length):
            ways.add_edges_from(combinations(rooms_at(each, floor), 2))
    return nx.has_path(ways, *rooms_at(door, floor)[:2])


def door_kind(door: Opening, seen: Chances | None) -> DoorKind | None:
    if seen is None:
        return "hinged" if door.swings else None
    for kind, width in MIN_WIDTHS.items():
        if seen[kind] > LIKELY and door.line.length > width:
            return kind
    if seen["sliding"] + seen["folding"] > LIKELY and door.line.length > MIN_WIDTHS["garage"]:
        return "sliding" if seen["sliding"] > seen["folding"] else "folding"
    if door.swings or seen["hinged"] + seen["entrance"] + seen["open entrance"] > LIKELY:
        return "hinged"
    return "cased" if seen["doorway"] > SURE and door.line.length > MIN_CASED else None


def entrance_chance(door: Opening, seen: Chances) -> float:
    """Any shut door looks somewhat like an open entrance, so that is set aside without a leaf."""
    if door.swings:
        return seen["entrance"] + seen["open entrance"]
    return seen["entrance"] / (1 - seen["open entrance"] + 1e-6)


def with_entrances(floors: Sequence[Floor], seen: Seen) -> list[Floor]:
    """Each door that is likely one, or else the home's likeliest."""
    chances = {
        door: entrance_chance(door, seen[door.line])
        for floor in floors
        for door in floor.doors
        if floor.joined
        and door.line in seen
        and ENTRANCE_WIDTH[0] < door.line.length < ENTRANCE_WIDTH[1]
        if [room.kind in PRIVATE for room in rooms_at(door, floor)] == [False]
    }
    least = max(MIN_ENTRANCE, min(LIKELY, max(chances.values(), default=0)))

    def marked(door: Opening) -> Opening:
        return (
            replace(door, entrance=True, kind="hinged") if chances.get(door, 0) >= least else door
        )

    return [replace(floor, doors=tuple(map(marked, floor.doors))) for floor in floors]
