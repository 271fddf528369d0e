"""ZInD's annotations as labelled shots: rooms, open doors, sight through them, and overlaps."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely
from shapely import Polygon

from floorplan.datasets.cache import Arrays, cached
from floorplan.datasets.carving import NONE, Walls
from floorplan.datasets.choices import Layout
from floorplan.datasets.covisibility import overlap_scores
from floorplan.datasets.door_crops import DoorJudge, door_crop, in_view
from floorplan.datasets.shots import Door, Outline, Shot
from floorplan.datasets.tours import MALFORMED, Broken, Dataset, Tour, fault_of
from floorplan.datasets.zind import ANNOTATIONS, Drawing, Pano, Storey, read_home
from floorplan.geometry import Bools, Floats, Ints, bearing_of, length_of
from floorplan.models.projection import SQUEEZED
from floorplan.photos import UnusablePhoto, load_panorama
from floorplan.shapes import rings_of, sides_of

LABELS_VERSION = 1  # raise it when labels change, so that cached ones are made again
# Its homes are unfurnished, so only rooms with fittings show their kind.
KINDS = {
    "kitchen": "kitchen",
    "bathroom": "bath",
    "hallway": "hall",
    "closet": "closet",
    "pantry": "closet",
    "laundry": "laundry",
    "garage": "garage",
}


@dataclass
class Zind(Dataset):
    layout: Layout = Layout.COMPLETE
    simple: bool = False
    simple_names: frozenset[str] | None = None  # ZInD's own list, where the user has it
    judge: DoorJudge | None = None  # without one, no doors and no pairs are labelled

    def storeys(self, home: str) -> list[Storey]:
        return read_home(self._folder_of(home), home, self.skipped)

    def read(self, home: str) -> list[Tour]:
        tours = (self._tour(storey, self._folder_of(home)) for storey in self.storeys(home))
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
            shot = placed.get(pano) or _bare_shot(pano, storey)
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
        stands = [_Stand.of(pano, storey, walls) for pano in storey.panos]
        stands = [stand for stand in stands if stand.rooms.any()]
        if not (judge := self.judge) or not stands:
            return {stand.pano: stand.shot() for stand in stands}, None
        pictures = [(s.pano.file.stat().st_size, s.pano.file.stat().st_mtime_ns) for s in stands]
        inputs = repr((LABELS_VERSION, storey.name, judge.key, pictures)).encode()
        labels = cached(inputs + (folder / ANNOTATIONS).read_bytes(), lambda: _label(stands, judge))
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


@dataclass(frozen=True, eq=False)
class _Stand:
    """Where a camera stands among its floor's walls."""

    pano: Pano
    storey: Storey
    walls: Walls
    rooms: Bools  # [rooms]
    thresholds: Bools  # [doors]

    @classmethod
    def of(cls, pano: Pano, storey: Storey, walls: Walls) -> "_Stand":
        position = pano.floor_from_camera.position
        return cls(pano, storey, walls, walls.rooms_at(position), walls.thresholds_at(position))

    @property
    def doors(self) -> Ints:
        return np.flatnonzero(self.rooms[self.walls.door_room] & ~self.thresholds)

    def shot(self, is_open: Bools | None = None, sight: Outline | None = None) -> Shot:
        pose, walls = self.pano.floor_from_camera, self.walls
        ends = pose.inverse().apply(walls.doors)
        gaps = shapely.distance(walls.polygons, shapely.Point(pose.position))
        return replace(
            _bare_shot(self.pano, self.storey),
            room=walls.outline(pose, self.rooms, self.thresholds, is_open),
            sight=sight,
            doors=tuple(
                Door(ends[door], walls.tops[door], None if is_open is None else bool(is_open[door]))
                for door in self.doors
            ),
            space=int(gaps.argmin()),
        )

    def sight(self, is_open: Bools) -> Outline:
        everywhere = np.ones_like(self.rooms)
        return self.walls.outline(self.pano.floor_from_camera, everywhere, is_open, None).visible()

    def votes(self, judge: DoorJudge) -> Floats:
        """[doors]: 1 for those open in this photograph, -1 for those shut, 0 for those unseen."""
        votes = self.thresholds.astype(float)
        doors, states = self._stated() or self._judged(judge)
        votes[doors] = np.where(states, 1, -1)
        twins = self.walls.twin
        return np.where((votes == 0) & (twins != NONE), votes[twins], votes) + 2 * self.thresholds

    def _stated(self) -> tuple[list[int], list[bool]] | None:
        try:
            drawing = self.pano.drawing(Layout.COMPLETE)
        except MALFORMED:
            return None
        if not drawing.doors_open or len(drawing.doors_open) != len(drawing.doors):
            return None
        gaps = length_of(drawing.doors.mean(1)[:, None] - self.walls.doors.mean(1))
        return list(gaps.argmin(1)), drawing.doors_open

    def _judged(self, judge: DoorJudge) -> tuple[list[int], list[bool]]:
        shot = self.shot()
        seen = {k: d for k, d in zip(self.doors, shot.doors, strict=True) if in_view(shot, d)}
        try:
            picture = SQUEEZED.resample(load_panorama(self.pano.file).pixels)
        except UnusablePhoto:  # it is reported where its pixels are wanted
            return [], []
        return list(seen), judge.are_open([door_crop(picture, shot, d) for d in seen.values()])


def _label(stands: list[_Stand], judge: DoorJudge) -> Arrays:
    """A door that a photograph does not show is as most other photographs show it."""
    votes = np.sign([stand.votes(judge) for stand in stands])
    is_open = np.where(votes == 0, votes.sum(0), votes) > 0
    sights = [stand.sight(doors) for stand, doors in zip(stands, is_open, strict=True)]
    shots = [stand.shot(sight=sight) for stand, sight in zip(stands, sights, strict=True)]
    return {
        "open": is_open,
        "sides": np.concatenate([sight.sides for sight in sights]),
        "owner": np.repeat(np.arange(len(sights)), [len(sight.sides) for sight in sights]),
        "overlap": overlap_scores(shots),
    }


def _bare_shot(pano: Pano, storey: Storey) -> Shot:
    return Shot(
        name=pano.name,
        frame=storey.name,
        frame_from_camera=pano.floor_from_camera,
        height=pano.height,
        metric=storey.metric,
        room=None,
        ceiling=pano.ceiling,
        level=pano.level,
        kind=KINDS.get(pano.label) if pano.inside else None,
    )


def _about(pano: Pano, polygon: Polygon) -> Polygon:
    """A polygon of the floor, in the camera's frame."""
    outline, *holes = map(pano.floor_from_camera.inverse().apply, rings_of(polygon))
    return Polygon(outline, holes)
