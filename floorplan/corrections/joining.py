"""The corrections that bear on which panoramas are joined, and on which floor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from floorplan.core.floor_names import FloorName, floor_named, floors_by_folder, numbered
from floorplan.core.plan import FloorPlan
from floorplan.core.progress import Track
from floorplan.core.tour import ObservedTour
from floorplan.corrections.lines import AboutRoom, Join, LeaveOut, Line, OnFloor
from floorplan.pipeline import Constraints, draw_plan

UNKNOWN_HEIGHT = 200  # sorts floors of other names above the rest, in the order of their lines


def files_of(line: Line) -> tuple[str, ...]:
    if isinstance(line, Join):
        return line.files
    return (line.file,) if isinstance(line, AboutRoom | OnFloor | LeaveOut) else ()


def check_consistent(lines: Sequence[Line]) -> None:
    """What can be told before any work is done."""
    dropped = {line.file: line for line in lines if isinstance(line, LeaveOut)}
    said: dict[object, Join | OnFloor] = {}
    for line in lines:
        for file in dropped.keys() & files_of(line) if not isinstance(line, LeaveOut) else ():
            raise line.mistake(f"line {dropped[file].number} leaves {file} out")
        if isinstance(line, Join | OnFloor):
            first = said.setdefault(frozenset(files_of(line)), line)
            if _meaning(first) != _meaning(line):
                raise line.mistake(f"it contradicts line {first.number}")


def named_floors(lines: Sequence[Line], files: Sequence[str]) -> dict[str, FloorName]:
    """By folder, and by `rename floor`. What is `put` on a floor is left free."""
    folders = floors_by_folder(files)
    floors = dict(folders)
    for line in lines:
        if isinstance(line, OnFloor) and not line.alone:
            old = folders.get(line.file)
            name = _floor(line, lines, {}, old)
            floors |= {
                file: name
                for file in files
                if file == line.file or (old and folders.get(file) == old)
            }
    moved = {line.file for line in lines if isinstance(line, OnFloor) and line.alone}
    return {file: floor for file, floor in floors.items() if file not in moved}


def joined_plan(
    tour: ObservedTour, lines: Sequence[Line], camera_height: float | None, track: Track
) -> FloorPlan:
    reasons = {entry.file: entry.reason for entry in tour.unplaced}
    for line in lines:
        for file in reasons.keys() & files_of(line) if not isinstance(line, LeaveOut) else ():
            raise line.mistake(f"{file} is not on the plan ({reasons[file]})")
    joins = [line for line in lines if isinstance(line, Join)]
    constraints = Constraints(
        named_floors(lines, tour.files),
        [join.files for join in joins if join.wanted],
        [join.files for join in joins if not join.wanted],
    )
    if puts := [line for line in lines if isinstance(line, OnFloor) and line.alone]:
        constraints = replace(
            constraints, floors=_after_puts(tour, constraints, puts, lines, camera_height)
        )
    for join in joins:
        one, other = map(constraints.floors.get, join.files)
        if join.wanted and one and other and one != other:
            raise join.mistake(f"they are on different floors, {one.text} and {other.text}")

    plan = draw_plan(tour, camera_height, track, constraints)
    frames = {camera.file: k for k, floor in enumerate(plan.floors) for camera in floor.cameras}
    for join in joins:
        if join.wanted and frames.get(join.files[0], -1) != frames.get(join.files[1]):
            raise join.mistake(
                "they share no view, and no free door of one's room fits one of the other's: "
                "name the two photographs nearest to the door between them"
            )
    return plan


def _after_puts(
    tour: ObservedTour,
    constraints: Constraints,
    puts: Sequence[OnFloor],
    lines: Sequence[Line],
    camera_height: float | None,
) -> dict[str, FloorName]:
    """Every other panorama stays on the floor where the user saw it."""
    moved = {put.file for put in puts}
    before = replace(
        constraints, joins=[both for both in constraints.joins if moved.isdisjoint(both)]
    )
    known = {name.text.casefold(): name for name in constraints.floors.values()}
    floors = dict(constraints.floors)
    for floor in draw_plan(tour, camera_height, constraints=before).floors:
        if floor.joined and (name := known.get(floor.name.casefold()) or floor_named(floor.name)):
            known[name.text.casefold()] = name
            floors |= dict.fromkeys((camera.file for camera in floor.cameras), name)
    return floors | {put.file: _floor(put, lines, known) for put in puts}


def _floor(
    line: OnFloor,
    lines: Sequence[Line],
    known: Mapping[str, FloorName],
    old: FloorName | None = None,
) -> FloorName:
    if line.floor.removeprefix("-").isdecimal():
        return numbered(int(line.floor))
    first = next(
        each for each in lines if isinstance(each, OnFloor) and _meaning(each) == _meaning(line)
    )
    own = FloorName(old.height if old else UNKNOWN_HEIGHT + first.number, first.floor)
    return known.get(line.floor.casefold()) or floor_named(line.floor) or own


def _meaning(line: Join | OnFloor) -> object:
    return line.wanted if isinstance(line, Join) else line.floor.casefold()
