"""ZInD's annotations as labelled shots: rooms, open doors, sight through them, and overlaps."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.geometry import Floats, bearing_of, length_of
from floorplan.core.shapes import rings_of, sides_of
from floorplan.datasets.choices import Layout
from floorplan.datasets.doors.crops import DoorLabeller
from floorplan.datasets.shots import Outline, Shot
from floorplan.datasets.tours import MALFORMED, Broken, Dataset, Tour, fault_of
from floorplan.datasets.zind.cache import cached
from floorplan.datasets.zind.reader import ANNOTATIONS, Drawing, Pano, Storey, read_home
from floorplan.datasets.zind.viewpoints import Stand, bare_shot, label_floor
from floorplan.datasets.zind.walls import Walls

LABELS_VERSION = 1  # raise it when labels change, so that cached ones are made again


@dataclass
class Zind(Dataset):
    layout: Layout = Layout.COMPLETE
    simple: bool = False
    simple_names: frozenset[str] | None = None  # ZInD's own list, where the user has it
    judge: DoorLabeller | None = None  # without one, no doors and no pairs are labelled

    def storeys(self, home: str) -> list[Storey]:
        return read_home(self._folder_of(home), home, self.skipped)

    def read(self, home: str) -> list[Tour]:
        tours = []
        for storey in self.storeys(home):
            try:
                tours.append(self._tour(storey, self._folder_of(home)))
            except MALFORMED as error:
                self.skipped[storey.name] = fault_of(error)
        return [tour for tour in tours if tour.shots]

    def _folder_of(self, home: str) -> Path:
        return self.folder if (self.folder / ANNOTATIONS).exists() else self.folder / home

    def _tour(self, storey: Storey, folder: Path) -> Tour:
        drawings = self._drawings(storey)
        placed: dict[Pano, Shot] = {}
        overlap = None
        if self.judge or self.layout is Layout.COMPLETE:
            placed, overlap = self._placed(storey, folder)
            for pano in drawings.keys() - placed.keys():
                self.skipped.setdefault(pano.name, "its camera stands in no annotated room")
                del drawings[pano]
        shots = []
        for pano, drawing in drawings.items():
            shot = placed.get(pano) or bare_shot(pano, storey)
            if self.layout is not Layout.COMPLETE:
                shot = replace(shot, room=Outline(sides_of(_about(pano, drawing.polygon))))
            shots.append(shot)
        if overlap is not None:
            rows = [list(placed).index(pano) for pano in drawings]
            overlap = overlap[np.ix_(rows, rows)]
        polygons = (
            _about(pano, d.polygon) if pano.inside else None for pano, d in drawings.items()
        )
        return Tour(tuple(shots), tuple(pano.file for pano in drawings), tuple(polygons), overlap)

    def _drawings(self, storey: Storey) -> dict[Pano, Drawing]:
        """The chosen layout of each panorama that belongs to the chosen subset."""
        drawings = {}
        for pano in storey.panos:
            lacks_it = self.layout is Layout.VISIBLE and "layout_visible" not in pano.layouts
            if lacks_it or not (pano.inside or self.layout is Layout.COMPLETE):
                continue
            try:
                drawing = pano.drawing(self.layout)
                camera = shapely.Point(pano.floor_from_camera.position)
                if self.layout is not Layout.COMPLETE and not drawing.polygon.contains(camera):
                    raise Broken(f"its camera is outside its layout_{self.layout}")
                if not self.simple or self._is_simple(pano):
                    drawings[pano] = drawing
            except MALFORMED as error:
                self.skipped[pano.name] = fault_of(error)
        return drawings

    def _is_simple(self, pano: Pano) -> bool:
        if self.simple_names is not None:
            return pano.name in self.simple_names
        return is_simple(_about(pano, pano.drawing(Layout.RAW).polygon))

    def _placed(self, storey: Storey, folder: Path) -> tuple[dict[Pano, Shot], Floats | None]:
        """The shots that stand in a complete room or in a doorway, and their overlaps."""
        rooms = storey.rooms()
        if not rooms:
            return {}, None
        walls = Walls(list(rooms.values()))
        stands = [Stand.of(pano, storey, walls) for pano in storey.panos]
        stands = [stand for stand in stands if stand.rooms.any()]
        if not (judge := self.judge) or not stands:
            return {stand.pano: stand.shot() for stand in stands}, None
        pictures = [(s.pano.file.stat().st_size, s.pano.file.stat().st_mtime_ns) for s in stands]
        inputs = repr((LABELS_VERSION, storey.name, judge.key, pictures)).encode()
        labels = cached(
            inputs + (folder / ANNOTATIONS).read_bytes(), lambda: label_floor(stands, judge)
        )
        shots = {
            stand.pano: stand.shot(
                labels["open"][k], Outline(labels["sides"][labels["owner"] == k])
            )
            for k, stand in enumerate(stands)
        }
        return shots, labels["overlap"]


def is_simple(room: Polygon) -> bool:
    """LGT-Net's rule: no two neighbouring corners are both hidden from the camera at the origin."""
    corners = rings_of(room)[0]
    depth, _ = Outline(sides_of(room)).cast(bearing_of(corners))
    hidden = depth < length_of(corners) * (1 - 1e-6)
    return not (hidden & np.roll(hidden, 1)).any()


def _about(pano: Pano, polygon: Polygon) -> Polygon:
    """A polygon of the floor, in the camera's frame."""
    outline, *holes = map(pano.floor_from_camera.inverse().apply, rings_of(polygon))
    return Polygon(outline, holes)
