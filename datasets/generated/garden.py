"""What lies round a home: its ground, roof, fences, paving and planting."""

import math
from dataclasses import replace

from floorplan.datasets.generated import furniture
from floorplan.datasets.generated.palette import BONDED, Finish
from floorplan.datasets.generated.partition import PLOT
from floorplan.datasets.generated.placing import Place, sides
from floorplan.datasets.generated.plan import Cell, Kind, Rect, Span
from floorplan.datasets.generated.rng import shade
from floorplan.datasets.generated.scene import Shape, Texture
from floorplan.datasets.generated.site import Frame, Room, Storey, about, beyond, inset
from floorplan.datasets.generated.stairs import balustrade

OUTDOOR_ZONE = 0
GROUND = -0.15  # metres: its height against the ground floor
CLEAR_OF_WALLS = 1.3  # metres from the footprint, within which bays and façades stand
GABLE_BOARDS = 12
PORCH_HEIGHT = 2.45  # metres


def outdoors(storey: Storey, rect: Rect = PLOT, ground: float = 0.0) -> Room:
    """A room that is lit by the sky alone. Its floor is `ground` above the storey's."""
    facade = storey.style.palette.facade
    if ground:
        storey = replace(storey, level=storey.level + ground)  # it shares the storey's lists
    return Room(storey, Cell(rect, Kind.OUTSIDE), OUTDOOR_ZONE, facade, facade, math.inf)


def lay_garden(storey: Storey) -> Room:
    rng, palette, footprint = storey.rng, storey.style.palette, storey.plan.footprint
    garden = outdoors(storey, footprint.grown(rng.uniform(4, 6.5)), GROUND)
    frame, house = Frame(garden), footprint.grown(CLEAR_OF_WALLS)
    lawn = palette.add(Texture.MOTTLED, rng.green(), rng.one_of(rng.green, rng.timber), 0.15)
    frame.box(PLOT.span(0), PLOT.span(1), (-1, 0), lawn if rng.chance(0.75) else _paving(garden))
    frame.claim(house.span(0), house.span(1), (0, 9))
    indoors = [cell.rect for cell in storey.plan.cells]
    indoors += [Rect.round(corners) for _, corners in storey.bays]
    garden.obstacles += [rect.grown(storey.style.outer_wall + 0.1) for rect in indoors]

    fence = rng.one_of(palette.wood, palette.hard, lambda: palette.leaves(0.1))
    for side in sides(garden):
        if rng.chance(0.6):
            _fence(side, fence)
        if rng.chance(0.6):
            _terrace(side, reach=garden.cell.rect.right - footprint.right)
        for _ in range(rng.randint(1, 5)):
            size = rng.uniform(0.8, 2)
            place = Place(
                side.frame.moved(rng.uniform(0, side.width), rng.uniform(0, 3)), size, size
            )
            if place.take((0, 1)):
                rng.choice([_tree, _bush, _bush, _garden_table])(place)
        if rng.chance(0.2):
            place = Place(side.frame.moved(rng.uniform(5, side.width), 0.3, math.pi / 2), 1.8, 4.3)
            if place.take((0, 1)):
                furniture.car(place)
    return garden


def raise_roof(storey: Storey) -> None:
    """A gable roof over the footprint."""
    rng, palette = storey.rng, storey.style.palette
    side = rng.choice(sides(outdoors(storey, storey.plan.footprint.grown(storey.style.outer_wall))))
    slope, eaves, half = rng.uniform(0.15, 0.8), rng.uniform(0.2, 0.7), side.width / 2
    colour = rng.one_of(rng.dark, rng.timber, rng.neutral)
    tiles = palette.add(Texture.TILES, colour, shade(colour, 0.3), (0.3, 0.2), variant=BONDED)
    underside = storey.top + slope * (half - eaves) / 2
    for u, rise in ((-eaves, half), slope), ((half, side.width + eaves), -slope):
        v = inset(side.v, -eaves)
        side.frame.box(u, v, beyond(underside, 0.33), palette.trim, slope=rise)
        side.frame.box(u, v, beyond(underside + 0.33, 0.05), tiles, slope=rise)
    board = slope * half / GABLE_BOARDS  # each ends within the roof's thickness
    for k in range(GABLE_BOARDS):
        u, z = inset(side.u, k * half / GABLE_BOARDS), beyond(storey.top + k * board, board)
        side.frame.box(u, side.v, z, palette.facade)


