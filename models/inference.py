"""Runs the networks on a device, and hands over plain arrays."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import torch
from torch import Tensor

from floorplan.errors import FloorplanError
from floorplan.geometry import Floats, Pixels
from floorplan.models.devices import Item, Result, as_images, map_on, mixed_precision
from floorplan.models.layout import RING_RANGES
from floorplan.models.networks import Networks
from floorplan.models.outputs import FullLayoutOutput, LayoutOutput, PairEstimate
from floorplan.observations import Boundary, Correspondence, FloorMarks, PairMatch, RoomLayout

CPU_PAIR_BATCH = 4  # stays in a core's cache
GPU_PAIR_BATCH = 128
USUAL_SPREAD = 0.03  # of a depth, from a network that does not say


@dataclass(frozen=True, eq=False)
class Encoded:
    """A panorama after its one pass through the encoder. The papers' weights give one part each."""

    found: RoomLayout | None
    described: Tensor | None  # [columns, width]

    @property
    def layout(self) -> RoomLayout:
        if self.found is None:
            raise FloorplanError("These weights hold no layout network.")
        return self.found

    @property
    def tokens(self) -> Tensor:
        if self.described is None:
            raise FloorplanError("These weights hold no pair network.")
        return self.described


class Predictor:
    def __init__(self, networks: Networks, device: torch.device) -> None:
        self.networks, self.device = networks.to(device), device

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        return map_on(self.device, work, items)

    @torch.inference_mode()
    def encode(self, panorama: Pixels) -> Encoded:
        """Takes an equirectangular RGB picture [h, w, 3]."""
        pixels = torch.from_numpy(self.networks.projection.resample(panorama)).to(self.device)
        with self._precision():
            output, tokens = self.networks(as_images(pixels[None]))
        return Encoded(output and _room_layout(output), None if tokens is None else tokens[0])

    def match_all(self, tour: Sequence[Encoded]) -> Iterator[PairMatch]:
        """Every pair of the tour."""
        return self.match(tour, list(combinations(range(len(tour)), 2)))

    def match(self, tour: Sequence[Encoded], indices: list[tuple[int, int]]) -> Iterator[PairMatch]:
        size = CPU_PAIR_BATCH if self.device.type == "cpu" else GPU_PAIR_BATCH
        batches = [indices[start : start + size] for start in range(0, len(indices), size)]
        for matches in self.map(lambda batch: self._match(tour, batch), batches):
            yield from matches

    @torch.inference_mode()
    def _match(self, tour: Sequence[Encoded], batch: list[tuple[int, int]]) -> list[PairMatch]:
        owners = [tour[pair[side]] for side in (0, 1) for pair in batch]
        tokens = torch.stack([owner.tokens for owner in owners])
        with self._precision():
            output = self.networks.get_submodule("pairs")(*tokens.chunk(2))
        estimate: PairEstimate = output.estimate()
        covisibility, match = _array(estimate.covisibility), _array(estimate.match)
        certainty, overlap = _array(estimate.certainty), _array(estimate.overlap)
        bearing, distance = _array(estimate.bearing), _array(estimate.distance)
        if estimate.depth is None:
            lines = [owner.layout.sight for owner in owners]
        else:
            lines = [_plain_boundary(depth) for depth in _array(estimate.depth)]
        sides = [
            Correspondence(
                covisibility=covisibility[row],
                match=match[row],
                certainty=certainty[row],
                floor_line=line,
                bearing=float(bearing[row]),
                distance=float(distance[row]),
            )
            for row, line in enumerate(lines)
        ]
        return [
            PairMatch(a, b, float(overlap[row]), sides[row], sides[row + len(batch)])
            for row, (a, b) in enumerate(batch)
        ]

    def _precision(self) -> AbstractContextManager[object]:
        return mixed_precision(self.device) if self.device.type == "cpu" else nullcontext()


def _room_layout(output: LayoutOutput) -> RoomLayout:
    depth, ceiling = _array(output.depth[0].exp()).T, 1 + math.exp(output.headroom.item())
    if not isinstance(output, FullLayoutOutput):
        return RoomLayout(_plain_boundary(depth[0]), ceiling)
    spread = _array(output.spread[0]).T
    return RoomLayout(
        room=Boundary(depth[0], spread[0]),
        far=Boundary(depth[1], spread[1]),
        ceiling=ceiling,
        roles=_array(output.roles[0].softmax(-1)),
        kinds=_array(output.kinds[0].softmax(-1)),
        camera_height=math.exp(output.camera_height.item()),
        footings=_array(output.footings[0].softmax(-1)),
        stairs=FloorMarks(RING_RANGES, _array(output.stairs[0].sigmoid())),
    )


def _plain_boundary(depth: Floats) -> Boundary:
    return Boundary(depth, np.full_like(depth, USUAL_SPREAD))


def _array(tensor: Tensor) -> Floats:
    return tensor.cpu().double().numpy()
