"""What may be wrong in an edited plan.json, though each field has the right form."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from floorplan.core.plan import Fixture
from floorplan.export import schema
from floorplan.export.logo import logo_fault

SLACK = 0.02  # m², of rounding to the millimetre
MAX_SHARED = 0.5  # of a room; with less, a corner was only dragged into its neighbour
MIN_WIDTH = 0.001  # metres
MAX_OFF = 0.5  # metres from a wall; with less, the wall was moved and its opening was not
MAX_FIXTURE_OFF = 1.0  # metres; a fitted wardrobe may stand behind its room's wall


def faults(plan: schema.Plan) -> Iterator[str]:
    """Each with its place in the file."""
    files = Counter(camera.file for floor in plan.floors for camera in floor.cameras)
    yield from (f"the camera {file} is listed twice" for file, count in files.items() if count > 1)
    if plan.presentation and plan.presentation.logo and (bad := logo_fault(plan.presentation.logo)):
        yield f"presentation.logo {bad}"
    for number, floor in enumerate(plan.floors):
        yield from (f"in floors[{number}], {floor.name}, {fault}" for fault in _floor_faults(floor))


def stale_areas(plan: schema.Plan) -> Iterator[str]:
    """No fault, since whoever moves a corner cannot be asked to work the area out."""
    for number, floor in enumerate(plan.floors):
        for k, room in enumerate(floor.rooms):
            if abs((area := _polygon(room).area) - room.area) > SLACK:
                yield (
                    f"floors[{number}].rooms[{k}], {room.name}, has an `area` of {room.area:g} m², "
                    f"but its polygon has {area:.2f} m². The polygon is used: edit that instead."
                )


def _floor_faults(floor: schema.Floor) -> Iterator[str]:
    for field in "rooms", "walls", "stairs":
        for k, polygon in enumerate(map(_polygon, getattr(floor, field))):
            # Rounding may have left it pinched, which is harmless.
            if not polygon.area or abs(_valid(polygon).area - polygon.area) > SLACK:
                yield f"{field}[{k}] is no simple polygon: {shapely.is_valid_reason(polygon)}"

    rooms = [_valid(_polygon(room)) for room in floor.rooms]
    for (i, one), (j, other) in combinations(enumerate(rooms), 2):
        if shapely.intersection(one, other).area > MAX_SHARED * min(one.area, other.area):
            names = floor.rooms[i].name, floor.rooms[j].name
            yield f"rooms[{i}], {names[0]}, and rooms[{j}], {names[1]}, cover the same floor"

    walls = shapely.union_all([_valid(_polygon(wall)) for wall in floor.walls])
    for field, openings in ("doors", floor.doors), ("windows", floor.windows):
        for k, opening in enumerate(openings):
            if math.dist(*opening.ends) < MIN_WIDTH:
                yield f"{field}[{k}] has no width"
            if (off := shapely.distance(walls, shapely.points(opening.ends)).max()) > MAX_OFF:
                yield f"{field}[{k}] ends {off:.1f} m from the nearest wall"
    for k, flight in enumerate(floor.stairs):
        if (off := shapely.distance(rooms, _polygon(flight)).min()) > MAX_OFF:
            yield f"stairs[{k}] lies {off:.1f} m from the nearest room"
    home = shapely.union_all([walls, *rooms])
    for k, stored in enumerate(floor.fixtures):
        if min(math.dist(*stored.back), stored.depth) < MIN_WIDTH:
            yield f"fixtures[{k}], a {stored.kind}, has no width or no depth"
            continue
        outline = Fixture(stored.kind, LineString(stored.back), stored.depth).outline
        off = shapely.distance(home, shapely.points(outline.exterior.coords)).max()
        if off > MAX_FIXTURE_OFF:
            yield f"fixtures[{k}], a {stored.kind}, reaches {off:.1f} m outside the rooms and walls"


def _polygon(stored: schema.Shape | schema.Room) -> Polygon:
    return Polygon(stored.polygon, stored.holes)


def _valid(polygon: Polygon) -> BaseGeometry:
    return shapely.make_valid(polygon, method="structure")
