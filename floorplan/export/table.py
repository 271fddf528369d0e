"""The rooms, the areas, and the doors and windows as CSV, for a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from dataclasses import astuple

import numpy as np

from floorplan.core.plan import Floor, FloorPlan, Opening
from floorplan.core.text import printable
from floorplan.core.units import FOOT, Units
from floorplan.export.areas import HEADINGS, area_method, home_areas
from floorplan.export.openings import ceiling_at, rooms_beside, sill_of, tag, top_of
from floorplan.export.sizes import main_size

TOTAL = "Sum of room areas"
FORMULA_STARTS = ("=", "+", "-", "@")


def rooms_csv(plan: FloorPlan, units: Units) -> bytes:
    unit, metres = ("m", 1.0) if units is Units.METRIC else ("ft", FOOT)

    def headings(*lengths: str) -> list[str]:
        return [f"{length} ({unit})" for length in lengths]

    def figures(*lengths: float) -> list[str]:
        return [f"{length / metres:.2f}" for length in lengths]

    heading = ["Number", "Floor", "Room", *headings("Width", "Depth", "Ceiling")]
    heading += [f"Area ({units.square[0]})", *headings("Main width", "Main depth")]
    heading += ["Presumed", "Counted"]
    rooms = [(floor, room) for floor in plan.floors for room in floor.rooms]
    areas = [round(room.area / metres**2, 2) for _, room in rooms]
    rows = [
        [str(number), floor.name, room.name, *figures(*room.size, room.ceiling), f"{area:.2f}",
         *figures(*main_size(room)), "yes" * room.presumed, "yes" if room.counted else "no"]
        for number, ((floor, room), area) in enumerate(zip(rooms, areas, strict=True), 1)
    ]  # fmt: skip
    total = sum(area for area, (_, room) in zip(areas, rooms, strict=True) if room.counted)
    return _csv([heading, *rows, ["", "", TOTAL, "", "", "", f"{total:.2f}", "", "", "", ""]])


def areas_csv(plan: FloorPlan, units: Units) -> bytes:
    unit, square_metres = units.square
    names, areas = zip(*home_areas(plan), strict=True)
    figures = (np.array([astuple(each) for each in areas]) / square_metres).round(2)
    figures[-1] = figures[:-1].sum(0)  # as a spreadsheet adds them
    rows = [[n, *(f"{a:.2f}" for a in own), ""] for n, own in zip(names, figures, strict=True)]
    rows[-1][-1] = area_method(units)
    return _csv([["Floor", *(f"{heading} ({unit})" for heading in HEADINGS), "Method"], *rows])


def schedule_csv(plan: FloorPlan, units: Units) -> bytes:
    """Each floor's doors, and then its windows."""
    unit, metres, digits = ("m", 1.0, 2) if units is Units.METRIC else ("in", FOOT / 12, 0)

    def details(opening: Opening, floor: Floor, is_door: bool) -> list[str]:
        ceiling = ceiling_at(opening, floor)
        sill, top = 0 if is_door else sill_of(opening, ceiling), top_of(opening, ceiling)
        given = [opening.top is not None] + [opening.sill is not None] * (not is_door)
        rooms = [room.name for room in rooms_beside(opening, floor) if room]
        lengths = opening.line.length, top - sill, sill, opening.thickness
        return [
            "Door" if is_door else "Window",
            opening.kind or "hinged" * bool(opening.swings),
            "yes" * opening.entrance,
            *[*rooms, "", ""][:2],
            *(f"{length / metres:.{digits}f}" for length in lengths),
            "measured" if all(given) else "partly assumed" if any(given) else "assumed",
        ]

    sizes = [f"{length} ({unit})" for length in ("Width", "Height", "Sill", "Wall")]
    rows = [
        [tag(letter, floor_number, number), floor.name, *details(opening, floor, letter == "D")]
        for floor_number, floor in enumerate(plan.floors, 1)
        for letter, openings in (("D", floor.doors), ("W", floor.windows))
        for number, opening in enumerate(openings, 1)
    ]
    heading = ["Tag", "Floor", "Type", "Kind", "Entrance", "Room", "Other room", *sizes, "Heights"]
    return _csv([heading, *rows])


def _csv(rows: Iterable[Iterable[str]]) -> bytes:
    """With a byte order mark, without which Excel misreads any name that is not ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running it."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
