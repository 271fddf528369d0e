"""The floor plan: what every exporter draws, and what plan.json holds. Lengths are in metres."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

import numpy as np
import shapely
from shapely import Geometry, LineString, MultiPolygon, Polygon, union_all
from shapely.geometry.base import BaseGeometry

from floorplan.core.choices import DEFAULT_FORMATS, Format, choice
from floorplan.core.geometry import Floats, Pose, length_of, right_of
from floorplan.core.shapes import merged, polygons_of
from floorplan.core.units import Units

if TYPE_CHECKING:
    from floorplan.store.results import Written

UNNAMED = "Room"
LEFT_OUT = "left out by the corrections"  # how an `Unplaced.reason` of that kind begins
PARTLY_GUESSED = 0.7  # a room's confidence under which the reader is told
FAR_OFF = 0.12  # of log height, from an estimate: twice the error of a poor one
SLANTED = 0.85  # a room whose tightest box is under this share of its upright one is slanted
WEAK_JOIN = 0.95  # a camera's confidence under which its join is worth another photograph

type RoomKind = Literal[
    "living", "bedroom", "kitchen", "bath", "hall", "closet", "dining", "office",
    "laundry", "garage", "stairs", "balcony", "utility", "pantry",
]  # fmt: skip
type DoorKind = Literal["hinged", "sliding", "folding", "garage", "cased"]
type FixtureKind = Literal[
    "toilet", "basin", "bath", "shower", "counter", "sink", "hob", "wardrobe", "fireplace"
]
type Direction = Literal["up", "down"]
type StackedBy = Literal["stairs", "walls"]  # measured by shots on stairs, or guessed


@dataclass(frozen=True)
class Camera:
    file: str  # relative to the tour, with forward slashes
    floor_from_camera: Pose
    height: float
    confidence: float = 1.0  # the probability that it is joined rightly to the bulk of its floor
    digest: str | None = None  # of the file's bytes: its picture is kept under this
    on_stairs: bool = False  # it shows no room, and its height is above the floor, not its step

    @property
    def point(self) -> shapely.Point:
        return shapely.Point(self.floor_from_camera.position)


@dataclass(frozen=True)
class Room:
    name: str
    outline: Polygon  # its walls' inner faces; holes are what stands free inside it
    ceiling: float
    confidence: float = 1.0  # that of its surest camera, times the share of its outline seen well
    kind: RoomKind | None = None  # its use, whatever it is called
    presumed: bool = False  # whether that comes from its shape and place alone
    counted: bool = True  # in the totals

    @property
    def area(self) -> float:
        return self.outline.area

    @property
    def is_guessed(self) -> bool:
        return self.confidence < PARTLY_GUESSED

    @property
    def size(self) -> tuple[float, float]:
        """Its greatest width across the page, and its greatest depth."""
        left, bottom, right, top = self.outline.bounds
        box = shapely.oriented_envelope(self.outline)
        if box.area > SLANTED * self.outline.envelope.area:
            return right - left, top - bottom
        sides = np.diff(shapely.get_coordinates(box)[:3], axis=0)
        width, depth = length_of(sides)[np.argsort(abs(sides[:, 1]) / length_of(sides))]
        return float(width), float(depth)


@dataclass(frozen=True)
class Swing:
    """A door's leaf that was seen standing open."""

    hinge: Literal[0, 1]  # which of the door's two ends
    side: Literal["left", "right"]  # that it opens to, looking from the first end to the second


@dataclass(frozen=True)
class Opening:
    """A door or a window."""

    line: LineString  # its two ends, midway between the wall's faces
    thickness: float  # of the wall there
    swings: tuple[Swing, ...] = ()  # two for a pair of leaves
    kind: DoorKind | None = None
    entrance: bool = False
    sill: float | None = None  # of a window: above the floor, where it was measured
    top: float | None = None  # likewise

    def footprint(self, margin: float = 0.0) -> Polygon:
        """The part of the wall that it takes up, reaching `margin` past both faces."""
        return cast(Polygon, self.line.buffer(self.thickness / 2 + margin, cap_style="flat"))

    def leaf_ends(self, swing: Swing, angles: Floats, leaves: int) -> tuple[Floats, Floats]:
        """A leaf's hinge [2], and its free end [n, 2] when open by `angles` [n] in radians."""
        ends = np.array(self.line.coords)
        across = right_of(ends[1] - ends[0]) * (1 if swing.side == "right" else -1)
        hinge = ends[swing.hinge] + across * self.thickness / 2 / self.line.length
        shut = ends[1 - swing.hinge] - ends[swing.hinge]
        leaf = np.outer(np.cos(angles), shut) + np.outer(np.sin(angles), across)
        return hinge, hinge + leaf / leaves


