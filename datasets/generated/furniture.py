"""Pieces of furniture. Each that takes a room is left out if it finds no place there."""

import math

from floorplan.datasets.generated.palette import Finish
from floorplan.datasets.generated.placing import Place, find_place
from floorplan.datasets.generated.plan import Point
from floorplan.datasets.generated.scene import Shape
from floorplan.datasets.generated.site import Frame, Room, about, beyond, inset

SOLIDS = (Shape.BLOCK, Shape.BALL, Shape.ROD)


def legs(place: Place, height: float, finish: Finish, radius: float = 0.022) -> None:
    for u in inset(place.u, 0.04):
        for v in inset(place.v, 0.04):
            place.frame.round((u, v), radius, (0, height), finish, Shape.BLOCK)


def ornaments(place: Place, height: float) -> None:
    """What stands on a surface: lamps, pot plants and odds and ends."""
    frame, style = place.frame, place.frame.room.style
    rng, palette = frame.kit
    if not style.is_furnished:
        return
    for _ in range(rng.randint(0, 4 + int(8 * style.mess * place.width))):
        at = rng.uniform(*inset(place.u, 0.08)), rng.uniform(*inset(place.v, 0.08))
        radius, tall = rng.uniform(0.03, 0.13), rng.uniform(0.04, 0.32)
        if rng.chance(0.2 / (1 + 4 * style.mess)):
            frame.round(at, 0.03, beyond(height, 0.35), palette.metal)
            shade = rng.choice([palette.lamp, palette.china])
            frame.round(at, 0.14, beyond(height + 0.3, 0.22), shade)
        elif rng.chance(0.2):
            frame.round(at, 0.06, beyond(height, 0.14), palette.hard())
            z = beyond(height + 0.1, 0.15 + tall)
            frame.round(at, radius + 0.08, z, palette.leaves(0.05), Shape.FOLIAGE)
        else:
            finish = rng.one_of(palette.hard, palette.picture, palette.cloth)
            frame.round(at, radius, beyond(height, tall), finish, rng.choice(SOLIDS))


def chair(frame: Frame, at: Point, angle: float, wood: Finish, seat: Finish) -> None:
    rng = frame.room.rng
    place = Place(frame.moved(*at, angle).moved(-0.22, -0.22), 0.44, 0.44)
    legs(place, 0.44, wood, radius=0.016)
    place.frame.box(place.u, place.v, (0.43, 0.48), seat)
    place.frame.box(place.u, (0, 0.04), (rng.choice([0.48, 0.68]), rng.uniform(0.82, 1)), seat)


def table(
    room: Room, width: float, depth: float, height: float, *, free: bool = False, chairs: int = 0
) -> Place | None:
    place = find_place(room, width, depth, (0, height), free=free)
    if place:
        lay_table(place, height, chairs, is_round=free and room.rng.chance(0.25))
    return place


