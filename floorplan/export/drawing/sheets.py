"""A sheet for each floor, and one more for the groups that could not be joined to any.

Or else one sheet for them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from floorplan.core.plan import FloorPlan
from floorplan.core.units import Units
from floorplan.export.areas import area_method, area_table
from floorplan.export.drawing import margins, symbols
from floorplan.export.drawing.arrange import Bounds, around, offsets, page_offsets
from floorplan.export.drawing.floors import DrawingOptions, DrawnFloor, draw_floor
from floorplan.export.drawing.labels import GUESSED
from floorplan.export.drawing.margins import NOTE_SIZE, NOTE_STEP
from floorplan.export.drawing.marks import Group

APART, ALL_FLOORS = "Not joined", "All floors"
SIZE_NOTE = (
    "Sizes are between the faces of walls. A room that is not rectangular shows its main part."
)
GUESS_NOTE = f"{GUESSED} Partly guessed: some of its walls, or its place, were not seen clearly."
MARGIN, GAP = 0.6, 1.2  # metres: around a sheet, and between the groups on one
HEAD_AND_FOOT = 4.5  # their usual height together
MIN_WIDTH = 8.5  # within the margins, for the notes and the header
BAR_DROP, BAR_WIDTH = 0.6, 5.8


@dataclass(frozen=True, eq=False)
class Sheet:
    group: Group
    bounds: Bounds  # with its margin
    floors: list[int]  # of the plan

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        return right - left, top - bottom

    def stating(self, scale: str) -> Sheet:
        """With a last line, for which it has room: its scale on paper."""
        at = np.add(self.bounds[:2], MARGIN)
        note = Group(f"{self.group.id}-scale", "Notes", [margins.note(scale, *at)], is_layer=True)
        return replace(self, group=replace(self.group, parts=[*self.group.parts, note]))


def draw_sheets(plan: FloorPlan, look: DrawingOptions) -> list[Sheet]:
    firsts = np.cumsum([1, *(len(floor.rooms) for floor in plan.floors)])
    drawn = [draw_floor(f, k + 1, look, int(firsts[k])) for k, f in enumerate(plan.floors)]
    contents = [(floor.name, [k]) for k, floor in enumerate(plan.floors) if floor.joined]
    if apart := [k for k, floor in enumerate(plan.floors) if not floor.joined]:
        contents.append((APART, apart))
    if plan.presentation.one_page:
        contents = [(ALL_FLOORS, list(range(len(plan.floors))))]
    return [
        _sheet(f"sheet-{number}", title, {k: drawn[k] for k in floors}, plan, look.units)
        for number, (title, floors) in enumerate(contents, 1)
    ]


def together(sheets: Sequence[Sheet]) -> Sheet:
    """Side by side. The first keeps its floor's frame."""
    boxes = [sheet.bounds for sheet in sheets]
    moves = offsets(boxes, GAP)
    parts = [replace(s.group, shift=tuple(move)) for s, move in zip(sheets, moves, strict=True)]
    floors = [floor for sheet in sheets for floor in sheet.floors]
    return Sheet(Group("plan", "Floor plan", parts), around(boxes, moves), floors)


def _sheet(
    name: str, title: str, drawn: dict[int, DrawnFloor], plan: FloorPlan, units: Units
) -> Sheet:
    boxes = [floor.bounds for floor in drawn.values()]
    moves = page_offsets(boxes, GAP, HEAD_AND_FOOT)
    parts = [replace(f.group, shift=tuple(m)) for f, m in zip(drawn.values(), moves, strict=True)]
    left, bottom, right, top = around(boxes, moves)

    areas = area_table(plan, units)
    width = margins.table_width(areas)
    right = max(right, left + MIN_WIDTH, left + width)
    y = bottom - BAR_DROP
    bar = Group(f"{name}-scale-bar", "Scale bar", [*symbols.scale_bar(left, y, units)])
    # The table stands beside the bar if there is room, and else below it.
    x, y = (right - width, y + 0.2) if left + BAR_WIDTH + width < right else (left, y - 0.5)
    table = Group(f"{name}-areas", "Areas", [*margins.table(areas, x, y)])

    notes = _notes(plan, drawn, units)
    lines = [line for note in notes for line in margins.wrapped(note, (right - left) / NOTE_SIZE)]
    rows = y - margins.ROW_STEP * len(areas) - 0.1 - NOTE_STEP * np.arange(len(lines) + 1)
    texts = [margins.note(line, left, row) for line, row in zip(lines, rows, strict=False)]
    parts.append(Group(f"{name}-notes", "Notes", [bar, table, *texts], is_layer=True))
    header, top = margins.header(plan.presentation, left, right, top)
    if header:
        parts.append(Group(f"{name}-header", "Header", header, is_layer=True))
    bounds = left - MARGIN, rows[-1] - MARGIN, right + MARGIN, top + MARGIN
    return Sheet(Group(name, title, parts, is_layer=True), bounds, list(drawn))


def _notes(plan: FloorPlan, drawn: dict[int, DrawnFloor], units: Units) -> list[str]:
    has_guess = any(room.is_guessed for k in drawn for room in plan.floors[k].rooms)
    return [
        *(key for floor in drawn.values() for key in floor.keys),
        *[GUESS_NOTE] * has_guess,
        f"{SIZE_NOTE} {area_method(units)}",
        f"Scale {replace(plan.scale, cues=()).describe(units)}.",
        *plan.presentation.disclaimer.splitlines(),
    ]
