"""Where the networks run, and at what precision."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator

import torch
import torch.nn.functional as F
from torch import Tensor

from floorplan.core.errors import FloorplanError
from floorplan.core.threads import MAX_WORKERS, in_threads
from floorplan.models.inference.engines import APPLE_UNTESTED

CPU = torch.device("cpu")

log = logging.getLogger(__name__)


def choose_device(name: str, trial: Callable[[torch.device], object] | None = None) -> torch.device:
    """`auto` is an NVIDIA or AMD GPU if `trial` runs on it, and else the CPU.

    Apple's is taken only by name, since the networks have never been checked on one.
    """
    if name == "cpu":
        return CPU
    device = torch.device("cuda" if name == "auto" else name)
    if not torch.get_device_module(device).is_available():
        if name != "auto":
            raise FloorplanError(f"PyTorch finds no {name} device here: use --device auto or cpu.")
        if torch.mps.is_available():
            log.warning(APPLE_UNTESTED)
        return CPU
    try:
        with warnings.catch_warnings(action="ignore"):  # torch takes a screen to say the same
            (trial or _try_kernels)(device)
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        fault = f"The networks do not run on this GPU ({cause})"
        if name != "auto":
            raise FloorplanError(f"{fault}: use --device cpu.") from error
        log.warning("%s, so the CPU is used.", fault)
        return CPU
    return device


def _try_kernels(device: torch.device) -> None:
    """One of each kind that the networks need. A build of torch may have none for an old GPU."""
    with mixed_precision(device):
        x = torch.ones(8, 8, 8, 8, device=device)
        F.scaled_dot_product_attention(x @ x, x, x).sum().item()
        F.conv2d(x, x).sum().item()


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device) -> torch.autocast:
    enabled = has_bfloat16(device)
    return torch.autocast(device.type if enabled else "cpu", torch.bfloat16, enabled=enabled)


def as_images(pixels: Tensor) -> Tensor:
    """Bytes [n, rows, columns, 3] to what the networks take: [n, 3, rows, columns] in 0..1."""
    return pixels.permute(0, 3, 1, 2) / 255


def as_pixels(images: Tensor) -> Tensor:
    """The inverse of `as_images`."""
    return (images * 255).round().byte().permute(0, 2, 3, 1).contiguous()


def map_on[Item, Result](
    device: torch.device, work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """`work` on each item, in order; on a CPU, one core to an item.

    That is faster than sharing each operation among cores, and sums then round alike however
    many cores there are.
    """
    threads = torch.get_num_threads()
    workers = min(threads, MAX_WORKERS) if device.type == "cpu" else 1
    try:
        yield from in_threads(work, items, workers, lambda: torch.set_num_threads(1))
    finally:
        torch.set_num_threads(threads)
