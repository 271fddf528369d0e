"""The kinds of line that a corrections file has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from floorplan.core.errors import FloorplanError

FILE_NAME = "corrections.txt"


@dataclass(frozen=True)
class Line:
    number: int

    @property
    def place(self) -> str:
        return f"{FILE_NAME}, line {self.number}"

    def mistake(self, cause: str) -> FloorplanError:
        return FloorplanError(f"{self.place}: {cause}.")


@dataclass(frozen=True)
class AboutRoom(Line):
    file: str
    near: str | None  # None for the photograph's own room; else the name of one near it


@dataclass(frozen=True)
class Rename(AboutRoom):
    name: str


@dataclass(frozen=True)
class Measure(AboutRoom):
    side: Literal["length", "width"]  # the longer of the room's two sizes, or the shorter
    metres: float


@dataclass(frozen=True)
class OnFloor(Line):
    file: str
    floor: str
    alone: bool  # false: its whole floor takes that name


@dataclass(frozen=True)
class LeaveOut(Line):
    file: str


@dataclass(frozen=True)
class Use(Line):
    file: str  # whatever it seems to show


@dataclass(frozen=True)
class Stack(Line):
    files: tuple[str, ...]  # one of each storey, from the bottom up


@dataclass(frozen=True)
class Join(Line):
    files: tuple[str, str]
    wanted: bool  # false forbids it


@dataclass(frozen=True)
class Caption(Line):
    kind: Literal["address", "disclaimer"]
    text: str


@dataclass(frozen=True)
class Logo(Line):
    file: str
    png: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class North(Line):
    file: str | None  # None for all storeys
    degrees: float  # clockwise to north: from that photograph's middle, or from up the page


@dataclass(frozen=True)
class OnePage(Line):
    pass


type Corrections = Sequence[Line]
