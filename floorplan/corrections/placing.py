"""The corrections that bear on which panoramas are joined, and on which floor."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from floorplan.core.constraints import Constraints
from floorplan.core.floor_names import FloorName, floor_named, floors_by_folder, numbered
from floorplan.core.plan import FloorPlan
from floorplan.core.tour import ON_STAIRS, ObservedTour
from floorplan.corrections.lines import (
    AboutRoom,
    Corrections,
    Join,
    LeaveOut,
    Line,
    Logo,
    North,
    OnFloor,
    Use,
)

UNKNOWN_HEIGHT = 200  # sorts floors of other names above the rest, in the order of their lines


def constraints_of(lines: Corrections, files: Iterable[str]) -> Constraints:
    """Lines that contradict each other are refused here, before any work is done."""
    _check_consistent(lines)
    left_out = {line.file for line in lines if isinstance(line, LeaveOut | Logo)}
    floors = _named_floors(lines, [file for file in files if file not in left_out])
    _check_floors(lines, floors)
    return Constraints(
        floors,
        joins={join.files: join.place for join in _joins(lines, wanted=True)},
        separations=[join.files for join in _joins(lines, wanted=False)],
        wanted={
            f for line in lines if isinstance(line, OnFloor | Join | Use) for f in _files_of(line)
        },
        left_out=left_out,
    )


def _files_of(line: Line) -> tuple[str, ...]:
    if isinstance(line, Join):
        return line.files
    return (line.file,) if isinstance(line, AboutRoom | OnFloor | North | Use) and line.file else ()


def _check_consistent(lines: Corrections) -> None:
    dropped = {line.file: line for line in lines if isinstance(line, LeaveOut | Logo)}
    said: dict[object, Join | OnFloor] = {}
    for line in lines:
        for file in dropped.keys() & _files_of(line):
            raise line.mistake(f"line {dropped[file].number} leaves {file} out")
        if isinstance(line, Join | OnFloor):
            first = said.setdefault(frozenset(_files_of(line)), line)
            if _meaning(first) != _meaning(line):
                raise line.mistake(f"it contradicts line {first.number}")


def _named_floors(lines: Corrections, files: Sequence[str]) -> dict[str, FloorName]:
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
    moved = {put.file for put in _puts(lines)}
    return {file: floor for file, floor in floors.items() if file not in moved}


def check_used(lines: Corrections, tour: ObservedTour) -> None:
    reasons = {entry.file: entry.reason for entry in tour.unplaced}
    for line in lines:
        for file in reasons.keys() & _files_of(line):
            if reasons[file] == ON_STAIRS:
                raise line.mistake(f"{file} was taken on stairs, and shows no room of its own")
            raise line.mistake(f"{file} is not on the plan ({reasons[file]})")


def puts_of(lines: Corrections) -> list[tuple[str, str, int]]:
    """All that `after_puts` reads of the lines, if any photograph is `put` on a floor."""
    named = [line for line in lines if isinstance(line, OnFloor)] if _puts(lines) else []
    return [(line.file, line.floor, line.number) for line in named]


def before_puts(lines: Corrections, constraints: Constraints) -> Constraints | None:
    """If a photograph is `put` on a floor: the constraints of the plan that the user looked at."""
    if moved := {put.file for put in _puts(lines)}:
        joins = {both: at for both, at in constraints.joins.items() if moved.isdisjoint(both)}
        return replace(constraints, joins=joins)
    return None


def after_puts(lines: Corrections, constraints: Constraints, before: FloorPlan) -> Constraints:
    """Every other panorama stays on the floor where the user saw it."""
    known = {name.text.casefold(): name for name in constraints.floors.values()}
    floors = dict(constraints.floors)
    for floor in before.floors:
        if floor.joined and (name := known.get(floor.name.casefold()) or floor_named(floor.name)):
            known[name.text.casefold()] = name
            floors |= dict.fromkeys((c.file for c in floor.cameras if not c.on_stairs), name)
    floors |= {put.file: _floor(put, lines, known) for put in _puts(lines)}
    _check_floors(lines, floors)
    return replace(constraints, floors=floors)


def _check_floors(lines: Corrections, floors: Mapping[str, FloorName]) -> None:
    for join in _joins(lines, wanted=True):
        one, other = map(floors.get, join.files)
        if one and other and one != other:
            raise join.mistake(f"they are on different floors, {one.text} and {other.text}")


def _joins(lines: Corrections, wanted: bool) -> list[Join]:
    return [line for line in lines if isinstance(line, Join) and line.wanted == wanted]


def _puts(lines: Corrections) -> list[OnFloor]:
    return [line for line in lines if isinstance(line, OnFloor) and line.alone]


def _floor(
    line: OnFloor,
    lines: Corrections,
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
