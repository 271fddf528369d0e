"""The rooms as CSV, for a spreadsheet."""

import csv
import io

from floorplan.core.plan import FloorPlan
from floorplan.core.text import printable
from floorplan.core.units import FOOT, Units

TOTAL = "Sum of room areas"
FORMULA_STARTS = ("=", "+", "-", "@")


def rooms_csv(plan: FloorPlan, units: Units) -> bytes:
    """With a byte order mark, without which Excel misreads any name that is not ASCII."""
    unit, metres = ("m", 1.0) if units is Units.METRIC else ("ft", FOOT)
    square = "m2" if units is Units.METRIC else "sq ft"
    text = io.StringIO()
    table = csv.writer(text)
    lengths = [f"{length} ({unit})" for length in ("Width", "Depth", "Ceiling")]
    table.writerow(["Number", "Floor", "Room", *lengths, f"Area ({square})"])
    rooms = [(floor, room) for floor in plan.floors for room in floor.rooms]
    areas = [round(room.area / metres**2, 2) for _, room in rooms]
    for number, ((floor, room), area) in enumerate(zip(rooms, areas, strict=True), 1):
        sizes = [f"{length / metres:.2f}" for length in (*room.size, room.ceiling)]
        table.writerow([number, _as_text(floor.name), _as_text(room.name), *sizes, f"{area:.2f}"])
    table.writerow(["", "", TOTAL, "", "", "", f"{sum(areas):.2f}"])
    return text.getvalue().encode("utf-8-sig")


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running it."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name
