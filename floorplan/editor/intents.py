"""What a request means, as corrections to add and earlier ones to withdraw."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from floorplan.core.geometry import Floats
from floorplan.core.plan import LEFT_OUT, Floor, FloorPlan
from floorplan.core.units import FOOT, Units
from floorplan.corrections import lines as said
from floorplan.corrections.edits import sets_scale
from floorplan.corrections.lengths import metres_of
from floorplan.corrections.lines import Line
from floorplan.corrections.pointing.faces import face_at
from floorplan.corrections.pointing.fittings import thing_at
from floorplan.corrections.pointing.forms import Form, Pointed, Value
from floorplan.corrections.pointing.openings import opening_at
from floorplan.corrections.pointing.rooms import room_at
from floorplan.corrections.pointing.spots import Misfit, Spot, locate, spot_at
from floorplan.corrections.reading import plain_text
from floorplan.editor import requests as asked

OFF_FACE = 0.03  # metres into the room, so that a point means this face and not the one behind
CLEAR_OF_CORNER = 0.4  # metres, so that it does not come to mean the wall round the corner
KINDS = {"window": "a window", "entrance": "the entrance"}


@dataclass(frozen=True)
class Intent:
    added: Sequence[Line] = ()
    withdrawn: Callable[[Line], bool] = lambda line: False
    rewritten: Callable[[Line], Line] = lambda line: line


def intent_of(request: asked.Request, plan: FloorPlan, draft: FloorPlan, units: Units) -> Intent:
    """`plan` is what the page shows. Raises a ValueError that says why it cannot be done."""
    match request:
        case asked.Caption(kind, text):
            rows = filter(None, map(plain_text, text.splitlines()))
            new = [said.Caption(0, kind, row) for row in rows]
            return Intent(new, lambda old: isinstance(old, said.Caption) and old.kind == kind)
        case asked.OnePage(wanted):
            return Intent([said.OnePage(0)] * wanted, lambda old: isinstance(old, said.OnePage))
        case asked.SetNorth(number, degrees):
            return _north(plan, _floor(plan, number), degrees)
        case asked.OrderFloors(order):
            files = tuple(_photo(_floor(plan, k)) for k in order)
            return Intent([said.Stack(0, files)], lambda old: isinstance(old, said.Stack))
        case asked.NameFloor(number, name):
            return _name_floor(_floor(plan, number), _name(name))
        case asked.Put(file, number):
            if not _floor(plan, number).joined:
                raise Misfit("a photograph can be moved only to a storey")
            put = said.OnFloor(0, file, _solved_as(plan.floors[number], draft), alone=True)
            return Intent([put], lambda old: _places(old, file))
        case asked.UsePhoto(file, used):
            return _bring_back(plan, file) if used else _leave_out(plan, file)
        case asked.Forget(number):
            return Intent([], lambda old: old.number == number)
        case asked.Attach(number, at, host, to):
            doors = (_on_opening(_floor(plan, k), "door", p) for k, p in ((number, at), (host, to)))
            return Intent([Pointed(0, Form.ATTACH, tuple(doors))])
    form, *values = _pointing(request, _floor(plan, request.floor), units)
    line = Pointed(0, form, tuple(values))
    return Intent([line], sets_scale) if form is Form.TAPE else Intent([line])


def _pointing(
    request: asked.Request, floor: Floor, units: Units
) -> tuple[Form, *tuple[Value, ...]]:
    """Each thing is named by the point that is surest to mean it after a rerun."""

    def spot(point: Sequence[float] | Floats) -> Spot:
        return spot_at(floor, np.array(point))

    def in_room(point: Sequence[float]) -> Spot:
        outline = room_at(floor, np.array(point)).outline
        return spot(shapely.maximum_inscribed_circle(outline, 0.02).coords[0])

    def on_face(point: Sequence[float]) -> Spot:
        face = face_at(floor, np.array(point))
        foot = face.foot(np.array(point), min(CLEAR_OF_CORNER, 0.4 * face.line.length))
        return spot(foot - OFF_FACE * face.outward)

    match request:
        case asked.Add(thing="wall"):
            return Form.ADD_WALL, spot(request.start), spot(request.end)
        case asked.Add():
            form = Form.ADD_OPENING if request.thing in ("door", "window") else Form.ADD_FIXTURE
            return form, request.thing, spot(request.start), spot(request.end)
        case asked.AddStairs():
            return Form.ADD_STAIRS, request.direction, spot(request.start), spot(request.end)
        case asked.Delete(thing="wall"):
            return Form.DELETE_WALL, on_face(request.at)
        case asked.Delete(thing="stairs"):
            flight = thing_at(floor.stairs, np.array(request.at), "stairs are")
            return Form.DELETE_STAIRS, spot(flight.outline.representative_point().coords[0])
        case asked.Delete(thing="fixture"):
            return Form.DELETE_FIXTURE, spot(request.at)
        case asked.Delete():
            return Form.DELETE_OPENING, request.thing, _on_opening(floor, request.thing, request.at)
        case asked.MoveOpening():
            at = _on_opening(floor, request.thing, request.at)
            return Form.MOVE_OPENING, request.thing, at, spot(request.start), spot(request.end)
        case asked.SetKind():
            at = _on_opening(floor, request.thing, request.at)
            return Form.MAKE, request.thing, at, KINDS.get(request.kind, request.kind)
        case asked.Hang():
            at = _on_opening(floor, "door", request.at)
            return Form.HANG, at, spot(request.hinge), spot(request.towards)
        case asked.MoveWall():
            return Form.MOVE_WALL, on_face(request.at), spot(request.to)
        case asked.WallLength():
            return Form.WALL_LENGTH, on_face(request.at), _metres(request.length, units)
        case asked.Tape():
            return Form.TAPE, spot(request.start), spot(request.end), _metres(request.length, units)
        case asked.RenameRoom():
            return Form.CALL, in_room(request.at), _name(request.name)
        case asked.MergeRooms():
            return Form.MERGE, in_room(request.at), in_room(request.other)
        case asked.SplitRoom():
            return Form.SPLIT, spot(request.start), spot(request.end)
        case asked.CountRoom():
            return Form.COUNT if request.counted else Form.DISCOUNT, in_room(request.at)
    raise TypeError(request)


def _floor(plan: FloorPlan, number: int) -> Floor:
    if number >= len(plan.floors):
        raise Misfit("the plan has no such floor")
    return plan.floors[number]


def _on_opening(floor: Floor, thing: str, point: Sequence[float]) -> Spot:
    opening = opening_at(floor, thing, np.array(point), anywhere=True)
    return spot_at(floor, np.array(opening.line.centroid.coords[0]))


def _photo(floor: Floor) -> str:
    """The one that is surest to stay on it. An attached group's come last."""
    return max(floor.cameras, key=lambda camera: (not camera.on_stairs, camera.confidence)).file


