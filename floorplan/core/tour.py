"""What the networks saw of a whole tour. Cameras are numbered in the order of `files`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from floorplan.core.calibration import Calibration
from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Floats
from floorplan.core.observations import PairMatch, RoomLayout, SceneClass, Sightline
from floorplan.core.plan import Unplaced

MIN_MATCH_ODDS = -0.5  # log-odds; below it the network's matches are noise
ON_STAIRS = "on stairs"
OFF_THE_FLOOR = {SceneClass.OUTDOORS: "outdoors", SceneClass.STAIRS: ON_STAIRS}
MAX_REASONS = 3  # in the one line of an error


class NoUsablePanorama(FloorplanError):
    def __init__(self, unplaced: Sequence[Unplaced]) -> None:
        firsts = {entry.reason: entry.file for entry in reversed(unplaced)}
        shown = [e for e in unplaced if firsts[e.reason] == e.file][:MAX_REASONS]
        more = f" (and {len(unplaced) - len(shown)} more left out)" * (len(unplaced) > len(shown))
        reasons = "; ".join(f"{entry.file}: {entry.reason}" for entry in shown)
        super().__init__(f"No usable panorama. {reasons}{more}.")


@dataclass(frozen=True, eq=False)
class ObservedTour:
    files: list[str]  # of the panoramas that show a room
    layouts: list[RoomLayout]
    overlap: Floats  # [cameras, cameras], log-odds. NaN for a pair that was not matched
    matches: list[PairMatch]  # from MIN_MATCH_ODDS on
    unplaced: list[Unplaced]
    digests: Mapping[str, str] = field(default_factory=dict)  # by file, of unplaced ones too
    pictures: Mapping[str, bytes] = field(default_factory=dict)  # JPEGs, by digest
    sightlines: Mapping[tuple[str, str], Sightline] = field(default_factory=dict)  # by two files
    calibration: Calibration = field(default_factory=Calibration)  # of the weights that saw it

    @property
    def on_stairs(self) -> list[str]:
        """They show no room, but sightlines may yet place them."""
        return [entry.file for entry in self.unplaced if entry.reason == ON_STAIRS]

    def only(self, files: Collection[str]) -> ObservedTour:
        """As if just these had been photographed."""
        kept = [camera for camera, file in enumerate(self.files) if file in files]
        new = {camera: number for number, camera in enumerate(kept)}
        return ObservedTour(
            [self.files[camera] for camera in kept],
            [self.layouts[camera] for camera in kept],
            self.overlap[np.ix_(kept, kept)],
            [replace(m, a=new[m.a], b=new[m.b]) for m in self.matches if m.a in new and m.b in new],
            [unplaced for unplaced in self.unplaced if unplaced.file in files],
            self.digests,
            self.pictures,
            {pair: line for pair, line in self.sightlines.items() if set(pair) <= set(files)},
            self.calibration,
        )