def lay_table(place: Place, height: float, chairs: int, is_round: bool) -> None:
    frame = place.frame
    rng, palette = frame.kit
    wood, seat = palette.hard(), palette.cloth()
    z = height - rng.uniform(0.03, 0.08), height
    frame.box(place.u, place.v, z, wood, Shape.ROD if is_round else Shape.BLOCK)
    ornaments(place, height)
    if is_round:
        frame.round((place.width / 2, place.depth / 2), 0.07, (0, height - 0.03), wood)
    else:
        legs(place, height - 0.03, wood)
    for k in range(chairs):
        u, pulled_out = place.width * (k // 2 + 0.5) / math.ceil(chairs / 2), rng.uniform(0, 0.2)
        v, facing = (-pulled_out, 0) if k % 2 else (place.depth + pulled_out, math.pi)
        chair(frame, (u, v), facing + rng.uniform(-0.3, 0.3), wood, seat)


def desk(room: Room) -> None:
    if place := table(room, room.rng.uniform(1, 1.7), 0.62, 0.74, chairs=1):
        place.frame.box((0.2, 0.75), (0.15, 0.18), (0.85, 1.2), room.palette.metal)


def chest(room: Room, width: float, depth: float, height: float) -> Place | None:
    """Anything with doors or drawers, from a nightstand to a wardrobe."""
    place = find_place(room, width, depth, (0, height))
    if place is None:
        return None
    lift, wood = room.rng.maybe(0.5, 0.05, 0.2), room.palette.cabinet()
    place.frame.box(place.u, (0.02, depth), (lift, height), wood)
    if lift:
        legs(place, lift, wood)
    if height < 1.4:
        ornaments(place, height)
    elif room.rng.chance(0.25):
        u = 0.04, width * room.rng.choice([0.5, 1]) - 0.04
        place.frame.box(u, beyond(depth, 0.004), inset((lift, height), 0.06), room.palette.mirror)
    return place


def television(room: Room) -> None:
    width, bottom = room.rng.uniform(1.1, 1.9), room.rng.uniform(0.58, 1)
    if place := chest(room, width, 0.42, 0.5):
        z = beyond(bottom, width / 2)
        place.frame.box(inset(place.u, 0.08), (0.12, 0.16), z, room.palette.screen())


def shelves(room: Room, width: float, depth: float, height: float) -> None:
    place = find_place(room, width, depth, (0, height))
    if place is None:
        return
    rng, frame = room.rng, place.frame
    wood, pitch = room.palette.hard(), rng.uniform(0.3, 0.45)
    for u in (0, 0.025), (width - 0.025, width):
        frame.box(u, place.v, (0, height), wood)
    for k in range(int(height / pitch) + 1):
        frame.box(place.u, place.v, beyond(k * pitch, 0.025), wood)
        if room.style.is_furnished and (k + 1) * pitch < height:
            stock(place, k * pitch, pitch)


def stock(shelf: Place, height: float, headroom: float) -> None:
    """A row of books or boxes."""
    rng, palette = shelf.frame.kit
    u = shelf.width * rng.uniform(0, 0.5), shelf.width * rng.uniform(0.5, 1)
    z = beyond(height, headroom * rng.uniform(0.5, 0.9))
    shelf.frame.box(u, (0, shelf.depth - 0.04), z, palette.clutter())


def sofa(room: Room, width: float) -> None:
    rng, palette = room.rng, room.palette
    place = find_place(room, width, 0.92, (0, 0.85), free=rng.chance(0.25))
    if place is None:
        return
    frame, cloth = place.frame, palette.cloth()
    lift, back = rng.uniform(0, 0.14), rng.uniform(0.7, 0.95)
    frame.box(place.u, (0.05, 0.88), (lift, 0.36), cloth)
    frame.box(place.u, (0.05, 0.25), (lift, back), cloth)
    legs(place, lift, palette.metal)
    for arm in (0, 0.17), (width - 0.17, width):
        frame.box(arm, (0.05, 0.9), (lift, 0.56), cloth)
        frame.box(inset(arm, -0.02), (0, 0.95), (0.46, 0.68), cloth, Shape.BALL)
    seats = max(1, round(width / 0.75))
    for k in range(seats):
        u, cushion = beyond(k * width / seats, width / seats), rng.choice([cloth, palette.cloth()])
        frame.box(u, (0.15, 0.98), (0.27, 0.52), cloth, Shape.BALL)
        frame.box(u, (0.12, 0.42), (0.42, back + 0.08), cushion, Shape.BALL)


def bed(room: Room) -> bool:
    """Says whether there was room for it."""
    rng, palette = room.rng, room.palette
    width = rng.choice([1, 1.4, 1.6, 1.9])
    place = find_place(room, width, 2.05, (0, 0.7), corner=0.15)
    if place is None:
        return False
    frame, top = place.frame, rng.uniform(0.45, 0.68)
    cover, stead = palette.cloth(), rng.one_of(palette.hard, palette.cloth)
    frame.box(place.u, (0.05, 2.05), (rng.uniform(0, 0.25), top - 0.15), stead)
    frame.box(inset(place.u, -0.02), (0.08, 2.03), (rng.uniform(0.1, 0.35), top), cover)
    frame.box(inset(place.u, -0.03), (0, 0.07), (0, rng.uniform(0.8, 1.4)), stead)
    frame.box(inset(place.u, -0.03), (0.5, 2.1), (top - 0.1, top + 0.08), cover, Shape.BALL)
    for middle in [width / 2] if width < 1.2 else inset(place.u, width / 4):
        z = top - 0.05, top + rng.uniform(0.2, 0.45)
        pillow = rng.choice([palette.china, palette.cloth()])
        frame.box(about(middle, 0.35), (0.08, 0.5), z, pillow, Shape.BALL)
    return True


def car(place: Place) -> None:
    """With its length along v."""
    frame = place.frame
    rng, palette = frame.kit
    body, tyre = palette.paint(rng.any_colour(), gloss=0.9), palette.paint(rng.dark())
    roof, cabin = rng.uniform(1.35, 1.7), (0.1 * place.depth, 0.7 * place.depth)
    frame.box(place.u, place.v, (0.25, 0.85), body)
    frame.box(place.u, place.v, (0.65, 1.05), body, Shape.BALL)
    frame.box(inset(place.u, 0.12), cabin, (0.85, roof - 0.05), palette.screen())
    frame.box(inset(place.u, 0.1), inset(cabin, 0.1), (roof - 0.08, roof), body)
    for u in inset(place.u, 0.05):
        for v in inset(place.v, 0.75):
            frame.box(about(u, 0.13), about(v, 0.33), (0, 0.66), tyre, Shape.BALL)
