"""Doors and windows, by what the model sees in them. Lengths are in metres."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from shapely import LineString

from floorplan.core.geometry import Floats
from floorplan.core.plan import DoorKind, Floor, Opening
from floorplan.looks.neighbours import rooms_at
from floorplan.models.siglip.prompts import Chances

type Seen = Mapping[LineString, Chances]

# What is no opening. A plain door or a drawn blind also looks much like a wall.
NO_OPENING = {"cabinet": 1, "shower": 1, "railing": 1, "wardrobe": 1, "skylight": 1, "wall": 0.8}
IN_SHOWER = 0.5  # the weight of that against a window, which may well lie in one
MAX_DISPUTE = 0.75  # their weighted chances, from which an opening that leads nowhere is dropped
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
    doors, windows = [], []
    for opening in (*floor.doors, *floor.windows):
        own, is_door = seen.get(opening.line), opening in floor.doors
        rooms = rooms_at(opening, floor)
        if [room.kind for room in rooms] == ["balcony"]:
            continue  # its railing
        if own and len(rooms) < 2:
            disputes = NO_OPENING if is_door else NO_OPENING | {"shower": IN_SHOWER}
            if sum(weight * own[name] for name, weight in disputes.items()) > MAX_DISPUTE:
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


def door_kind(door: Opening, seen: Chances | None) -> DoorKind | None:
    if seen is None:
        return "hinged" if door.swings else None
    for kind, width in MIN_WIDTHS.items():
        if seen[kind] > LIKELY and door.line.length > width:
            return kind
    if door.swings or seen["hinged"] + seen["entrance"] > LIKELY:
        return "hinged"
    return "cased" if seen["doorway"] > SURE and door.line.length > MIN_CASED else None


def with_entrances(floors: Sequence[Floor], seen: Seen) -> list[Floor]:
    """Each door that is likely one, or else the home's likeliest."""
    chances = {
        door: seen[door.line]["entrance"]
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
