"""What a drawing is made of. Lengths are metres on the plan, with y up."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from shapely import Geometry

from floorplan.core.geometry import Floats, Pose

INK, GREY, WHITE = "#23282e", "#5f6873", "#ffffff"
FONTS = ("Helvetica", "Arial", "Liberation Sans")  # these share their letters' widths
DASHES = (0.07, 0.05)
# Letters' widths in sizes, a little over those of the fonts' bold faces.
WIDTHS = {" .,:;'|ijlI": 0.3, "frt()-²": 0.4, '"': 0.48, "mwMW@%…": 1.0}
CAPITAL, SMALL, OTHER_SCRIPT, WIDEST = 0.78, 0.6, 0.8, 1.05


@dataclass(frozen=True, eq=False)
class Area:
    shape: Geometry
    fill: str | None
    stroke: str | None = None
    weight: float = 0.012
    title: str = ""  # names it in an editor


@dataclass(frozen=True, eq=False)
class Line:
    points: Floats  # [n, 2]
    stroke: str = GREY
    weight: float = 0.012
    dashed: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Arc(Line):
    """Its points lie on a circle, and span less than half of it."""

    centre: Floats  # [2]


@dataclass(frozen=True, eq=False)
class Picture:
    png: bytes
    bounds: tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Text:
    text: str
    at: Floats  # [2], on its baseline
    size: float
    colour: str = INK
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"
    upright: bool = True  # false: it reads from bottom to top


Mark = Area | Line | Picture | Text


@dataclass(frozen=True, eq=False)
class Block:
    """A sign that a CAD program moves as one thing."""

    name: str
    floor_from_block: Pose
    tag: Text | None = None


@dataclass(frozen=True, eq=False)
class Dimension:
    """A length that a CAD program measures and draws itself."""

    ends: Floats  # [2, 2]
    offset: float  # of its line, to the left of the way from the first end to the second
    size: float  # of its figures


@dataclass(frozen=True, eq=False)
class Group:
    id: str
    title: str
    parts: Sequence[Mark | Group]
    is_layer: bool = False
    visible: bool = True
    shift: tuple[float, float] = (0.0, 0.0)
    in_cad: Block | Dimension | None = None

    def walk(
        self, shift: ArrayLike = (0, 0), layer: Group | None = None
    ) -> Iterator[tuple[Mark, Floats, Group]]:
        """Every mark in order, with how far it is shifted [2] and its innermost layer."""
        moved, layer = np.add(shift, self.shift), self if self.is_layer or not layer else layer
        for part in self.parts:
            if isinstance(part, Group):
                yield from part.walk(moved, layer)
            else:
                yield part, moved, layer


def line(points: ArrayLike, dashed: bool = False) -> Line:
    return Line(np.asarray(points, float), dashed=dashed)


def text_width(text: str) -> float:
    """In sizes, and no less than it is drawn."""
    return sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    if letter > "ɏ":  # past the Latin letters
        is_narrow = letter.islower() and unicodedata.east_asian_width(letter) not in "WF"
        return 0 if unicodedata.combining(letter) else OTHER_SCRIPT if is_narrow else WIDEST
    usual = CAPITAL if letter.isupper() or letter == "&" else SMALL
    return next((width for letters, width in WIDTHS.items() if letter in letters), usual)
