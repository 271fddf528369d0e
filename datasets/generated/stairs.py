"""Flights of stairs, and railings."""

from floorplan.datasets.generated.placing import Place, find_place, sides
from floorplan.datasets.generated.plan import Kind, Point, Span
from floorplan.datasets.generated.site import Frame, Room, about, beyond

RISER, TREAD = 0.19, 0.26  # metres, usually
HANDRAIL = 0.92  # metres above what one stands on
BALUSTER_PITCH = 0.13
FLOOR_DEPTH = 0.3  # metres from a ceiling to the floor above


def storey_height(room: Room) -> float:
    return room.style.ceiling + FLOOR_DEPTH


def stairwell_flight(room: Room) -> None:
    """From the ground floor to the one above. It fills its cell, and rises along y."""
    rect, dice = room.cell.rect, room.dice
    place = Place(Frame(room, (rect.left, rect.front), (0, 1), (1, 0)), *rect.size[::-1])
    rise, gap = storey_height(room), room.style.half_wall + 0.06
    _flight(place, rise, round(rise / RISER))
    if dice.chance(0.7):
        _handrail(place.frame, place.u, dice.choice([gap, place.depth - gap]), rise)
    place.frame.light((1, place.depth / 2), rise - 0.3, 0.12, room.palette.bulb)


def step_under(room: Room, point: Point) -> float:
    """The height of `stairwell_flight`'s tread at a point."""
    rect, rise = room.cell.rect, storey_height(room)
    steps = round(rise / RISER)
    return (int((point[1] - rect.front) / rect.size[1] * steps) + 1) * rise / steps


def blind_flight(room: Room) -> None:
    """One that disappears into the ceiling: filling a stair hall, or along a room's wall."""
    if room.kind is Kind.STAIRS:
        side = max(sides(room), key=lambda side: side.width + room.dice.uniform(0, 0.1))
        place: Place | None = Place(side.frame.moved(0.8, 0), side.width - 0.8, side.depth)
    else:
        place = find_place(room, 3.2, 0.95, (0, room.style.ceiling))
    if place is None:
        return
    steps = int(place.width / TREAD)
    rise = steps * RISER
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    room.storey.flights.append([place.frame.point(place.u[i], place.v[j]) for i, j in corners])
    _flight(place, rise, steps)
    balustrade(place.frame, place.u, place.depth - 0.04, rise)


def guard(faces: list[Frame], length: float) -> None:
    """The open side of a stairwell, which runs along u."""
    hall, well = sorted(faces, key=lambda face: face.room.kind is Kind.STAIRWELL)
    if hall.room.storey.plan.is_upstairs:
        barrier(hall.moved(0, 0.12 - hall.room.style.half_wall), length)
    else:
        balustrade(well, (0, length), 0.03 - well.room.style.half_wall, storey_height(well.room))


def barrier(frame: Frame, length: float) -> None:
    """A low wall with a cap, or a railing."""
    dice, palette = frame.kit
    frame.obstruct((0, length), (-0.15, 0.05))
    if dice.chance(0.5):
        height = dice.uniform(0.9, 1.15)
        frame.box((0, length), (-0.12, 0), (0, height), frame.room.paint)
        frame.box((0, length + 0.03), (-0.18, 0.06), beyond(height, 0.04), palette.hard())
    else:
        balustrade(frame, (0, length), -0.06, rise=0)


def _flight(place: Place, rise: float, steps: int) -> None:
    frame = place.frame
    dice, palette = frame.kit
    tread = dice.one_of(lambda: frame.room.floor, palette.hard, palette.carpet)
    riser = palette.trim if dice.chance(0.7) else tread
    going = place.width / steps
    frame.obstruct(place.u, place.v)
    for k in range(steps):
        top = (k + 1) * rise / steps
        frame.box(beyond(k * going, going), place.v, (0, top - 0.03), riser)
        frame.box(beyond(k * going - 0.02, going + 0.02), place.v, (top - 0.03, top), tread)


def _handrail(frame: Frame, u: Span, v: float, rise: float) -> None:
    z, slope = beyond(HANDRAIL + rise / 2, 0.05), rise / (u[1] - u[0])
    frame.box(u, about(v, 0.03), z, frame.room.palette.hard(), slope=slope)


def balustrade(frame: Frame, u: Span, v: float, rise: float) -> None:
    _handrail(frame, u, v, rise)
    count = int(u[1] / BALUSTER_PITCH)
    for k in range(count + 1):
        z = beyond(rise * k / count, HANDRAIL)
        frame.round((u[1] * k / count, v), 0.014, z, frame.room.palette.trim)
