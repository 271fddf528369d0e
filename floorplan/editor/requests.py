"""What the page may ask for. Points are in metres, in the frame of plan.json's `floors[floor]`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from floorplan.core.plan import Direction, DoorKind, FixtureKind
from floorplan.export.schema import Point

Text = Annotated[str, Meta(max_length=2000)]
Index = Annotated[int, Meta(ge=0)]
type OpeningKind = Literal["door", "window"]


class _Request(Struct, tag_field="action", tag=str.lower):
    pass


class _OnFloor(_Request):
    floor: Index


class Add(_OnFloor):
    """An opening's or a wall's two ends, or a fixture's opposite corners."""

    thing: OpeningKind | Literal["wall"] | FixtureKind
    start: Point
    end: Point


class AddStairs(_OnFloor):
    """Along their middle, away from this floor."""

    start: Point
    end: Point
    direction: Direction


class Delete(_OnFloor):
    thing: OpeningKind | Literal["wall", "stairs", "fixture"]
    at: Point


class MoveOpening(_OnFloor):
    """It also resizes."""

    thing: OpeningKind
    at: Point
    start: Point
    end: Point


class SetKind(_OnFloor):
    """Of a door or a window, which may become the other."""

    thing: OpeningKind
    at: Point
    kind: DoorKind | Literal["window", "entrance", "no entrance"]


class Hang(_OnFloor):
    """The door's hinge is the end nearer to `hinge`, and it opens to the side of `towards`."""

    at: Point
    hinge: Point
    towards: Point


class MoveWall(_OnFloor):
    """The room's face at `at` keeps its direction, and comes to pass through `to`."""

    at: Point
    to: Point


class WallLength(_OnFloor):
    """Of the face at `at`. The wall across its nearer end moves."""

    at: Point
    length: Text  # as typed: "3.2", "3.2 m" or "10 ft 6 in"


class Tape(_OnFloor):
    """Sets the scale."""

    start: Point
    end: Point
    length: Text


class RenameRoom(_OnFloor):
    at: Point
    name: Text


class MergeRooms(_OnFloor):
    at: Point
    other: Point


class SplitRoom(_OnFloor):
    """Along this line, with no wall."""

    start: Point
    end: Point


class CountRoom(_OnFloor):
    at: Point
    counted: bool  # in the totals


class Attach(_OnFloor):
    """Sets a loose group's door at `at` against the door of floor `host` at `to`."""

    at: Point
    host: Index
    to: Point


class NameFloor(_OnFloor):
    """A loose group that is named becomes a storey."""

    name: Text


class OrderFloors(_Request):
    floors: list[Index]  # every storey, from the bottom up


class Put(_Request):
    file: Text
    floor: Index


class UsePhoto(_Request):
    file: Text
    used: bool  # false leaves it out


class Caption(_Request):
    kind: Literal["address", "disclaimer"]
    text: Text  # empty removes it


class SetNorth(_OnFloor):
    degrees: Annotated[float, Meta(ge=-360, le=360)] | None  # clockwise from up the page


class OnePage(_Request):
    wanted: bool


class Forget(_Request):
    """Turns a line that no longer fits into a comment."""

    line: Index


type Request = (
    Add | AddStairs | Delete | MoveOpening | SetKind | Hang | MoveWall | WallLength | Tape
    | RenameRoom | MergeRooms | SplitRoom | CountRoom | Attach | NameFloor | OrderFloors | Put
    | UsePhoto | Caption | SetNorth | OnePage | Forget
)  # fmt: skip


class Change(Struct):
    frame: str  # from the state that the page shows, since its points hold only in that
    request: Request
