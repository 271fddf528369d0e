"""What a sheet has above and below its floors. Lengths are in metres on the plan."""

import textwrap
from collections.abc import Iterator, Sequence

import numpy as np

from floorplan.core.plan import Presentation
from floorplan.core.text import printable
from floorplan.export.drawing.marks import GREY, INK, Mark, Picture, Text, line, text_width
from floorplan.export.logo import logo_picture

NOTE_SIZE, NOTE_STEP = 0.17, 0.25
ADDRESS_SIZES = 0.46, 0.28  # of its first line, and of the rest
LOGO_BOX = np.array([3.2, 1.3])
COLUMN_GAP, ROW_STEP = 0.4, 0.3


def header(
    given: Presentation, left: float, right: float, bottom: float
) -> tuple[list[Mark], float]:
    """The address and the logo, over a rule. Gives where they end above, too."""
    if not (given.address.strip() or given.logo):
        return [], bottom
    rule = bottom + 0.35
    marks: list[Mark] = [line([(left, rule), (right, rule)])]
    y = top = rule + 0.25
    if given.logo:
        pixels = np.array(logo_picture(given.logo).size)
        width, height = pixels * (LOGO_BOX / pixels).min()
        marks.append(Picture(given.logo, (right - width, y, right, y + height)))
        right, top = right - width - COLUMN_GAP, y + height
    lines = [
        (text, size, k == 0)
        for k, typed in enumerate(given.address.strip().splitlines())
        for size in [ADDRESS_SIZES[k > 0]]
        for text in wrapped(typed, (right - left) / size)
    ]
    for text, size, bold in reversed(lines):
        marks.append(Text(text, np.array([left, y]), size, INK, bold, "start"))
        y += 1.3 * size
    return marks, max(top, y)


def table_width(rows: Sequence[Sequence[str]]) -> float:
    return _column_ends(rows)[-1]


def table(rows: Sequence[Sequence[str]], left: float, top: float) -> Iterator[Mark]:
    """Its first row is the headings, and the last is bold. `top` is the headings' baseline."""
    ends = left + np.array(_column_ends(rows))
    yield line([(left, top - 0.09), (ends[-1], top - 0.09)])
    for number, (name, *cells) in enumerate(rows):
        y, colour, bold = top - number * ROW_STEP, INK if number else GREY, number == len(rows) - 1
        yield Text(printable(name), np.array([left, y]), NOTE_SIZE, colour, bold, "start")
        for cell, x in zip(cells, ends[1:], strict=True):
            if cell:
                yield Text(cell, np.array([x, y]), NOTE_SIZE, colour, bold, "end")


def note(text: str, x: float, y: float) -> Text:
    return Text(text, np.array([x, y]), NOTE_SIZE, GREY, anchor="start")


def wrapped(text: str, sizes: float) -> list[str]:
    """In lines that are at most so many sizes wide."""
    text = printable(text)
    tried = (textwrap.wrap(text, letters) for letters in range(max(int(sizes / 0.4), 1), 0, -1))
    return next((lines for lines in tried if all(text_width(t) <= sizes for t in lines)), [text])


def _column_ends(rows: Sequence[Sequence[str]]) -> list[float]:
    widths = [NOTE_SIZE * max(map(text_width, column)) for column in zip(*rows, strict=True)]
    return (np.cumsum(np.add(widths, COLUMN_GAP)) - COLUMN_GAP).tolist()