@dataclass(frozen=True)
class Flight:
    """Stairs, as one floor shows them."""

    outline: Polygon  # the floor that they take up
    direction: Direction | None = None  # from this floor
    path: LineString | None = None  # the whole walking line, from the foot to the head
    rise: float | None = None  # along that


@dataclass(frozen=True)
class Fixture:
    """A rectangle on the floor. A sink or a hob lies within a counter."""

    kind: FixtureKind
    back: LineString  # the two ends of its side at the wall, with the fixture on their left
    depth: float

    @property
    def outline(self) -> Polygon:
        return cast(Polygon, self.back.buffer(self.depth, single_sided=True))


@dataclass(frozen=True)
class Floor:
    """A storey, or a group of rooms that could not be joined to one."""

    name: str
    joined: bool  # false for such a group
    cameras: tuple[Camera, ...]
    rooms: tuple[Room, ...]
    walls: MultiPolygon  # unbroken: doors and windows lie in them
    doors: tuple[Opening, ...]
    windows: tuple[Opening, ...]
    stairs: tuple[Flight, ...] = ()
    apart_because: str | None = None  # for such a group
    advice: tuple[str, ...] = ()  # what to shoot, to join it or to make a weak join sure
    elevation: float | None = None  # above the lowest storey. Those that have one share a frame
    stacked_by: StackedBy | None = None
    north: float | None = None  # radians clockwise from +y, if the user gave it
    fixtures: tuple[Fixture, ...] = ()

    @property
    def area(self) -> float:
        """The sum of room areas."""
        return sum(room.area for room in self.rooms if room.counted)

    @property
    def ceiling(self) -> float:
        return float(np.median([room.ceiling for room in self.rooms]))

    def spaces(self) -> list[Polygon]:
        """The rooms, with the areas of each open plan as one."""
        return polygons_of([s.simplify(0.002) for s in merged([r.outline for r in self.rooms])])

    def room_of(self, camera: Camera) -> Room:
        """The one that it stands in. From a threshold, the nearest."""
        return min(self.rooms, key=lambda room: room.outline.distance(camera.point))

    def solid_walls(self) -> BaseGeometry:
        """The walls, less their doors and windows."""
        return self.walls.difference(cutter(self.doors + self.windows))

    def moved(self, new_from_old: Pose, factor: float = 1.0) -> Floor:
        """Enlarged by `factor`, and then in another frame."""

        def shape[Shape: Geometry](old: Shape) -> Shape:
            return shapely.transform(
                old, lambda points: new_from_old.apply(points * factor).astype(float)
            )

        def camera(old: Camera) -> Camera:
            pose = new_from_old @ old.floor_from_camera.scaled(factor)
            return replace(old, floor_from_camera=pose, height=old.height * factor)

        def room(old: Room) -> Room:
            return replace(old, outline=shape(old.outline), ceiling=old.ceiling * factor)

        def opening(old: Opening) -> Opening:
            sill, top = (each and each * factor for each in (old.sill, old.top))
            thickness = old.thickness * factor
            return replace(old, line=shape(old.line), thickness=thickness, sill=sill, top=top)

        def flight(old: Flight) -> Flight:
            path, rise = old.path and shape(old.path), old.rise and old.rise * factor
            return replace(old, outline=shape(old.outline), path=path, rise=rise)

        return replace(
            self,
            elevation=self.elevation and self.elevation * factor,
            north=None if self.north is None else self.north + new_from_old.heading,
            cameras=tuple(map(camera, self.cameras)),
            rooms=tuple(map(room, self.rooms)),
            walls=shape(self.walls),
            doors=tuple(map(opening, self.doors)),
            windows=tuple(map(opening, self.windows)),
            stairs=tuple(map(flight, self.stairs)),
            fixtures=tuple(Fixture(f.kind, shape(f.back), f.depth * factor) for f in self.fixtures),
        )


