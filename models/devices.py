"""Where the networks run, and at what precision."""

from collections.abc import Callable, Iterable, Iterator

import torch
from torch import Tensor

from floorplan.errors import FloorplanError
from floorplan.threads import MAX_WORKERS, Item, Result, in_threads


def choose_device(name: str) -> torch.device:
    """`auto` is the first of cuda, mps and cpu that this machine has."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(kind for kind, there in present.items() if there)
    if not present.get(name):
        raise FloorplanError(f"PyTorch finds no {name} device here: use --device auto or cpu.")
    return torch.device(name)


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it. Emulated, it is several times slower than float32."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.autocast("cuda", torch.bfloat16)
    native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast("cpu", torch.bfloat16, enabled=native)


def as_images(pixels: Tensor) -> Tensor:
    """Bytes [n, rows, columns, 3] to what the networks take: [n, 3, rows, columns] in 0..1."""
    return pixels.permute(0, 3, 1, 2) / 255


def as_pixels(images: Tensor) -> Tensor:
    """The inverse of `as_images`."""
    return (images * 255).round().byte().permute(0, 2, 3, 1).contiguous()


def map_on(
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
