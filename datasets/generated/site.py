"""A home while it is built: its floors and rooms, and the frames in which things are placed."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from floorplan.core.observations import Role
from floorplan.datasets.generated.palette import Finish, Palette
from floorplan.datasets.generated.plan import Cell, Hole, Kind, Plan, Point, Rect, Span
from floorplan.datasets.generated.rng import Rng
from floorplan.datasets.generated.scene import Box, Colour, Light, Shape
from floorplan.datasets.generated.style import Style

SWELL = 1e-4  # metres added round every box, so that no light leaks where two meet
LEAF = len(Role)  # the role of an open door's leaf, which blocks sight but bounds no room


class Block(NamedTuple):
    """A piece of wall, a door or a window, seen from above. Labels are made of these."""

    x: float
    y: float
    half_length: float
    half_width: float
    cos: float
    sin: float
    role: int


@dataclass(frozen=True)
class Aperture:
    """A hole in a wall, as one of its two rooms has it."""

    cell: Cell
    ends: tuple[Point, Point]  # on the wall's face
    inward: Point  # of length 1
    hole: Hole


@dataclass(frozen=True)
class Extent:
    """An upright box along the plan's axes."""

    rect: Rect
    heights: Span

    def meets(self, other: Extent) -> bool:
        a, b = self.rect, other.rect
        if a.left >= b.right or b.left >= a.right or a.front >= b.back or b.front >= a.back:
            return False
        return self.heights[0] < other.heights[1] and other.heights[0] < self.heights[1]


@dataclass(eq=False)
class Storey:
    rng: Rng
    style: Style
    plan: Plan
    level: float  # of its floor. All its other heights are above that
    top: float  # of its walls
    has_facade: bool
    rooms: dict[Cell, Room] = field(default_factory=dict)
    boxes: list[Box] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    apertures: list[Aperture] = field(default_factory=list)
    bays: list[tuple[Cell, list[Point]]] = field(default_factory=list)  # with their floors' corners
    flights: list[list[Point]] = field(default_factory=list)  # each one's corners, from above
    treads: list[tuple[Rect, float]] = field(default_factory=list)  # in its stairwell, and heights


@dataclass(eq=False)
class Room:
    """A cell, or the outdoors, and what stands in it."""

    storey: Storey
    cell: Cell
    zone: int  # in `Scene.zones`
    paint: Finish
    floor: Finish
    ceiling: float  # above its own floor
    drop: float = 0.0  # how far its floor lies below the storey's
    is_lit: bool = True
    is_level: bool = True  # its ceiling
    lights: list[Light] = field(default_factory=list)
    claimed: list[Extent] = field(default_factory=list)  # where no more furniture may go
    obstacles: list[Rect] = field(default_factory=list)  # where no camera may stand

    @property
    def frame(self) -> Frame:
        """The plan's own axes, on this room's floor."""
        return Frame(self, base=-self.drop)

    @property
    def kind(self) -> Kind:
        return self.cell.kind

    @property
    def rng(self) -> Rng:
        return self.storey.rng

    @property
    def style(self) -> Style:
        return self.storey.style

    @property
    def palette(self) -> Palette:
        return self.storey.style.palette


@dataclass(frozen=True, eq=False)
class Frame:
    """Coordinates against a wall: u along it, v out from it, and z up from the floor."""

    room: Room
    origin: Point = (0.0, 0.0)
    along: Point = (1.0, 0.0)
    out: Point = (0.0, 1.0)
    base: float = 0.0  # the height of z = 0 above the storey's floor

    @property
    def kit(self) -> tuple[Rng, Palette]:
        """What nearly every builder needs."""
        return self.room.rng, self.room.palette

    def point(self, u: float, v: float) -> Point:
        x, y = self.origin
        return x + u * self.along[0] + v * self.out[0], y + u * self.along[1] + v * self.out[1]

    def moved(self, u: float, v: float, angle: float = 0.0) -> Frame:
        """The frame at (u, v), turned by an angle from u towards v."""
        cos, sin = math.cos(angle), math.sin(angle)
        (ux, uy), (vx, vy) = self.along, self.out
        along = cos * ux + sin * vx, cos * uy + sin * vy
        out = cos * vx - sin * ux, cos * vy - sin * uy
        return Frame(self.room, self.point(u, v), along, out, self.base)

    def at_height(self, base: float) -> Frame:
        """The same frame, with z = 0 that far above the storey's floor."""
        return Frame(self.room, self.origin, self.along, self.out, base)

    def towards(self, start: Point, stop: Point) -> tuple[Frame, float]:
        """The frame whose u runs from one point to another, and their distance."""
        angle = math.atan2(stop[1] - start[1], stop[0] - start[0])
        return self.moved(*start, angle), math.dist(start, stop)

    def within(self, room: Room) -> Frame:
        """The same frame, for things that another room's lights fall on."""
        return replace(self, room=room)

    def box(
        self,
        u: Span,
        v: Span,
        z: Span,
        finish: Finish,
        shape: Shape = Shape.BLOCK,
        slope: float = 0,
    ) -> None:
        """With a slope, it rises along u and `z` holds at its middle."""
        storey = self.room.storey
        middle = *self.point(_middle(u), _middle(v)), storey.level + self.base + _middle(z)
        halves = _half(u), _half(v), _half(z)
        storey.boxes.append(
            Box(*middle, *halves, *self.along, slope, shape, finish, self.room.zone)
        )

    def round(
        self, at: Point, radius: float, z: Span, finish: Finish, shape: Shape = Shape.ROD
    ) -> None:
        self.box(about(at[0], radius), about(at[1], radius), z, finish, shape)

    def block(self, u: Span, v: Span, role: int) -> None:
        middle = self.point(_middle(u), _middle(v))
        self.room.storey.blocks.append(Block(*middle, _half(u), _half(v), *self.along, role))

    def light(self, at: Point, z: float, radius: float, colour: Colour) -> None:
        position = *self.point(*at), self.room.storey.level + self.base + z
        self.room.lights.append(Light(position, radius, colour, clearance=radius + 0.04))

    def rect(self, u: Span, v: Span) -> Rect:
        return Rect.round(self.point(a, b) for a in u for b in v)

    def is_free(self, u: Span, v: Span, z: Span) -> bool:
        extent = Extent(self.rect(u, v), z)
        return not any(extent.meets(other) for other in self.room.claimed)

    def claim(self, u: Span, v: Span, z: Span) -> None:
        self.room.claimed.append(Extent(self.rect(u, v), z))

    def obstruct(self, u: Span, v: Span) -> None:
        self.room.obstacles.append(self.rect(u, v))


def about(middle: float, reach: float) -> Span:
    return middle - reach, middle + reach


def beyond(start: float, length: float) -> Span:
    return start, start + length


def inset(span: Span, by: float) -> Span:
    return span[0] + by, span[1] - by


def _middle(span: Span) -> float:
    return (span[0] + span[1]) / 2


def _half(span: Span) -> float:
    return abs(span[1] - span[0]) / 2 + SWELL
