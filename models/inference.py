"""Runs the networks on a device, and hands over plain arrays."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import torch
from torch import Tensor

from floorplan.errors import FloorplanError
from floorplan.geometry import Floats, Pixels, column_bearing
from floorplan.models import pairs
from floorplan.models.layers import peak
from floorplan.models.networks import Networks
from floorplan.models.projection import network_input
from floorplan.observations import Boundary, Correspondence, PairMatch, RoomLayout

MAX_WORKERS = 8  # each holds about 100 MB
CPU_PAIR_BATCH = 4  # stays in a core's cache
GPU_PAIR_BATCH = 128

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Encoded:
    """A panorama after its one pass through the encoder."""

    layout: RoomLayout
    tokens: Tensor  # [pairs.COLUMNS, pairs.WIDTH]


def choose_device(name: str) -> torch.device:
    """`auto` is the first of cuda, mps and cpu that this machine has."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(kind for kind, there in present.items() if there)
    if not present.get(name):
        raise FloorplanError(f"PyTorch finds no {name} device here: use --device auto or cpu.")
    return torch.device(name)


class Predictor:
    def __init__(self, networks: Networks, device: torch.device) -> None:
        self.networks, self.device = networks.to(device), device
        # Emulated bfloat16 is several times slower than float32.
        self.bfloat16 = device.type == "cpu" and torch.cpu.get_capabilities().get(
            "avx512_bf16", False
        )

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """`work` on each item, in order, one core to an item.

        That is faster than sharing each operation among cores, and sums then round alike however
        many cores there are.
        """
        threads = torch.get_num_threads()
        workers = min(threads, MAX_WORKERS) if self.device.type == "cpu" else 1
        pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
        try:
            yield from pool.map(work, items)
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    @torch.inference_mode()
    def encode(self, panorama: Pixels) -> Encoded:
        """Takes an equirectangular RGB picture [h, w, 3]."""
        image = torch.from_numpy(network_input(panorama)).to(self.device)
        with self._precision():
            output, tokens = self.networks(image.permute(2, 0, 1)[None] / 255)
        depth, spread = _array(output.depth[0].exp()).T, _array(output.spread[0]).T
        layout = RoomLayout(
            room=Boundary(depth[0], spread[0]),
            far=Boundary(depth[1], spread[1]),
            ceiling=1 + math.exp(output.headroom.item()),
            roles=_array(output.roles[0].softmax(-1)),
            kinds=_array(output.kinds[0].softmax(-1)),
            camera_height=math.exp(output.camera_height.item()),
        )
        return Encoded(layout, tokens[0])

    def match_all(self, tour: Sequence[Encoded]) -> Iterator[PairMatch]:
        """Every pair of the tour."""
        indices = list(combinations(range(len(tour)), 2))
        size = CPU_PAIR_BATCH if self.device.type == "cpu" else GPU_PAIR_BATCH
        batches = [indices[start : start + size] for start in range(0, len(indices), size)]
        for matches in self.map(lambda batch: self._match(tour, batch), batches):
            yield from matches

    @torch.inference_mode()
    def _match(self, tour: Sequence[Encoded], batch: list[tuple[int, int]]) -> list[PairMatch]:
        owners = [pair[side] for side in (0, 1) for pair in batch]
        with self._precision():
            output = self.networks.pairs(*torch.stack([tour[k].tokens for k in owners]).chunk(2))
        match, certainty = map(_array, peak(output.match, circular=True))
        bearing = _array(peak(output.bearing, circular=True)[0])
        covisibility = _array(output.covisibility.sigmoid())
        distance, overlap = _array(output.distance.exp()), _array(output.overlap)
        sides = [
            Correspondence(
                covisibility=covisibility[row],
                match=column_bearing(match[row], pairs.COLUMNS),
                certainty=certainty[row],
                floor_line=tour[owner].layout.sight,
                bearing=float(column_bearing(bearing[row], pairs.COLUMNS)),
                distance=float(distance[row]),
            )
            for row, owner in enumerate(owners)
        ]
        return [
            PairMatch(a, b, float(overlap[row]), sides[row], sides[row + len(batch)])
            for row, (a, b) in enumerate(batch)
        ]

    def _precision(self) -> torch.autocast:
        return torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16)


def _array(tensor: Tensor) -> Floats:
    return tensor.cpu().double().numpy()
