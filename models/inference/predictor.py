"""Runs the networks on a device, and hands over plain arrays. This does without torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, combinations
from pathlib import Path
from threading import Lock

import numpy as np

from floorplan.core.calibration import Calibration
from floorplan.core.choices import Device
from floorplan.core.digests import digest_of
from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Floats, Pixels
from floorplan.core.observations import Boundary, Correspondence, FloorMarks, PairMatch, RoomLayout
from floorplan.core.threads import in_threads
from floorplan.models.calibration_file import read_calibration
from floorplan.models.files import SHIPPED, weights_digest
from floorplan.models.inference.engines import Arrays, Engine, may_use_gpu, start_engine
from floorplan.models.projection import PROJECTIONS, RING_RANGES

USUAL_SPREAD = 0.03  # of a depth, from a network that does not say


@dataclass(frozen=True, eq=False)
class Encoded:
    """A panorama after its one pass through the encoder. The papers' weights give one part each."""

    found: RoomLayout | None
    described: Floats | None  # [columns, width]
    descriptor: Floats | None  # [sectors, width], by which likely pairs are picked

    @property
    def layout(self) -> RoomLayout:
        if self.found is None:
            raise FloorplanError("These weights hold no layout network.")
        return self.found

    @property
    def tokens(self) -> Floats:
        if self.described is None:
            raise FloorplanError("These weights hold no pair network.")
        return self.described


class Predictor:
    """The networks are loaded when they are first needed, and then serve any number of tours."""

    def __init__(
        self,
        weights: str | Path | None = None,
        device: str = Device.AUTO,
        calibration: Calibration | None = None,
    ) -> None:
        """A `calibration` takes the place of the weights' own."""
        self.weights, self.device = Path(weights or SHIPPED), Device(device)
        digest = weights_digest(self.weights)
        self.calibration = calibration or read_calibration(self.weights)
        where = self.device if may_use_gpu(self.device) else Device.CPU
        self.key = digest_of(digest, where, repr(self.calibration))  # of its results
        self._engine: Engine | None = None
        self._starting = Lock()

    @property
    def engine(self) -> Engine:
        with self._starting:
            self._engine = self._engine or start_engine(self.weights, self.device)
        return self._engine

    @property
    def batch(self) -> int:
        """Panoramas to encode at once."""
        return self.engine.batch

    def encode(self, panoramas: Sequence[Pixels]) -> list[Encoded]:
        """Takes equirectangular RGB pictures [h, w, 3]."""
        if not panoramas:
            return []
        projection = PROJECTIONS[self.engine.backbone]
        found = self.engine.encode(np.stack([projection.resample(each) for each in panoramas]))
        for name in found.keys() & {"depth", "headroom"}:
            found[name] = found[name] * self.calibration.depth_factor
        tokens = found.pop("tokens", None)
        descriptor = found.pop("descriptor", tokens)
        return [
            Encoded(
                _room_layout({name: array[k].astype(float) for name, array in found.items()}),
                *(
                    None if each is None else each[k].astype(np.float16)
                    for each in (tokens, descriptor)
                ),
            )
            for k in range(len(panoramas))
        ]

    def match_all(self, tour: Sequence[Encoded]) -> Iterator[PairMatch]:
        """Every pair of the tour."""
        return Matcher(self, tour).match(list(combinations(range(len(tour)), 2)))


class Matcher:
    """The pair network over one tour, whose tokens go to the device once."""

    def __init__(self, predictor: Predictor, tour: Sequence[Encoded]) -> None:
        self.predictor, self.tour = predictor, tour

    @cached_property
    def _tokens(self) -> object:
        return self.predictor.engine.hold(np.stack([encoded.tokens for encoded in self.tour]))

    def match(self, pairs: list[tuple[int, int]]) -> Iterator[PairMatch]:
        if not pairs:
            return
        engine, tour, held = self.predictor.engine, self.tour, self._tokens
        calibration = self.predictor.calibration

        def matched(batch: Sequence[tuple[int, int]]) -> list[PairMatch]:
            owners = [pair[side] for side in (0, 1) for pair in batch]
            found = engine.pair(held, owners)
            found["distance"] = found["distance"] * calibration.depth_factor
            odds = [calibration.overlap_odds(float(logit)) for logit in found["overlap"]]
            sides = [_side(found, row, tour[owner]) for row, owner in enumerate(owners)]
            return [
                PairMatch(a, b, odds[row], sides[row], sides[row + len(batch)])
                for row, (a, b) in enumerate(batch)
            ]

        for matches in in_threads(matched, batched(pairs, engine.pair_batch, strict=False)):
            yield from matches


def _side(found: Arrays, row: int, owner: Encoded) -> Correspondence:
    own = {name: array[row].astype(float) for name, array in found.items()}
    return Correspondence(
        covisibility=own["covisibility"],
        match=own["match"],
        certainty=own["certainty"],
        floor_line=_plain_boundary(own["depth"]) if "depth" in own else owner.layout.farthest,
        bearing=float(own["bearing"]),
        distance=float(own["distance"]),
    )


def _room_layout(found: Arrays) -> RoomLayout | None:
    if not found:
        return None
    depth, ceiling = found["depth"].T, 1 + found["headroom"].item()
    if "spread" not in found:
        return RoomLayout(_plain_boundary(depth[0]), ceiling)
    spread = found["spread"].T
    return RoomLayout(
        room=Boundary(depth[0].copy(), spread[0].copy()),
        far=Boundary(depth[1].copy(), spread[1].copy()),
        ceiling=ceiling,
        roles=found["roles"],
        kinds=found["kinds"],
        uses=found["uses"],
        camera_height=found["camera_height"].item(),
        scene_classes=found["scene_classes"],
        stairs=FloorMarks(RING_RANGES, found["stairs"]),
    )


def _plain_boundary(depth: Floats) -> Boundary:
    return Boundary(depth, np.full_like(depth, USUAL_SPREAD))