def _name(typed: str) -> str:
    if not (name := plain_text(typed)):
        raise Misfit("a name cannot be empty")
    return name


def _metres(typed: str, units: Units) -> float:
    """A bare number is in the units that the plan shows."""
    try:
        number = float(typed.replace(",", "."))
    except ValueError:
        return round(metres_of(typed), 3)
    if not 0 < number < math.inf:
        raise Misfit(f"{typed} is no length")
    return round(number * (1 if units is Units.METRIC else FOOT), 3)


def _solved_as(floor: Floor, draft: FloorPlan) -> str:
    """Its name for the solver, which knows nothing of its wording or of a new order."""
    file = _photo(floor)
    return next(f.name for f in draft.floors if any(c.file == file for c in f.cameras))


def _name_floor(floor: Floor, name: str) -> Intent:
    """Photographs that were put on it stay there."""
    own = {camera.file for camera in floor.cameras}

    def rewritten(old: Line) -> Line:
        if not (isinstance(old, said.OnFloor) and old.file in own):
            return old
        return replace(old, floor=name)

    named = said.OnFloor(0, _photo(floor), name, alone=False)
    return Intent(
        [named], lambda o: isinstance(o, said.OnFloor) and o.file in own and not o.alone, rewritten
    )


def _north(plan: FloorPlan, floor: Floor, degrees: float | None) -> Intent:
    """By a photograph of each floor in that frame, so that it holds when the plan turns."""
    floors = [each for each in plan.floors if each.joined] if floor.joined else [floor]
    cameras = {c.file: c for each in floors for c in each.cameras}
    new = [
        said.North(
            0, file, round(degrees - math.degrees(cameras[file].floor_from_camera.heading), 1) % 360
        )
        for file in map(_photo, floors)
        if degrees is not None
    ]
    return Intent(new, lambda old: isinstance(old, said.North) and old.file in {None, *cameras})


def _places(line: Line, file: str) -> bool:
    """Whether it says where, or whether, this photograph is on the plan."""
    if isinstance(line, said.Join):
        return file in line.files
    is_put = isinstance(line, said.OnFloor) and line.alone
    return (is_put or isinstance(line, said.LeaveOut | said.Use)) and vars(line)["file"] == file


def _bring_back(plan: FloorPlan, file: str) -> Intent:
    reason = next((entry.reason for entry in plan.unplaced if entry.file == file), None)
    if reason is None:
        raise Misfit(f"{file} is not left out")
    if not reason.startswith(LEFT_OUT):
        return Intent([said.Use(0, file)])
    named = reason.partition(" as ")[2] or file  # another shot of its view
    return Intent([], lambda old: isinstance(old, said.LeaveOut) and old.file == named)


def _leave_out(plan: FloorPlan, file: str) -> Intent:
    """What was said through this photograph is said again through another."""

    def other(spot: Spot) -> Spot:
        number, point = locate(plan, spot)
        return spot_at(plan.floors[number], point, without=file)

    def rewritten(old: Line) -> Line:
        below = Spot(file, 0, 90)
        try:
            match old:
                case Pointed():
                    own = (
                        other(v) if isinstance(v, Spot) and v.file == file else v
                        for v in old.values
                    )
                    return replace(old, values=tuple(own))
                case said.Rename(near=None) if old.file == file:
                    return Pointed(old.number, Form.CALL, (other(below), old.name))
                case said.Stack():
                    return replace(
                        old, files=tuple(other(below).file if f == file else f for f in old.files)
                    )
                case said.OnFloor(alone=False) if old.file == file:
                    return replace(old, file=other(below).file)
                case said.North() if old.file == file:
                    cameras = {c.file: c.floor_from_camera for f in plan.floors for c in f.cameras}
                    turn = cameras[file].heading - cameras[new := other(below).file].heading
                    return replace(
                        old, file=new, degrees=round(old.degrees + math.degrees(turn), 1) % 360
                    )
        except Misfit:
            pass  # it is the only one there, and the line is then reported
        return old

    return Intent([said.LeaveOut(0, file)], lambda old: _places(old, file), rewritten)
