"""What the ray tracer reads: boxes, materials and lights as arrays of records, under a grid."""

import functools
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from floorplan.core.geometry import Floats, Ints

GRID = 64  # cells along each side of the plan, which starts at the origin
CELL = 0.5  # metres along a cell's side
SLACK = 1e-3  # metres by which a box's bounds are widened against rounding

Vector = tuple[float, float, float]
Colour = Vector  # linear light
Records = NDArray[Any]


class Shape(IntEnum):
    """What fills a box."""

    BLOCK = 0
    PANE = 1  # a block of glass, which only the camera's own rays notice
    BALL = 2
    ROD = 3  # an upright cylinder
    FOLIAGE = 4  # a ball with holes


class Texture(IntEnum):
    PAINT = 0
    PLANKS = 1
    TILES = 2
    MOTTLED = 3
    STRIPES = 4
    PICTURE = 5
    PANELS = 6
    CLUTTER = 7
    PATTERN = 8


class Box(NamedTuple):
    """Turned about z, so that its length lies along (cos, sin), and sheared upwards along that."""

    x: float
    y: float
    z: float
    half_length: float
    half_width: float
    half_height: float
    cos: float
    sin: float
    slope: float
    shape: int
    material: int
    zone: int


class Material(NamedTuple):
    texture: int
    colour: Colour
    other: Colour  # of grain, grout or stripes
    width: float  # of one repeat of the texture
    height: float
    gloss: float  # 1 is a mirror
    glow: float
    seed: int  # its lowest two bits also choose the texture's variant


class Light(NamedTuple):
    position: Vector
    radius: float
    colour: Colour
    clearance: float  # nothing this near to it casts a shadow


class Zone(NamedTuple):
    """Rooms with no wall between them, which share their lights."""

    ambient: Colour
    first: int  # in `Scene.lights`
    lights: int


class Daylight(NamedTuple):
    towards_sun: Vector
    sun: float
    sky: float
    seed: int


class Camera(NamedTuple):
    position: Vector
    heading: float
    tilt_x: float  # as `Shot.tilt`
    tilt_y: float
    seed: int


class Entry(NamedTuple):
    """A box in a cell of the grid. Its heights let most rays pass it without a test."""

    box: int
    bottom: float
    top: float


class Scene(NamedTuple):
    boxes: Records
    materials: Records
    lights: Records
    zones: Records
    daylight: Records  # [1]
    starts: Ints  # [GRID * GRID + 1]: where each cell's entries start, row by row
    entries: Records  # from the lowest up within each cell


@functools.cache
def record_type(kind: type) -> np.dtype[np.void]:
    """A named tuple's fields in 32 bits each. Aligned, or a GPU would read them byte by byte."""
    formats = {float: "f4", int: "u4", Vector: np.dtype([(k, "f4") for k in "xyz"], align=True)}
    fields = [(name, formats[hint]) for name, hint in get_type_hints(kind).items()]
    return np.dtype(fields, align=True)


def records(items: Sequence[tuple[Any, ...]]) -> Records:
    """One or more named tuples of one type, as an array."""
    return np.array(items, record_type(type(items[0])))


def spell_out(counts: Ints) -> tuple[Ints, Ints]:
    """Every (i, k) with k < counts[i], as two arrays."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


def index_boxes(boxes: Records) -> tuple[Ints, Records]:
    """`Scene.starts` and `Scene.entries`."""
    cos, sin = abs(boxes["cos"]), abs(boxes["sin"])
    length, width = boxes["half_length"], boxes["half_width"]
    left, columns = _cells_covered(boxes["x"], cos * length + sin * width)
    front, rows = _cells_covered(boxes["y"], sin * length + cos * width)
    owners, k = spell_out(columns * rows)
    cells = (front[owners] + k // columns[owners]) * GRID + left[owners] + k % columns[owners]

    reach = boxes["half_height"] + abs(boxes["slope"]) * length + SLACK
    entries = np.empty(len(owners), record_type(Entry))
    entries["box"] = owners
    entries["bottom"], entries["top"] = (boxes["z"] - reach)[owners], (boxes["z"] + reach)[owners]
    starts = np.r_[0, np.bincount(cells, minlength=GRID * GRID).cumsum()]
    return starts.astype(np.uint32), entries[np.lexsort((entries["bottom"], cells))]


def _cells_covered(middle: Floats, reach: Floats) -> tuple[Ints, Ints]:
    """Along one axis: the first cell of each box, and how many it covers."""
    ends = np.stack([middle - reach - SLACK, middle + reach + SLACK])
    first, last = (ends / CELL).astype(int).clip(0, GRID - 1)
    return first, last - first + 1
