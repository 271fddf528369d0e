"""Runs the networks in torch: in batches, and in half precision where the device has it."""

from pathlib import Path
from threading import Lock

import numpy as np
import torch
from torch import Tensor, nn

from floorplan.core.geometry import Floats, Pixels
from floorplan.models.devices import choose_device, mixed_precision
from floorplan.models.inference.engines import Arrays
from floorplan.models.inference.graphs import PairGraph, PanoramaGraph
from floorplan.models.networks.model import Networks
from floorplan.models.storage import load_networks


class TorchEngine:
    batch, pair_batch = 8, 256

    def __init__(self, networks: Networks, device: torch.device) -> None:
        self.networks, self.device = networks.to(device), device
        self.backbone = networks.config.backbone
        self.turn = Lock()  # other threads decode pictures meanwhile

    def encode(self, pixels: Pixels) -> Arrays:
        return self._run(PanoramaGraph(self.networks), torch.from_numpy(pixels).to(self.device))

    def hold(self, tokens: Floats) -> Tensor:
        return torch.from_numpy(tokens).to(self.device)

    def pair(self, held: Tensor, cameras: list[int]) -> Arrays:
        return self._run(PairGraph(self.networks), held[cameras].float())

    def warm_up(self) -> None:
        """On full batches, so that a GPU without the kernels or the memory fails now."""
        projection = self.networks.projection
        found = self.encode(
            np.zeros((self.batch, projection.rows, projection.columns, 3), np.uint8)
        )
        if self.networks.pairs:
            self.pair(self.hold(found["tokens"]), [0] * 2 * self.pair_batch)

    def _run(self, graph: nn.Module, given: Tensor) -> Arrays:
        with self.turn, torch.inference_mode(), mixed_precision(self.device):
            found: dict[str, Tensor] = graph(given)
            packed = torch.cat([part.flatten() for part in found.values()]).cpu()  # one copy back
        parts = packed.split([part.numel() for part in found.values()])
        return {n: p.reshape(found[n].shape).numpy() for n, p in zip(found, parts, strict=True)}


def gpu_engine(weights: Path, name: str) -> TorchEngine | None:
    """None where `auto` falls back on the CPU."""
    engine = None

    def trial(device: torch.device) -> None:
        nonlocal engine
        engine = TorchEngine(load_networks(weights), device)
        engine.warm_up()

    return None if choose_device(name, trial).type == "cpu" else engine
