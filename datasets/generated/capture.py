"""A home photographed room by room, as for a listing, with each room's outline."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import Polygon

from floorplan.datasets.generated.connections import ready_doors_for_capture
from floorplan.datasets.generated.home import Home, build_home, draw_plans
from floorplan.datasets.generated.labels import THRESHOLD, corners_of
from floorplan.datasets.generated.plan import Cell, Kind
from floorplan.datasets.generated.rng import Rng
from floorplan.datasets.generated.site import LEAF, Room, Storey
from floorplan.datasets.generated.style import Style
from floorplan.datasets.generated.tripods import CameraSampler, Tripod, doorways, first_clear

TWO_FLOORS, WITH_GARDEN = 0.3, 0.5  # shares of homes
THICKEST_HALF_WALL = 0.11  # metres: beyond it, a door's two faces would pass for two doors
SLIVER = 0.004  # metres: the seams between blocks are narrower than twice this
FEWEST_DOORS = 3  # between rooms: with fewer, a home is one open plan
TRIES = 40
CHOICES = 4  # places among which a room's next camera takes the farthest from the others


@dataclass(frozen=True, eq=False)
class Part:
    """A room of one use: ZInD's partial room."""

    room: Room
    outline: Polygon
    tripods: list[Tripod]  # a closet's may stand outside it


@dataclass(frozen=True, eq=False)
class Space:
    """Rooms with no door between them: ZInD's complete room."""

    outline: Polygon  # with holes for what stands free
    parts: list[Part]


@dataclass(frozen=True, eq=False)
class Capture:
    home: Home
    floors: list[list[Space]]  # for each of its storeys


def capture_home(rng: Rng) -> Capture:
    """Draws homes until one has a place for a camera behind every door."""
    style = Style.random(rng)
    style = replace(style, half_wall=min(style.half_wall, THICKEST_HALF_WALL))
    floor_count, height = 2 if rng.chance(TWO_FLOORS) else 1, rng.uniform(1.25, 1.65)
    while True:
        plans = draw_plans(rng, style, floor_count)
        if sum(ready_doors_for_capture(rng, plan) for plan in plans) < FEWEST_DOORS:
            continue
        home = build_home(rng, style, plans, rng.chance(WITH_GARDEN), has_roof=False)
        sampler = CameraSampler(rng, home)
        floors = [_capture_floor(sampler, storey, height) for storey in home.storeys]
        if all(floors):
            return Capture(home, floors)


def _capture_floor(sampler: CameraSampler, storey: Storey, height: float) -> list[Space]:
    """Empty if some space takes no camera."""
    tripods = {cell: _cover(sampler, room, height) for cell, room in storey.rooms.items()}
    areas = {cell: [shapely.box(*cell.rect)] for cell in tripods}
    for cell, corners in storey.bays:
        areas[cell].append(Polygon(corners))
    floor = shapely.union_all([area for own in areas.values() for area in own])
    blocks = np.array([block for block in storey.blocks if block.role != LEAF])
    floor = floor.difference(shapely.union_all(shapely.polygons(corners_of(blocks))))

    spaces = []
    for number in dict.fromkeys(cell.space for cell in tripods):
        cells = [cell for cell in tripods if cell.space == number]
        hosts = _hosts(cells, [cell for cell in cells if tripods[cell]])
        if not hosts:
            return []
        outline = _largest_within(floor, [area for cell in cells for area in areas[cell]])
        parts = []
        for host in (cell for cell in cells if tripods[cell]):
            own = [area for cell in cells if hosts[cell] is host for area in areas[cell]]
            parts.append(Part(storey.rooms[host], _largest_within(outline, own), tripods[host]))
        spaces.append(Space(outline, parts))
    return spaces


def _cover(sampler: CameraSampler, room: Room, height: float) -> list[Tripod]:
    """A room's cameras. A nook or a stairwell has none of its own."""
    if room.cell.owner is not room.cell:
        return []
    rect, rng = room.cell.rect, sampler.rng
    is_large = rect.area > 16 or max(rect.size) > 4.5
    count = 1 + (is_large or (rect.area > 9 and rng.chance(0.5))) + int(rect.area / 35)
    proposals = (
        first_clear(lambda: sampler.in_room(room, height), TRIES) for _ in range(CHOICES * count)
    )
    floor = rect.grown(-room.style.half_wall - THRESHOLD)  # so, not in a doorway
    places = [place for place in proposals if place and floor.holds(place.position)]
    tripods = places[:1]
    while 0 < len(tripods) < min(count, len(places)):
        gaps = [min(math.dist(place.position, t.position) for t in tripods) for place in places]
        tripods.append(places[np.argmax(gaps)])
    if tripods or room.kind is not Kind.CLOSET:
        return tripods

    doors = [door for door in doorways(room.storey) if door.cell is room.cell]
    threshold = first_clear(
        lambda: sampler.at_doorway(room.storey, rng.choice(doors), height, rng.uniform(-0.5, 0.05)),
        TRIES,
    )
    return [threshold] if threshold else []


def _hosts(cells: list[Cell], photographed: list[Cell]) -> dict[Cell, Cell]:
    """For each cell of a space, the photographed cell that it counts as a part of."""
    hosts = {cell: cell.owner for cell in cells if cell.owner in photographed}
    reached = list(hosts)
    for cell in reached:
        for near in cell.near:
            if near in cells and near not in hosts:
                hosts[near] = hosts[cell]
                reached.append(near)
    return hosts


def _largest_within(floor: shapely.Geometry, areas: list[Polygon]) -> Polygon:
    """The rest is seams, and the voids behind slanted walls."""
    common = shapely.intersection(floor, shapely.union_all(areas))
    common = common.buffer(-SLIVER, join_style="mitre").buffer(SLIVER, join_style="mitre")
    largest = max(shapely.get_parts(common), key=lambda piece: piece.area)
    return shapely.simplify(largest, SLIVER)
