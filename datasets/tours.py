"""A dataset on disk: homes that are read one at a time, so that none need stay in memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from shapely import Polygon
from shapely.affinity import scale
from shapely.errors import ShapelyError

from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Floats
from floorplan.datasets.prisms import Prism
from floorplan.datasets.shots import Shot

NOMINAL_HEIGHT = 1.6  # of a camera whose height nobody measured, as the papers take it


@dataclass(frozen=True, eq=False)
class Tour:
    """The usable panoramas of one floor."""

    shots: tuple[Shot, ...]
    files: tuple[Path, ...]
    # Each shot's annotated room, in its camera's frame. None where the camera is not within it.
    polygons: tuple[Polygon | None, ...]
    overlap: Floats | None = None  # [shots, shots], co-visibility scores, if pairs are labelled
    subset: str = ""  # the dataset that it comes from, where one folder pools several

    def prism(self, k: int) -> Prism | None:
        """Shot k's true room, if it has one."""
        shot, polygon = self.shots[k], self.polygons[k]
        if not (polygon and shot.ceiling):
            return None
        room = scale(polygon, 1 / shot.height, 1 / shot.height, origin=(0, 0))
        return Prism(room, shot.ceiling / shot.height)


@dataclass
class Dataset(ABC):
    folder: Path
    homes: list[str]
    skipped: dict[str, str] = field(default_factory=dict, kw_only=True)  # names, with their faults
    caveat: str = field(default="", kw_only=True)  # on how its homes were chosen

    @abstractmethod
    def read(self, home: str) -> list[Tour]:
        """Its floors. What is broken goes into `skipped`."""

    def walk(self, homes: Iterable[str]) -> Iterator[Tour]:
        for home in homes:
            yield from self.read(home)

    def require(self, usable: int) -> None:
        """Fails, with the first fault, if nothing was usable."""
        if not usable:
            first = next((f" {name}: {fault}." for name, fault in self.skipped.items()), "")
            raise FloorplanError(f"Nothing in {self.folder} can be used for this.{first}")


class Broken(ValueError):
    """An annotation that cannot be used. The message says why."""


# What reading JSON of the wrong shape raises.
MALFORMED = (
    OSError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError, ShapelyError,
)  # fmt: skip


def fault_of(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"no {error.args[0]}"
    if isinstance(error, OSError) and error.filename:
        return f"{Path(error.filename).name}: {error.strerror}"
    return str(error) if isinstance(error, Broken) else f"malformed: {error}"