def add_decks(garden: Room) -> None:
    """Railed decks and roofed porches along the house, where outdoor shots are often taken."""
    rng, palette = garden.rng, garden.palette
    reach = garden.cell.rect.right - garden.storey.plan.footprint.right
    for side in (side for side in sides(garden) if rng.chance(0.6)):
        length, depth = rng.uniform(0.5, 1) * (side.width - 2 * reach), rng.uniform(2, 3.3)
        frame = side.frame.moved(rng.uniform(reach, side.width - reach - length), reach - depth)
        frame.box((0, length), (0, depth), (0, 0.05), palette.wood())
        balustrade(frame, (0, length - 1), 0, rise=0)
        for u in rng.sample([0, length], rng.randint(1, 2)):
            balustrade(frame.moved(u, 0, math.pi / 2), (0, depth), 0, rise=0)
        if rng.chance(0.35):
            frame.box((0, length), (0, depth), beyond(PORCH_HEIGHT, 0.15), palette.trim)
            for u in 0, length / 2, length:
                frame.round((u, 0), 0.06, (0, PORCH_HEIGHT), palette.trim, Shape.BLOCK)


def add_balcony(wall: Frame, span: Span) -> None:
    """On the outer face of a wall, and often under the balcony above."""
    storey, (rng, palette) = wall.room.storey, wall.kit
    frame = wall.within(outdoors(storey)).moved(span[1] + 0.1, 0, math.pi)
    u, v = (0, span[1] - span[0] + 0.2), (0, rng.uniform(1, 2.2))
    frame.box(u, v, (-0.2, -0.01), _paving(frame.room))
    balustrade(frame, u, v[1], rise=0)
    for end in u:
        if rng.chance(0.4):
            frame.box(about(end, 0.06), v, (0, storey.style.ceiling), palette.facade)
        else:
            balustrade(frame.moved(end, 0, math.pi / 2), v, 0, rise=0)
    if rng.chance(0.6):
        frame.box(u, v, beyond(storey.style.ceiling, 0.1), palette.ceiling)


def _paving(garden: Room) -> Finish:
    palette = garden.palette
    return garden.rng.one_of(palette.concrete, palette.carpet, palette.tiles, palette.wood)


def _fence(side: Place, finish: Finish) -> None:
    rng, frame = side.frame.room.rng, side.frame
    height = rng.uniform(0.9, 2)
    if rng.chance(0.6):
        frame.box(side.u, (-0.06, 0), (0, height), finish)
    else:
        for share in 0.3, 0.6, 0.9:
            frame.box(side.u, (-0.04, 0), about(share * height, 0.05), finish)
    for k in range(int(side.width / 2) + 1):
        frame.round((2 * k, 0), 0.05, (0, height + 0.05), finish, Shape.BLOCK)


def _terrace(side: Place, reach: float) -> None:
    """A path, a drive or a patio, which runs up to the house."""
    garden, rng = side.frame.room, side.frame.room.rng
    u = beyond(rng.uniform(reach, side.width - reach - 2), rng.uniform(1, 6))
    v = rng.choice([-2, rng.uniform(0, reach - 2)]), reach + 0.1
    side.frame.box(u, v, (0, rng.uniform(0.01, 0.03)), _paving(garden))


def _tree(place: Place) -> None:
    rng, palette = place.frame.kit
    frame, radius = place.frame.moved(place.width / 2, place.depth / 2), place.width / 2
    height, leaves = rng.uniform(3, 7), palette.leaves(0.15)
    frame.round((0, 0), rng.uniform(0.07, 0.25), (0, height), palette.paint(rng.dark()))
    for _ in range(7):
        at = rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5)
        z = about(rng.uniform(2.8, height + 0.5), 0.8 * radius)
        frame.round(at, radius + 0.2, z, leaves, Shape.FOLIAGE)


def _bush(place: Place) -> None:
    rng, palette = place.frame.kit
    height, leaves = rng.uniform(0.5, 2), palette.leaves(0.06)
    for margin, shape in (0, Shape.FOLIAGE), (0.06, Shape.FOLIAGE), (0.15, Shape.BALL):
        u, v, z = (inset(span, margin) for span in (place.u, place.v, (-0.3, height)))
        place.frame.box(u, v, z, leaves, shape)


def _garden_table(place: Place) -> None:
    furniture.lay_table(Place(place.frame, place.width, 0.8), 0.74, chairs=4, is_round=False)
