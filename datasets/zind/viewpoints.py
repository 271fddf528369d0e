"""Where a ZInD camera stands among its floor's walls, and which doors are open for it."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from floorplan.core.geometry import Bools, Floats, Ints, length_of
from floorplan.datasets.choices import Layout
from floorplan.datasets.covisibility import overlap_scores
from floorplan.datasets.doors.crops import DoorLabeller, door_crop, in_view
from floorplan.datasets.shots import Door, Outline, Shot
from floorplan.datasets.tours import MALFORMED
from floorplan.datasets.zind.cache import Arrays
from floorplan.datasets.zind.reader import Pano, Storey
from floorplan.datasets.zind.walls import NONE, Walls
from floorplan.models.projection import SQUEEZED
from floorplan.photos.reading import UnusablePhoto
from floorplan.photos.unwrapping import load_panorama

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


@dataclass(frozen=True, eq=False)
class Stand:
    pano: Pano
    storey: Storey
    walls: Walls
    rooms: Bools  # [rooms]
    thresholds: Bools  # [doors]

    @classmethod
    def of(cls, pano: Pano, storey: Storey, walls: Walls) -> Stand:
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
            bare_shot(self.pano, self.storey),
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

    def votes(self, judge: DoorLabeller) -> Floats:
        """[doors]: 1 for those open in this photograph, -1 for those shut, 0 for those unseen."""
        votes = np.zeros(len(self.thresholds))
        doors, states = self._stated() or self._judged(judge)
        votes[doors] = np.where(states, 1, -1)
        twins = self.walls.twin
        votes = np.where((votes == 0) & (twins != NONE), votes[twins], votes)
        return np.where(self.thresholds, 1, votes)

    def _stated(self) -> tuple[list[int], list[bool]] | None:
        try:
            drawing = self.pano.drawing(Layout.COMPLETE)
        except MALFORMED:
            return None
        if not drawing.doors_open or len(drawing.doors_open) != len(drawing.doors):
            return None
        gaps = length_of(drawing.doors.mean(1)[:, None] - self.walls.doors.mean(1))
        return list(gaps.argmin(1)), drawing.doors_open

    def _judged(self, judge: DoorLabeller) -> tuple[list[int], list[bool]]:
        shot = self.shot()
        seen = {k: d for k, d in zip(self.doors, shot.doors, strict=True) if in_view(shot, d)}
        try:
            picture = SQUEEZED.resample(load_panorama(self.pano.file).pixels)
        except UnusablePhoto:  # it is reported where its pixels are wanted
            return [], []
        return list(seen), judge.are_open([door_crop(picture, shot, d) for d in seen.values()])


def label_floor(stands: list[Stand], judge: DoorLabeller) -> Arrays:
    """A door that a photograph does not show is as most other photographs show it."""
    votes = np.array([stand.votes(judge) for stand in stands])
    is_open = np.where(votes == 0, votes.sum(0), votes) > 0
    sights = [stand.sight(doors) for stand, doors in zip(stands, is_open, strict=True)]
    shots = [stand.shot(sight=sight) for stand, sight in zip(stands, sights, strict=True)]
    return {
        "open": is_open,
        "sides": np.concatenate([sight.sides for sight in sights]),
        "owner": np.repeat(np.arange(len(sights)), [len(sight.sides) for sight in sights]),
        "overlap": overlap_scores(shots),
    }


def bare_shot(pano: Pano, storey: Storey) -> Shot:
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
