"""What runs the networks: an exported copy on a CPU, and torch itself on a GPU."""

import platform
import shutil
from pathlib import Path
from typing import Any, Protocol

from floorplan.choices import Device
from floorplan.geometry import Floats, Pixels

Arrays = dict[str, Floats]
GPU_SIGNS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA's, AMD's, and any under WSL


class Engine(Protocol):
    """Any thread may call it. `graphs` says what the arrays are."""

    backbone: str
    batch: int  # panoramas that suit one call, and pairs
    pair_batch: int

    def see(self, pixels: Pixels) -> Arrays: ...

    def hold(self, tokens: Floats) -> Any:
        """A tour's tokens [cameras, ...], put where `pair` needs them."""

    def pair(self, held: Any, cameras: list[int]) -> Arrays:
        """`cameras` are each pair's first, and then each pair's second."""


def start_engine(weights: Path, device: Device, single: bool) -> Engine:
    if device is not Device.CPU and (device is not Device.AUTO or _may_have_gpu()):
        from floorplan.models.devices import choose_device

        if (chosen := choose_device(device)).type != "cpu":
            from floorplan.models.storage import load_networks
            from floorplan.models.torch_engine import TorchEngine

            return TorchEngine(load_networks(weights), chosen)
    from floorplan.models.cpu_engine import CpuEngine

    return CpuEngine(weights, single)


def _may_have_gpu() -> bool:
    """To ask torch takes two seconds, which a machine with no sign of one is spared."""
    is_apple = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    return is_apple or any(Path(s).exists() for s in GPU_SIGNS) or bool(shutil.which("nvidia-smi"))
