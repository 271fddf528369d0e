"""Runs SigLIP's vision tower: in OpenVINO on a CPU, and in torch on a GPU."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from floorplan.core.choices import Device
from floorplan.core.geometry import Floats, Pixels
from floorplan.models.inference.engines import may_use_gpu
from floorplan.models.siglip.files import REVISION

SIDE = 160  # pixels: half the work of the 224 that it was trained on


class Eye:
    """The model is loaded when it is first needed. Any thread may call it."""

    def __init__(self, file: Path, device: Device) -> None:
        self.file, self.device, self.key = file, device, f"{REVISION[:8]}-{SIDE}"
        self._run: Callable[[Pixels], Floats] | None = None
        self._starting = Lock()

    def embed(self, pixels: Pixels) -> Floats:
        """RGB [SIDE, SIDE, 3] to a unit vector."""
        with self._starting:
            self._run = self._run or (may_use_gpu(self.device) and self._on_gpu()) or self._on_cpu()
        return self._run(pixels[None])[0]

    def _on_cpu(self) -> Callable[[Pixels], Floats]:
        from floorplan.models.inference.compiled import compiled

        def export() -> tuple[str, dict[str, Any]]:
            import torch

            from floorplan.models.inference.exporting import converted
            from floorplan.models.siglip.towers import VisionTower

            example = torch.zeros(1, SIDE, SIDE, 3, dtype=torch.uint8)
            return "", {"embed": converted(VisionTower(self.file, SIDE).quantise(), example)[0]}

        _, requests = compiled(self.key, export)
        return lambda pixels: requests["embed"].run(pixels)["embedding"]

    def _on_gpu(self) -> Callable[[Pixels], Floats] | None:
        import torch

        from floorplan.models.devices import choose_device, mixed_precision
        from floorplan.models.siglip.towers import VisionTower

        if (device := choose_device(self.device)).type == "cpu":
            return None
        tower = VisionTower(self.file, SIDE).to(device)

        def run(pixels: Pixels) -> Floats:
            with torch.inference_mode(), mixed_precision(device):
                return tower(torch.from_numpy(pixels).to(device))["embedding"].cpu().numpy()

        return run


eye_for = lru_cache(maxsize=1)(Eye)  # it stays loaded for the next tour
