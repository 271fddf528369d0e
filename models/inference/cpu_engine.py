"""Runs the networks on a CPU, in OpenVINO."""

from pathlib import Path
from typing import Any

import numpy as np

from floorplan.core.geometry import Floats, Pixels
from floorplan.models.files import weights_digest
from floorplan.models.inference.compiled import compiled
from floorplan.models.inference.engines import Arrays
from floorplan.models.inference.topology import stored_export

PAIR_BATCH = 4  # stays in a core's cache


class CpuEngine:
    batch, pair_batch = 1, PAIR_BATCH

    def __init__(self, weights: Path) -> None:
        def export() -> tuple[str, dict[str, Any]]:
            if stored := stored_export(weights, PAIR_BATCH):
                return stored
            from floorplan.models.inference.exporting import exported

            return exported(weights, PAIR_BATCH)

        self.backbone, self.requests = compiled(weights_digest(weights), export)

    def encode(self, pixels: Pixels) -> Arrays:
        each = [self.requests["encode"].run(picture[None]) for picture in pixels]
        return {name: np.concatenate([found[name] for found in each]) for name in each[0]}

    def hold(self, tokens: Floats) -> Floats:
        return tokens.astype(np.float32)

    def pair(self, held: Floats, cameras: list[int]) -> Arrays:
        count = len(cameras) // 2
        padded = np.pad(np.reshape(cameras, (2, count)), [(0, 0), (0, PAIR_BATCH - count)])
        found = self.requests["pair"].run(held[padded.ravel()])
        rows = np.r_[:count, PAIR_BATCH : PAIR_BATCH + count]
        return {name: values[rows] for name, values in found.items()}