def cutter(openings: Sequence[Opening]) -> Geometry:
    """What to take out of the walls. Its margin clears a face that steps a little."""
    return union_all([Polygon(), *(opening.footprint(0.04) for opening in openings)])


@dataclass(frozen=True)
class Unplaced:
    file: str
    reason: str


@dataclass(frozen=True)
class Scale:
    """Every length in a plan is proportional to the camera's usual height."""

    camera_height: float
    source: Literal["given", "estimated", "measured"]
    uncertainty: float | None = None  # of an estimate: one standard deviation, as a share of it
    cues: tuple[str, ...] = ()  # that an estimate rests on
    estimate: float | None = (
        None  # beside a height that is not estimated: what the photographs suggest
    )

    @property
    def is_questioned(self) -> bool:
        return abs(math.log(self.camera_height / (self.estimate or self.camera_height))) > FAR_OFF

    def describe(self, units: Units) -> str:
        height = units.length(self.camera_height)
        text = f"from the {self.source} camera height, {height}"
        if self.source == "measured":
            text = f"from a measured length, which puts the camera at {height}"
        if self.uncertainty is not None:
            text += f" ±{self.uncertainty:.0%}" + f" ({', '.join(self.cues)})" * bool(self.cues)
        if self.estimate and self.is_questioned:
            text += f". Check that: the photographs suggest {units.length(self.estimate)}"
        return text


@dataclass(frozen=True)
class Presentation:
    """What the user wants on the sheets, beside the floors."""

    address: str = ""  # it may have several lines
    disclaimer: str = ""  # likewise
    logo: bytes | None = field(default=None, repr=False)  # a PNG
    one_page: bool = False  # for all floors


@dataclass(frozen=True)
class FloorPlan:
    floors: tuple[Floor, ...]
    unplaced: tuple[Unplaced, ...]
    scale: Scale
    # Level panoramas as JPEGs, by `Camera.digest`, for the model and the report.
    pictures: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)
    # Its digest when it was reconstructed. If it now has another, it was edited.
    origin: str | None = field(default=None, compare=False, repr=False)
    presentation: Presentation = Presentation()

    @property
    def placed(self) -> tuple[int, int]:
        """How many photographs are on a floor, and how many there are."""
        drawn = sum(len(floor.cameras) for floor in self.floors)
        return sum(len(f.cameras) for f in self.floors if f.joined), drawn + len(self.unplaced)

    def photos(self) -> dict[str, str]:
        """Its panoramas' file names, by digest."""
        return {c.digest: c.file for floor in self.floors for c in floor.cameras if c.digest}

    def picture_of(self, camera: Camera) -> bytes | None:
        return self.pictures.get(camera.digest or "")

    @staticmethod
    def load(path: str | Path) -> FloorPlan:
        """A plan.json, with the pictures that `reconstruct` keeps in its folder."""
        from floorplan.core.ledger import read_ledger
        from floorplan.export.plan_json import read_plan
        from floorplan.store.archive import KeptPictures

        file = Path(path)
        entry = read_ledger(file.parent).get(file.name)
        origin = entry.source if entry and not entry.from_edit else None
        return replace(read_plan(file), pictures=KeptPictures(file.parent), origin=origin)

    def save(self, path: str | Path) -> None:
        """As plan.json, in place of any file at `path`."""
        from floorplan.core.output import write_files
        from floorplan.export.plan_json import plan_json

        write_files(Path(path).parent, {Path(path).name: plan_json(self)})

    def export(
        self,
        folder: str | Path,
        formats: Iterable[Format | str] = DEFAULT_FORMATS,
        units: Units | str = Units.METRIC,
        cameras: bool = False,
    ) -> Written:
        """Writes each format's files. A file that is not ours, or was edited, is kept."""
        from floorplan.export.drawing.floors import DrawingOptions
        from floorplan.store.publishing import export_plan

        look = DrawingOptions(choice(Units, units, "units"), cameras)
        return export_plan(self, Path(folder), formats, look)
