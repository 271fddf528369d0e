"""The areas that are quoted for a home, in square metres. docs/formats.md states the method."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import shapely
from shapely import Geometry, Polygon

from floorplan.assembly.dimensions import OUTER_THICKNESS
from floorplan.core.plan import Floor, FloorPlan
from floorplan.core.shapes import grown, polygons_of
from floorplan.core.units import Units
from floorplan.export.kinds import kind_of

MAX_INNER_WALL = 0.7  # metres; rooms farther apart do not have one wall between them
MIN_COURTYARD = 8.0  # m²; less, with rooms all round it, is a shaft or a closet that stayed shut
GRID = 0.001  # metres; corners nearer than this are one, or they would upset a mitre
WHOLE_HOME = "Whole home"
HEADINGS = ("Gross internal", "To outer faces", "Garage", "Balcony")  # of the fields below


@dataclass(frozen=True)
class Areas:
    internal: float  # within the outer walls
    external: float  # with them
    garage: float  # this and the next are in neither of those
    balcony: float


def floor_areas(floor: Floor) -> Areas:
    counted = [room for room in floor.rooms if room.counted]
    garages, balconies = (
        [room.outline for room in counted if kind_of(room) == kind]
        for kind in ("garage", "balcony")
    )
    rooms = [room.outline for room in counted if kind_of(room) not in ("garage", "balcony")]
    others = [room.outline for room in floor.rooms if not room.counted]
    apart = shapely.union_all([Polygon(), *garages, *balconies, *others])
    inside = shapely.difference(_enclosed(rooms), apart).simplify(GRID)
    outside = shapely.difference(grown(inside, OUTER_THICKNESS), apart)
    garage, balcony = (sum(each.area for each in kind) for kind in (garages, balconies))
    return Areas(inside.area, outside.area, garage, balcony)


def home_areas(plan: FloorPlan) -> list[tuple[str, Areas]]:
    """Each floor's by its name, and last the whole home's."""
    rows = [(floor.name, floor_areas(floor)) for floor in plan.floors]
    sums = map(sum, zip(*(astuple(areas) for _, areas in rows), strict=True))
    return [*rows, (WHOLE_HOME, Areas(*sums))]


def area_table(plan: FloorPlan, units: Units) -> list[list[str]]:
    """For people: headings and then rows, without a column that is empty throughout."""
    rows = home_areas(plan)
    shown = [k for k, total in enumerate(astuple(rows[-1][1])) if total]
    table = [["Area", *(HEADINGS[k] for k in shown)]]
    for name, areas in rows if len(plan.floors) > 1 else rows[:1]:
        values = astuple(areas)
        table.append([name, *(units.area(values[k]) if values[k] else "" for k in shown)])
    return table


def area_method(units: Units) -> str:
    return (
        "Gross internal area is measured to the inner faces of the outer walls, and includes inner "
        f"walls and stairs. Outer walls are taken as {units.length(OUTER_THICKNESS)} thick. Both "
        "areas leave out garages, balconies and rooms that are not drawn. They come from "
        "photographs, and are not certified to any standard."
    )


def _enclosed(rooms: Sequence[Polygon]) -> Geometry:
    """The rooms with the walls between them, and whatever small thing they surround."""
    whole = shapely.union_all([Polygon(), *rooms])
    closed = grown(grown(whole, MAX_INNER_WALL / 2), -MAX_INNER_WALL / 2)
    parts = [
        Polygon(part.exterior, [h for h in part.interiors if Polygon(h).area >= MIN_COURTYARD])
        for part in polygons_of(shapely.union(closed, whole, grid_size=GRID))
    ]
    return shapely.union_all([Polygon(), *parts])
