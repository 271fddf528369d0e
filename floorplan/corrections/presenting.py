"""The corrections that bear on the sheets alone: their header, north, and the floors' wording."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from floorplan.core.floor_names import floor_named, floor_of, worded, wording_of
from floorplan.core.plan import Floor, FloorPlan, Presentation
from floorplan.corrections.lines import Caption, Corrections, Logo, North, OnePage, OnFloor

LOGO_PREFIX = "floorplan-logo-"  # of those that the editor keeps in the tour, in use or not
ON_A_FLOOR = re.compile(r"(?<=\()[^()]+(?=\)$)")  # in "Unjoined group 1 (Floor 2)"


def presented(plan: FloorPlan, lines: Corrections) -> FloorPlan:
    logos = [line for line in lines if isinstance(line, Logo)]
    if logos[1:]:
        raise logos[1].mistake(f"a sheet has one logo, and line {logos[0].number} gives it")
    address, disclaimer = (
        "\n".join(line.text for line in lines if isinstance(line, Caption) and line.kind == kind)
        for kind in ("address", "disclaimer")
    )

    def is_logo(file: str) -> bool:
        return file.startswith(LOGO_PREFIX) or any(file == logo.file for logo in logos)

    one_page = any(isinstance(line, OnePage) for line in lines)
    wordings = dict(_wordings(plan, lines))
    floors = (
        replace(floor, name=_name(floor, wordings), north=_north(floor, plan, lines))
        for floor in plan.floors
    )
    return replace(
        plan,
        floors=tuple(floors),
        unplaced=tuple(u for u in plan.unplaced if not is_logo(u.file)),
        presentation=Presentation(address, disclaimer, logos[0].png if logos else None, one_page),
    )


def _wordings(plan: FloorPlan, lines: Corrections) -> Iterator[tuple[str, str]]:
    """A floor's standard name and the user's, in rising rank: `put`, folders, `rename floor`."""

    def typed(alone: bool) -> Iterator[tuple[str, str]]:
        for line in reversed(lines):
            if isinstance(line, OnFloor) and line.alone == alone and (n := floor_named(line.floor)):
                yield n.text, worded(line.floor)

    yield from typed(alone=True)
    for file in sorted((c.file for floor in plan.floors for c in floor.cameras), reverse=True):
        if (name := floor_of(file)) and (wording := wording_of(file)):
            yield name.text, wording
    yield from typed(alone=False)


def _name(floor: Floor, wordings: dict[str, str]) -> str:
    if floor.joined:
        return wordings.get(floor.name, floor.name)
    return ON_A_FLOOR.sub(lambda found: wordings.get(found[0], found[0]), floor.name)


def _north(floor: Floor, plan: FloorPlan, lines: Corrections) -> float | None:
    """By its own photograph, or one on a storey that stairs tie it to, or else by the page."""
    said = [line for line in lines if isinstance(line, North)]
    tied = [f for f in plan.floors if f.stacked_by == floor.stacked_by == "stairs"]
    for each in floor, *tied:
        headings = {camera.file: camera.floor_from_camera.heading for camera in each.cameras}
        if line := _only([line for line in said if line.file in headings]):
            return headings[str(line.file)] + math.radians(line.degrees)
    line = _only([line for line in said if line.file is None])
    return math.radians(line.degrees) if line and floor.joined else None


def _only(lines: list[North]) -> North | None:
    if lines[1:]:
        raise lines[1].mistake(f"line {lines[0].number} gives north already")
    return lines[0] if lines else None
