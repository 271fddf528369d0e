"""A sliding door or an open garage door, which the layouts read in pieces. Metres."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, permutations

import shapely
from shapely import LineString

from floorplan.core.plan import Floor, Opening
from floorplan.looks.neighbours import rooms_at
from floorplan.models.siglip.prompts import Chances

type Seen = Mapping[LineString, Chances]

MAX_MULLION = 0.4  # between two panes of one sliding door
MAX_GARAGE_GAP = 0.6  # a car in the drive hides so much of its doorway
OWN = 0.5  # the chance of a window or a door, from which a piece beside a garage door is that


def with_panes_joined(floor: Floor, seen: Seen) -> tuple[Floor, Seen]:
    """Also gives what is seen in the joined doors."""
    looked_at = [each for each in (*floor.doors, *floor.windows) if each.line in seen]
    for one, other in permutations(looked_at, 2):
        if one in floor.doors and _are_pieces(one, other, seen):
            ends = shapely.get_coordinates([one.line, other.line])
            line = max(map(LineString, combinations(ends, 2)), key=shapely.length)
            whole = replace(one, line=line, swings=())
            is_in_line = line.length > one.line.length + other.line.length
            if is_in_line and floor.walls.covers(line) and len(rooms_at(whole, floor)) == 1:
                floor = replace(
                    floor,
                    doors=tuple(whole if d is one else d for d in floor.doors if d is not other),
                    windows=tuple(each for each in floor.windows if each is not other),
                )
                return with_panes_joined(floor, {**seen, line: seen[one.line]})
    return floor, seen


def _are_pieces(surer: Opening, other: Opening, seen: Seen) -> bool:
    first, second = seen[surer.line], seen[other.line]
    gap, kinds = (
        surer.line.distance(other.line),
        [max(c, key=c.__getitem__) for c in (first, second)],
    )
    if kinds[0] == "garage":
        is_door = second["hinged"] + second["entrance"] + second["open entrance"] > OWN
        is_own = is_door or second["window"] > OWN or kinds[1] == "garage"
        return gap < MAX_GARAGE_GAP and not is_own
    return kinds == ["sliding"] * 2 and gap < MAX_MULLION and first["sliding"] >= second["sliding"]
