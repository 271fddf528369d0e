"""What runs the networks: an exported copy on a CPU, and torch itself on a GPU."""

import logging
import platform
import shutil
from pathlib import Path
from typing import Any, Protocol

from floorplan.core.choices import Device
from floorplan.core.geometry import Floats, Pixels

Arrays = dict[str, Floats]
GPU_SIGNS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA's, AMD's, and any under WSL
APPLE_UNTESTED = "The networks are untested on Apple's GPU, so the CPU is used (see --device mps)."

log = logging.getLogger(__name__)


class Engine(Protocol):
    """Any thread may call it. `graphs` says what the arrays are."""

    backbone: str
    batch: int  # panoramas that suit one call, and pairs
    pair_batch: int

    def encode(self, pixels: Pixels) -> Arrays: ...

    def hold(self, tokens: Floats) -> Any:
        """A tour's tokens [cameras, ...], put where `pair` needs them."""

    def pair(self, held: Any, cameras: list[int]) -> Arrays:
        """`cameras` are each pair's first, and then each pair's second."""


def start_engine(weights: Path, device: Device) -> Engine:
    # To ask torch takes two seconds, which a machine with no sign of a GPU is spared.
    if device is Device.AUTO and (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        log.warning(APPLE_UNTESTED)
    elif may_use_gpu(device):
        from floorplan.models.inference.torch_engine import gpu_engine

        if engine := gpu_engine(weights, device):
            return engine
    from floorplan.models.inference.cpu_engine import CpuEngine

    return CpuEngine(weights)


def may_use_gpu(device: Device) -> bool:
    return device is not Device.CPU and (device is not Device.AUTO or _may_have_gpu())


def _may_have_gpu() -> bool:
    return any(Path(sign).exists() for sign in GPU_SIGNS) or bool(shutil.which("nvidia-smi"))
