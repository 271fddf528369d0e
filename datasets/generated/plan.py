"""A floor's plan: rectangular cells, and the edges between them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from itertools import pairwise
from typing import NamedTuple

Point = tuple[float, float]
Span = tuple[float, float]

WIDEST_FLIGHT = 1.5  # metres


class Kind(StrEnum):
    """A cell's use. Up to `STAIRS`, the values are among `ROOM_KINDS`."""

    LIVING = auto()
    BEDROOM = auto()
    KITCHEN = auto()
    BATH = auto()
    HALL = auto()
    CLOSET = auto()
    DINING = auto()
    OFFICE = auto()
    LAUNDRY = auto()
    GARAGE = auto()
    STAIRS = auto()  # with a flight that leads to no floor of the scene
    STAIRWELL = auto()  # filled by the flight between two floors; its parent is its landing
    NOOK = auto()  # an alcove of its parent
    OUTSIDE = auto()
    UNDECIDED = auto()


PUBLIC = frozenset({Kind.LIVING, Kind.KITCHEN, Kind.DINING, Kind.HALL, Kind.STAIRS})


class Gap(Enum):
    """What a hole in a wall is for."""

    OPENING = auto()  # never had a door
    OPEN_DOOR = auto()
    SHUT_DOOR = auto()
    PATIO_DOOR = auto()  # glazed, and shut
    WINDOW = auto()
    BAY = auto()


DOORS = frozenset({Gap.OPEN_DOOR, Gap.SHUT_DOOR, Gap.PATIO_DOOR})


class Rect(NamedTuple):
    """Axis 0 is x, and 1 is y."""

    left: float
    front: float
    right: float
    back: float

    @classmethod
    def round(cls, points: Iterable[Point]) -> Rect:
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def size(self) -> tuple[float, float]:
        return self.right - self.left, self.back - self.front

    @property
    def area(self) -> float:
        return self.size[0] * self.size[1]

    def span(self, axis: int) -> Span:
        return self[axis], self[axis + 2]

    def cut(self, axis: int, *stops: float) -> list[Rect]:
        spans = pairwise([self[axis], *stops, self[axis + 2]])
        if axis == 0:
            return [self._replace(left=low, right=high) for low, high in spans]
        return [self._replace(front=low, back=high) for low, high in spans]

    def grown(self, by: float) -> Rect:
        return Rect(self.left - by, self.front - by, self.right + by, self.back + by)

    def holds(self, point: Point) -> bool:
        return self.left < point[0] < self.right and self.front < point[1] < self.back


@dataclass(eq=False)
class Cell:
    rect: Rect  # to the middle of its walls
    kind: Kind
    parent: Cell | None = None  # the room from which it was cut
    near: list[Cell] = field(default_factory=list)  # those that it can see into
    zone: int = 0  # shared by cells of one floor with no wall between them
    space: int = 0  # likewise, with no door between them

    @property
    def has_turn(self) -> bool:
        """Whether a stairwell is wide enough for two flights, which meet at a half landing."""
        return self.kind is Kind.STAIRWELL and self.rect.size[0] > WIDEST_FLIGHT

    @property
    def owner(self) -> Cell:
        """The room of which it is a part: itself, unless it is a nook or a stairwell."""
        return self.parent if self.parent and self.kind in (Kind.NOOK, Kind.STAIRWELL) else self


@dataclass(frozen=True)
class Hole:
    span: Span  # along its wall
    bottom: float
    top: float
    gap: Gap

    @property
    def width(self) -> float:
        return self.span[1] - self.span[0]


@dataclass(eq=False)
class Edge:
    """Where two cells meet."""

    cells: tuple[Cell, Cell]  # in their order along `axis`
    axis: int  # the one that crosses it
    at: float  # on that axis
    start: float  # on the other
    length: float
    holes: list[Hole] = field(default_factory=list)
    is_walled: bool = True

    @property
    def kinds(self) -> set[Kind]:
        return {cell.kind for cell in self.cells}

    @property
    def is_outer(self) -> bool:
        return Kind.OUTSIDE in self.kinds

    @property
    def child(self) -> Cell | None:
        """The one of its cells whose parent is the other."""
        a, b = self.cells
        return a if a.parent is b else b if b.parent is a else None


@dataclass(frozen=True, eq=False)
class Plan:
    footprint: Rect
    cells: list[Cell]  # those indoors
    edges: list[Edge]
    is_upstairs: bool
