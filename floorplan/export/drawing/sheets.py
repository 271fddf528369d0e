"""A sheet for each floor, and one more for the groups that could not be joined to any."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from floorplan.core.plan import FloorPlan
from floorplan.core.text import counted, printable
from floorplan.export.drawing import symbols
from floorplan.export.drawing.arrange import Bounds, around, offsets
from floorplan.export.drawing.floors import DrawingOptions, DrawnFloor, draw_floor
from floorplan.export.drawing.labels import GUESSED
from floorplan.export.drawing.marks import GREY, Group, Text, text_width

APART = "Not joined"
GUESS_NOTE = f"{GUESSED} Partly guessed: some of its walls, or its place, were not seen clearly."
MARGIN, GAP = 0.6, 1.2  # metres: around a sheet, and between the groups on one
NOTE_SIZE, NOTE_STEP, NOTE_LETTERS = 0.17, 0.25, 90
BAR_DROP, BAR_WIDTH = 0.75, 5.4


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
        note = Group(f"{self.group.id}-scale", "Notes", [_note(scale, *at)], is_layer=True)
        return replace(self, group=replace(self.group, parts=[*self.group.parts, note]))


def draw_sheets(plan: FloorPlan, look: DrawingOptions) -> list[Sheet]:
    firsts = np.cumsum([1, *(len(floor.rooms) for floor in plan.floors)])
    drawn = [draw_floor(f, k + 1, look, int(firsts[k])) for k, f in enumerate(plan.floors)]
    contents = [(floor.name, [k]) for k, floor in enumerate(plan.floors) if floor.joined]
    if apart := [k for k, floor in enumerate(plan.floors) if not floor.joined]:
        contents.append((APART, apart))
    notes = [
        "Sizes are a room's greatest width and depth, between the faces of its walls.",
        f"Scale {plan.scale.describe(look.units)}.",
    ]
    if plan.unplaced:
        notes.append(f"{counted(len(plan.unplaced), 'photograph')} left out: see plan.json.")
    sheets = []
    for number, (title, floors) in enumerate(contents, 1):
        has_guess = any(room.is_guessed for k in floors for room in plan.floors[k].rooms)
        own = [GUESS_NOTE] * has_guess + notes
        sheets.append(_sheet(f"sheet-{number}", title, {k: drawn[k] for k in floors}, own, look))
    return sheets


def together(sheets: Sequence[Sheet]) -> Sheet:
    """Side by side. The first keeps its floor's frame."""
    boxes = [sheet.bounds for sheet in sheets]
    moves = offsets(boxes, GAP)
    parts = [replace(s.group, shift=tuple(move)) for s, move in zip(sheets, moves, strict=True)]
    floors = [floor for sheet in sheets for floor in sheet.floors]
    return Sheet(Group("plan", "Floor plan", parts), around(boxes, moves), floors)


def _sheet(
    name: str, title: str, drawn: dict[int, DrawnFloor], notes: list[str], look: DrawingOptions
) -> Sheet:
    boxes = [floor.bounds for floor in drawn.values()]
    moves = offsets(boxes, GAP)
    parts = [replace(f.group, shift=tuple(m)) for f, m in zip(drawn.values(), moves, strict=True)]
    left, bottom, right, top = around(boxes, moves)

    notes = [key for floor in drawn.values() for key in floor.keys] + notes
    lines = [line for note in notes for line in textwrap.wrap(printable(note), NOTE_LETTERS)]
    bar = Group(
        f"{name}-scale-bar", "Scale bar", [*symbols.scale_bar(left, bottom - BAR_DROP, look.units)]
    )
    rows = bottom - BAR_DROP - 0.45 - NOTE_STEP * np.arange(len(lines) + 1)
    texts = [_note(line, left, y) for line, y in zip(lines, rows, strict=False)]
    parts.append(Group(f"{name}-notes", "Notes", [bar, *texts], is_layer=True))
    right = max(right, left + BAR_WIDTH, left + NOTE_SIZE * max(map(text_width, lines)))
    bounds = left - MARGIN, rows[-1] - MARGIN, right + MARGIN, top + MARGIN
    return Sheet(Group(name, title, parts, is_layer=True), bounds, list(drawn))


def _note(text: str, x: float, y: float) -> Text:
    return Text(text, np.array([x, y]), NOTE_SIZE, GREY, anchor="start")
