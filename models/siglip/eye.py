"""Runs the second look's vision towers: in OpenVINO on a CPU, and in torch on a GPU."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from floorplan.core.choices import Device
from floorplan.core.geometry import Floats, Pixels
from floorplan.models.inference.engines import Arrays, may_use_gpu
from floorplan.models.siglip.files import KEY, Weights

if TYPE_CHECKING:
    from floorplan.models.siglip.towers import Tower

SIDE = 160  # pixels, for SigLIP: half the work of the 224 that it was trained on
BAND = 256, 768  # rows and columns, for OWL-ViT: a third of the square that it was trained on

type Run = Callable[[Pixels], Arrays]


class Eye:
    """Each model is loaded when it is first needed. Any thread may call them."""

    def __init__(self, weights: Weights, device: Device) -> None:
        self.weights, self.key = weights, KEY
        self._siglip = _Engine(f"{KEY} siglip", self._siglip_tower, (SIDE, SIDE), device)
        self._owl = _Engine(f"{KEY} owl", self._owl_tower, BAND, device)
        self.loaders = self._siglip.loaded, self._owl.loaded  # for whoever has time beforehand

    def embed(self, pixels: Pixels) -> Floats:
        """RGB [SIDE, SIDE, 3] to a unit vector."""
        return self._siglip.run(pixels)["embedding"]

    def detect(self, pixels: Pixels) -> Arrays:
        """RGB [*BAND, 3] to an object for each patch, as `owl.towers.VisionTower` gives them."""
        return self._owl.run(pixels)

    def _siglip_tower(self) -> Tower:
        from floorplan.models.siglip.towers import VisionTower

        return VisionTower(self.weights.siglip, SIDE)

    def _owl_tower(self) -> Tower:
        from floorplan.models.owl.towers import VisionTower

        return VisionTower(self.weights.owl, *BAND)


class _Engine:
    def __init__(
        self, key: str, tower: Callable[[], Tower], size: tuple[int, int], device: Device
    ) -> None:
        self.key, self.tower, self.size, self.device = key, tower, size, device
        self._run: Run | None = None
        self._starting = Lock()

    def run(self, pixels: Pixels) -> Arrays:
        return {name: batch[0] for name, batch in self.loaded()(pixels[None]).items()}

    def loaded(self) -> Run:
        with self._starting:
            self._run = self._run or (may_use_gpu(self.device) and self._on_gpu()) or self._on_cpu()
        return self._run

    def _on_cpu(self) -> Run:
        from floorplan.models.inference.compiled import compiled

        def export() -> tuple[str, dict[str, Any]]:
            import torch

            from floorplan.models.inference.exporting import converted

            example = torch.zeros(1, *self.size, 3, dtype=torch.uint8)
            return "", {"tower": converted(self.tower().quantise(), example)}

        return compiled(self.key, export)[1]["tower"].run

    def _on_gpu(self) -> Run | None:
        import torch

        from floorplan.models.devices import choose_device, mixed_precision

        if (device := choose_device(self.device)).type == "cpu":
            return None
        tower = self.tower().to(device)

        def run(pixels: Pixels) -> Arrays:
            with torch.inference_mode(), mixed_precision(device):
                found = tower(torch.from_numpy(pixels).to(device))
            return {name: each.cpu().numpy() for name, each in found.items()}

        return run


eye_for = lru_cache(maxsize=1)(Eye)  # it stays loaded for the next tour
