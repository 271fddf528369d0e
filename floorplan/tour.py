"""What the networks saw of a whole tour. Cameras are numbered in the order of `files`."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from floorplan.geometry import Floats
from floorplan.observations import PairMatch, RoomLayout
from floorplan.plan import Unplaced

MIN_OVERLAP = -0.5  # log-odds; below it the network's matches are noise


@dataclass(frozen=True, eq=False)
class ObservedTour:
    files: list[str]  # of the panoramas that show a room
    layouts: list[RoomLayout]
    overlap: Floats  # [cameras, cameras], log-odds. Minus infinity between floors that were named
    matches: list[PairMatch]  # from MIN_OVERLAP on
    unplaced: list[Unplaced]

    def only(self, files: Collection[str]) -> "ObservedTour":
        """As if just these had been photographed."""
        kept = [camera for camera, file in enumerate(self.files) if file in files]
        new = {camera: number for number, camera in enumerate(kept)}
        return ObservedTour(
            [self.files[camera] for camera in kept],
            [self.layouts[camera] for camera in kept],
            self.overlap[np.ix_(kept, kept)],
            [replace(m, a=new[m.a], b=new[m.b]) for m in self.matches if m.a in new and m.b in new],
            [unplaced for unplaced in self.unplaced if unplaced.file in files],
        )
