"""The form of plan.json, written once: it checks what is read, and gives the JSON Schema."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from floorplan.core.plan import DoorKind, FixtureKind, RoomKind

FORMAT = 1
EXTENT = 1000  # metres from the origin; no home reaches it

Coordinate = Annotated[float, Meta(ge=-EXTENT, le=EXTENT)]
Point = Annotated[tuple[Coordinate, Coordinate], Meta(description="x and y, in metres")]
Ring = Annotated[list[Point], Meta(min_length=3, description="The first point is not repeated")]
Metres = Annotated[float, Meta(gt=0, le=100)]
Heading = Annotated[float, Meta(ge=-360, le=360, description="Degrees clockwise from +y")]
Chance = Annotated[float, Meta(ge=0, le=1)]


class Camera(Struct):
    """A placed panorama."""

    file: Annotated[str, Meta(description="Relative to the tour")]
    position: Point
    heading: Heading
    height: Metres
    confidence: Chance = 1.0
    digest: Annotated[str, Meta(description="The start of the file's SHA-256")] | None = None
    on_stairs: bool = False


class Room(Struct, kw_only=True):
    """A room, or a named area of an open plan, to its walls' inner faces."""

    name: str
    polygon: Ring
    holes: list[Ring] = []
    area: Annotated[float, Meta(ge=0, description="Square metres, as the polygon gives them")]
    ceiling: Metres
    confidence: Chance = 1.0
    kind: RoomKind | None = None
    presumed: bool = False
    counted: Annotated[bool, Meta(description="In the totals")] = True


class Shape(Struct):
    """Walls."""

    polygon: Ring
    holes: list[Ring] = []


class Flight(Shape):
    """The floor that stairs take up. Their path runs from the foot to the head, on both floors."""

    direction: Literal["up", "down"] | None = None
    path: Annotated[list[Point], Meta(min_length=2, max_length=100)] | None = None
    rise: Metres | None = None


class Swing(Struct):
    """A leaf: the end that it hangs on, and its side, looking from the first end to the second."""

    hinge: Literal[0, 1]
    side: Literal["left", "right"]


class Window(Struct):
    """Its ends lie midway through the wall."""

    ends: tuple[Point, Point]
    thickness: Metres
    sill: Annotated[float, Meta(ge=0, le=100)] | None = None
    top: Metres | None = None


class Door(Window):
    """Its ends lie midway through the wall. It has swings only where a leaf was seen open."""

    swings: Annotated[list[Swing], Meta(max_length=2)] = []
    kind: DoorKind | None = None
    entrance: bool = False


class Fixture(Struct):
    """A rectangle that reaches `depth` to the left of its side at the wall."""

    kind: FixtureKind
    back: tuple[Point, Point]
    depth: Metres


class Floor(Struct, kw_only=True):
    """A storey, or a group of rooms that could not be joined to one."""

    name: str
    joined: bool = True
    apart_because: str | None = None
    advice: list[str] = []
    elevation: Annotated[Coordinate, Meta(description="Floors with one share a frame")] | None = (
        None
    )
    stacked_by: Literal["stairs", "walls"] | None = None
    north: Heading | None = None
    cameras: list[Camera]
    rooms: Annotated[list[Room], Meta(min_length=1)]
    walls: Annotated[list[Shape], Meta(min_length=1)]
    doors: list[Door]
    windows: list[Window]
    stairs: list[Flight] = []
    fixtures: list[Fixture] = []


class Scale(Struct):
    """Every length is proportional to the camera's usual height."""

    camera_height: Metres
    source: Literal["given", "estimated", "measured"]
    uncertainty: Annotated[float, Meta(ge=0)] | None = None
    cues: list[str] = []
    estimate: (
        Annotated[Metres, Meta(description="The height that the photographs suggest")] | None
    ) = None


class Unplaced(Struct):
    """A picture that was left out."""

    file: str
    reason: str


class Presentation(Struct):
    """What the sheets show beside the floors."""

    address: str = ""
    disclaimer: str = ""
    logo: Annotated[bytes, Meta(description="A PNG")] | None = None
    one_page: bool = False


class Plan(Struct):
    """A home's floor plan. Metres; x runs right and y up, seen from above."""

    format: Literal[1]
    scale: Scale
    floors: Annotated[list[Floor], Meta(min_length=1)]
    unplaced: list[Unplaced]
    presentation: Presentation | None = None


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(Plan)
