"""The corrections to a finished plan: its rooms' names, its scale, and what its sheets show."""

import logging
import math
import re
from collections.abc import Sequence
from dataclasses import replace

import shapely

from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.poses.scale import impossibility
from floorplan.assembly.rooms.cuts import cuts
from floorplan.core.geometry import Pose
from floorplan.core.plan import Camera, Floor, FloorPlan, Room, Scale
from floorplan.corrections.lines import AboutRoom, Corrections, Line, Measure, North, Rename
from floorplan.corrections.pointing.applying import OnMisfit, apply_pointed, on_one_floor
from floorplan.corrections.pointing.forms import Form, Pointed
from floorplan.corrections.pointing.rooms import called
from floorplan.corrections.pointing.spots import Misfit
from floorplan.corrections.presenting import presented
from floorplan.export.sizes import main_size

MAX_FACTOR = 1.6  # a plan is never so far off: the unit is wrong, or the room
DISTINCT = 1.2  # a main part this much shorter than its room cannot be taken for it
NEAR = 3.0  # metres from a camera
MIN_TAPE = 1.0  # metres; a shorter length is too easily a few percent off

log = logging.getLogger(__name__)


def report_misfit(line: Line, cause: str) -> None:
    log.warning("%s, is not applied: %s.", line.place, cause)


def apply_edits(
    plan: FloorPlan, lines: Corrections, on_misfit: OnMisfit = report_misfit
) -> FloorPlan:
    """Names by photograph come first, then the scale, and then the lines that point.

    `near` goes by the names as they were drawn, so only the order of those last matters.
    """
    drawn = [camera.file for floor in plan.floors for camera in floor.cameras]
    for line in lines:
        if isinstance(line, AboutRoom | North) and line.file not in {None, *drawn}:
            raise line.mistake(f"{line.file} is not on the plan (no room found in it)")
    plan = presented(plan, lines)
    renames = [line for line in lines if isinstance(line, Rename)]
    floors = (_renamed(floor, [r for r in renames if _shows(floor, r)]) for floor in plan.floors)
    named = replace(plan, floors=tuple(floors))

    scales = [line for line in lines if sets_scale(line)]
    if scales[1:]:
        raise scales[1].mistake(f"one length sets the scale, and line {scales[0].number} gives it")
    first = next(iter(scales), None)
    if isinstance(first, Measure):
        # A room's own photograph means the room as it is now drawn, which a name may have divided.
        floor = next(f for f in (plan if first.near else named).floors if _shows(f, first))
        named, fault = _scaled(named, _factor(first, _room(floor, first)))
        if fault:
            raise first.mistake(f"that {first.side} {fault}. `length of` is a room's longer side")
    elif isinstance(first, Pointed):
        try:
            named = _taped(named, first)
        except Misfit as cause:
            on_misfit(first, str(cause))
    return apply_pointed(named, lines, on_misfit)


def sets_scale(line: Line) -> bool:
    return isinstance(line, Measure) or (isinstance(line, Pointed) and line.form is Form.TAPE)


def _scaled(plan: FloorPlan, factor: float) -> tuple[FloorPlan, str | None]:
    """With what is impossible about it, if anything."""
    floors = tuple(floor.moved(Pose(), factor) for floor in plan.floors)
    estimate = plan.scale.camera_height if plan.scale.source == "estimated" else plan.scale.estimate
    scale = Scale(plan.scale.camera_height * factor, "measured", estimate=estimate)
    fault = impossibility(scale, floors[0].ceiling, DEFAULTS.poses)
    return replace(plan, floors=floors, scale=scale), fault


def _taped(plan: FloorPlan, line: Pointed) -> FloorPlan:
    _, (start, end, metres) = on_one_floor(plan, line)
    drawn = math.dist(start, end)
    if drawn < MIN_TAPE or not 1 / MAX_FACTOR < metres / drawn < MAX_FACTOR:
        raise Misfit(
            f"{metres:.2f} m cannot set the scale where {drawn:.2f} m are drawn: "
            f"check the unit, and tape at least {MIN_TAPE:g} m"
        )
    scaled, fault = _scaled(plan, metres / drawn)
    if fault:
        raise Misfit(f"that distance {fault}")
    return scaled


def _shows(floor: Floor, line: AboutRoom) -> bool:
    return any(camera.file == line.file for camera in floor.cameras)


def _camera(floor: Floor, line: AboutRoom) -> Camera:
    return next(camera for camera in floor.cameras if camera.file == line.file)


def _room(floor: Floor, line: AboutRoom) -> Room:
    camera = _camera(floor, line)
    if not line.near:
        return floor.room_of(camera)
    name = re.compile(rf"{re.escape(line.near.casefold())}( \d+)?")  # "Bedroom" fits "Bedroom 2"
    rooms = tuple(
        room
        for room in floor.rooms
        if name.fullmatch(room.name.casefold()) and room.outline.dwithin(camera.point, NEAR)
    )
    if not rooms:
        raise line.mistake(f"no room within {NEAR:g} m of {line.file} is drawn as {line.near}")
    return replace(floor, rooms=rooms).room_of(camera)


def _factor(measure: Measure, room: Room) -> float:
    side = max if measure.side == "length" else min
    drawn, main = side(room.size), side(main_size(room))
    if drawn > DISTINCT * main and measure.metres**2 < drawn * main:  # it is nearer the main part's
        drawn = main
    if not 1 / MAX_FACTOR < measure.metres / drawn < MAX_FACTOR:
        raise measure.mistake(
            f"that {measure.side} is drawn as {drawn:.2f} m, too far from {measure.metres:.2f} m: "
            "check the unit and the room"
        )
    return measure.metres / drawn


def _renamed(floor: Floor, renames: Sequence[Rename]) -> Floor:
    owners = [_room(floor, rename) for rename in renames]
    rooms = []
    for room in floor.rooms:
        own = [rename for rename, owner in zip(renames, owners, strict=True) if owner is room]
        rooms += _named(room, own, floor)
    return replace(floor, rooms=tuple(rooms))


def _named(room: Room, renames: Sequence[Rename], floor: Floor) -> list[Room]:
    """Two names for one room divide it, by the shortest cut between their photographs."""
    if len({rename.name for rename in renames}) < 2:
        return [called(room, renames[0].name) if renames else room]
    spots = [_camera(floor, rename).point for rename in renames]
    for cut in sorted(cuts(room.outline, DEFAULTS.rooms), key=lambda cut: cut.cost):
        sides = [int(shapely.distance(cut.parts, spot).argmin()) for spot in spots]
        halves = [[r for r, side in zip(renames, sides, strict=True) if side == k] for k in (0, 1)]
        first, second = ({rename.name for rename in half} for half in halves)
        if first and second and first.isdisjoint(second):
            parts = zip(cut.parts, halves, strict=True)
            return [
                a for part, own in parts for a in _named(replace(room, outline=part), own, floor)
            ]
    other = next(rename for rename in renames if rename.name != renames[0].name)
    raise other.mistake(
        f"line {renames[0].number} names the same room {renames[0].name}, and the two photographs "
        "are too close for it to be divided between them"
    )
