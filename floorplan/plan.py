"""The floor plan: what every exporter draws, and what plan.json holds. Lengths are in metres."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from shapely import Geometry, LineString, MultiPolygon, Polygon, union_all

from floorplan.geometry import Pose
from floorplan.units import Units


@dataclass(frozen=True)
class Camera:
    file: str  # relative to the tour, with forward slashes
    floor_from_camera: Pose
    height: float
    confidence: float = 1.0  # the probability that it is joined rightly to the bulk of its floor


@dataclass(frozen=True)
class Room:
    name: str
    outline: Polygon  # its walls' inner faces; holes are what stands free inside it
    ceiling: float
    confidence: float = 1.0  # that of its surest camera, times the share of its outline seen well


@dataclass(frozen=True)
class Opening:
    """A door or a window."""

    line: LineString  # its two ends, midway between the wall's faces
    thickness: float  # of the wall there

    def footprint(self, margin: float = 0.0) -> Polygon:
        """The part of the wall that it takes up, reaching `margin` past both faces."""
        return cast(Polygon, self.line.buffer(self.thickness / 2 + margin, cap_style="flat"))


@dataclass(frozen=True)
class Floor:
    """One frame: a floor, or a group of rooms that could not be joined to one."""

    name: str
    joined: bool  # false for such a group
    cameras: tuple[Camera, ...]
    rooms: tuple[Room, ...]
    walls: MultiPolygon  # unbroken: doors and windows lie in them
    doors: tuple[Opening, ...]
    windows: tuple[Opening, ...]
    stairs: tuple[Polygon, ...] = ()  # the floor that flights take up, whether they rise or fall
    apart_because: str | None = None  # for such a group
    advice: tuple[str, ...] = ()  # what to shoot, to join it or to make a weak join sure

    @property
    def area(self) -> float:
        """The sum of room areas."""
        return sum(room.outline.area for room in self.rooms)

    def walls_at(self, openings: Sequence[Opening]) -> Geometry:
        """The parts of the walls that these openings take up."""
        return self.walls.intersection(_cutter(openings))

    def solid_walls(self) -> Geometry:
        """The walls, less their doors and windows."""
        return self.walls.difference(_cutter(self.doors + self.windows))


def _cutter(openings: Sequence[Opening]) -> Geometry:
    # The margin clears a face that steps a little within the opening.
    return union_all([Polygon(), *(opening.footprint(0.04) for opening in openings)])


@dataclass(frozen=True)
class Unplaced:
    file: str
    reason: str


@dataclass(frozen=True)
class Scale:
    """Every length in a plan is proportional to the camera's usual height."""

    camera_height: float
    source: Literal["given", "estimated"]
    uncertainty: float | None = None  # of an estimate: one standard deviation, as a share of it
    cues: tuple[str, ...] = ()  # that an estimate rests on

    def describe(self, units: Units) -> str:
        text = f"from the {self.source} camera height, {units.length(self.camera_height)}"
        if self.uncertainty is None:
            return text
        return f"{text} ±{self.uncertainty:.0%} ({', '.join(self.cues)})"


@dataclass(frozen=True)
class FloorPlan:
    floors: tuple[Floor, ...]
    unplaced: tuple[Unplaced, ...]
    scale: Scale
