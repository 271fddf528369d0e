"""Flights of stairs, and railings."""

import math
from dataclasses import dataclass

from floorplan.datasets.generated.palette import Finish
from floorplan.datasets.generated.placing import Place, find_place, sides
from floorplan.datasets.generated.plan import Kind, Rect, Span
from floorplan.datasets.generated.scene import Shape
from floorplan.datasets.generated.site import Frame, Room, about, beyond

RISER, TREAD = 0.19, 0.26  # metres, usually
HANDRAIL = 0.92  # metres above what one stands on
BALUSTER_PITCH = 0.13
FLOOR_DEPTH = 0.3  # metres from a ceiling to the floor above


@dataclass(frozen=True)
class Flight:
    """How a flight is made."""

    tread: Finish
    riser: Finish
    is_open: bool  # treads on two strings, with no risers
    is_solid: bool  # filled in down to the floor that it starts from

    @classmethod
    def random(cls, room: Room) -> Flight:
        rng, palette = room.rng, room.palette
        tread = rng.one_of(lambda: room.floor, palette.hard, palette.carpet)
        riser = palette.trim if rng.chance(0.6) else tread
        return cls(tread, riser, is_open=rng.chance(0.2), is_solid=rng.chance(0.6))

    def build(self, place: Place, rise: float) -> list[tuple[Rect, float]]:
        """It rises along u. Gives each tread, with its height above the storey's floor."""
        frame, steps = place.frame, round(rise / RISER)
        going, treads = place.width / steps, []
        frame.obstruct(place.u, place.v)
        for k in range(steps):
            u, top = beyond(k * going, going), (k + 1) * rise / steps
            if not self.is_open:
                bottom = 0 if self.is_solid and frame.base <= 0 else top - 0.35
                frame.box(u, place.v, (bottom, top - 0.03), self.riser)
            frame.box((u[0] - 0.02, u[1]), place.v, (top - 0.03, top), self.tread)
            treads.append((frame.rect(u, place.v), frame.base + top))
        if self.is_open or not self.is_solid:
            for v in (-0.01, 0.09), (place.depth - 0.09, place.depth + 0.01):
                z = rise / 2 - 0.2, rise / 2 + 0.2
                frame.box(place.u, v, z, self.riser, slope=rise / place.width)
        return treads


def storey_height(room: Room) -> float:
    return room.style.ceiling + FLOOR_DEPTH


def stairwell_flights(room: Room) -> None:
    """From the ground floor to the one above. They fill their cell, and start along y."""
    rect, rng = room.cell.rect, room.rng
    (width, run), rise = rect.size, storey_height(room)
    corner, out = rng.choice([(rect.left, (1, 0)), (rect.right, (-1, 0))])
    frame, gap = Frame(room, (corner, rect.front), (0, 1), out), room.style.half_wall + 0.06
    frame.light((1, width / 2), rise - 0.3, 0.12, room.palette.bulb)
    flight = Flight.random(room)
    if not room.cell.has_turn:
        room.storey.treads += flight.build(Place(frame, run, width), rise)
        if rng.chance(0.7):
            _handrail(frame, (0, run), rng.choice([gap, width - gap]), rise)
        return

    run, half = run - rng.uniform(0.85, 1.1), width / 2
    landing = (run, rect.size[1]), (0, width)
    frame.box(*landing, beyond(rise / 2, -0.03), flight.tread)
    frame.box(*landing, (rise / 2 - 0.2, rise / 2 - 0.03), flight.riser)
    frame.obstruct(*landing)
    room.storey.treads.append((frame.rect(*landing), rise / 2))
    is_railed = rng.chance(0.7)
    for start in frame, frame.moved(run, width, math.pi).at_height(rise / 2):
        room.storey.treads += flight.build(Place(start, run, half), rise / 2)
        if is_railed:
            balustrade(start, (0, run), half - 0.04, rise / 2)
    if not is_railed:
        frame.box((0, run), about(half, 0.05), (0, rise + HANDRAIL), room.paint)
    balustrade(frame.at_height(rise).moved(0, 0, math.pi / 2), (0, half), 0, rise=0)


def steps_down(frame: Frame, span: Span) -> None:
    """From a hole in a sunken room's wall to its floor."""
    room, run = frame.room, TREAD * (round(frame.room.drop / RISER) - 1)
    if run:
        foot = frame.at_height(-room.drop).moved(span[0], run, -math.pi / 2)
        place = Place(foot, run, span[1] - span[0])
        foot.claim(place.u, place.v, (0, 2))
        Flight.random(room).build(place, room.drop * run / (run + TREAD))


def blind_flight(room: Room) -> None:
    """One that disappears into the ceiling: filling a stair hall, or along a room's wall."""
    if room.kind is Kind.STAIRS:
        side = max(sides(room), key=lambda side: side.width + room.rng.uniform(0, 0.1))
        place: Place | None = Place(side.frame.moved(0.8, 0), side.width - 0.8, side.depth)
    else:
        place = find_place(room, 3.2, 0.95, (0, room.style.ceiling))
    if place is None:
        return
    rise = int(place.width / TREAD) * RISER
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    room.storey.flights.append([place.frame.point(place.u[i], place.v[j]) for i, j in corners])
    Flight.random(room).build(place, rise)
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
    rng, palette = frame.kit
    frame.obstruct((0, length), (-0.15, 0.05))
    if rng.chance(0.5):
        height = rng.uniform(0.9, 1.15)
        frame.box((0, length), (-0.12, 0), (0, height), frame.room.paint)
        frame.box((0, length + 0.03), (-0.18, 0.06), beyond(height, 0.04), palette.hard())
    else:
        balustrade(frame, (0, length), -0.06, rise=0)


def _handrail(frame: Frame, u: Span, v: float, rise: float) -> None:
    z, slope = beyond(HANDRAIL + rise / 2, 0.05), rise / (u[1] - u[0])
    frame.box(u, about(v, 0.03), z, frame.room.palette.hard(), slope=slope)


def balustrade(frame: Frame, u: Span, v: float, rise: float) -> None:
    rng, palette = frame.kit
    _handrail(frame, u, v, rise)
    finish = palette.trim if rng.chance(0.75) else palette.metal
    if rng.chance(0.12):
        z, slope = beyond(rise / 2 + 0.08, HANDRAIL - 0.08), rise / u[1]
        frame.box(u, about(v, 0.005), z, palette.glass, Shape.PANE, slope)
    else:
        count, radius = int(u[1] / BALUSTER_PITCH), rng.uniform(0.008, 0.024)
        for k in range(count + 1):
            frame.round((u[1] * k / count, v), radius, beyond(rise * k / count, HANDRAIL), finish)
    if rng.chance(0.6):
        for at, z in (0, (0, HANDRAIL + 0.15)), (u[1], beyond(rise, HANDRAIL + 0.15)):
            frame.round((at, v), 0.045, z, finish, Shape.BLOCK)  # newel posts
