"""Applies the lines that point, in their order. One that does not fit changes nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from floorplan.core.plan import Floor, FloorPlan
from floorplan.corrections.lines import Corrections, Line, Stack
from floorplan.corrections.pointing import fittings, groups, openings, rooms, walls
from floorplan.corrections.pointing.forms import Form, Pointed
from floorplan.corrections.pointing.spots import Misfit, Spot, locate

type OnMisfit = Callable[[Line, str], object]

# Each takes the floor, and then its form's values, with a point for each spot.
ON_ONE_FLOOR: dict[Form, Callable[..., Floor]] = {
    Form.ADD_OPENING: openings.add_opening,
    Form.DELETE_OPENING: openings.delete_opening,
    Form.MOVE_OPENING: openings.move_opening,
    Form.MAKE: openings.make_opening,
    Form.HANG: openings.hang_door,
    Form.ADD_WALL: walls.add_wall,
    Form.DELETE_WALL: walls.delete_wall,
    Form.MOVE_WALL: walls.move_wall,
    Form.WALL_LENGTH: walls.set_length,
    Form.CALL: rooms.call_room,
    Form.MERGE: rooms.merge_rooms,
    Form.SPLIT: rooms.split_room,
    Form.COUNT: partial(rooms.count_room, counted=True),
    Form.DISCOUNT: partial(rooms.count_room, counted=False),
    Form.ADD_STAIRS: fittings.add_stairs,
    Form.DELETE_STAIRS: fittings.delete_stairs,
    Form.ADD_FIXTURE: fittings.add_fixture,
    Form.DELETE_FIXTURE: fittings.delete_fixture,
}


def apply_pointed(plan: FloorPlan, lines: Corrections, on_misfit: OnMisfit) -> FloorPlan:
    """But for a taped distance, which has set the scale by now."""
    for line in lines:
        try:
            if isinstance(line, Stack):
                plan = groups.in_order(plan, [locate(plan, Spot(f, 0, 90))[0] for f in line.files])
            elif isinstance(line, Pointed) and line.form is not Form.TAPE:
                plan = _applied(plan, line)
        except Misfit as cause:
            on_misfit(line, str(cause))
    return plan


def on_one_floor(plan: FloorPlan, line: Pointed) -> tuple[int, list[Any]]:
    """The floor's index, and the line's values with a point for each spot."""
    places = {spot: locate(plan, spot) for spot in line.spots}
    number, *others = {number for number, _ in places.values()}
    if others:
        raise Misfit("its photographs are not on one floor")
    return number, [places[v][1] if isinstance(v, Spot) else v for v in line.values]


def _applied(plan: FloorPlan, line: Pointed) -> FloorPlan:
    if line.form is Form.ATTACH:
        own, host = (locate(plan, spot) for spot in line.spots)
        return groups.attach(plan, *own, *host)
    number, values = on_one_floor(plan, line)
    floors = list(plan.floors)
    floors[number] = ON_ONE_FLOOR[line.form](floors[number], *values)
    return replace(plan, floors=tuple(floors))
