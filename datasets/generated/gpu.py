"""The tracer's stages as CUDA kernels, with a thread for each pixel of each shot.

They run on the default stream, which is PyTorch's too, so neither need wait for the other.
"""

import functools
import math
from importlib import import_module
from typing import Any

import numpy as np
import torch

from floorplan.core.geometry import Floats
from floorplan.datasets.generated import shading
from floorplan.datasets.generated.scene import Records, Scene
from floorplan.datasets.generated.shading import Film, Pixel

vars(np).setdefault("row_stack", np.vstack)  # numba-cuda 0.30 needs it, and NumPy 2.5 has none
cuda: Any = import_module("numba.cuda")  # its declared types are not those that a kernel sees

BLOCK = (16, 8, 1)  # columns, rows and shots of pixels whose rays run together


@cuda.jit(device=True)
def _own_pixel(film: Film) -> tuple[Pixel, bool]:
    """This thread's pixel, and whether the film has it."""
    column, row, shot = cuda.grid(3)
    _, rows, columns = film.offset.shape
    return (shot, row, column), row < rows and column < columns


@cuda.jit(fastmath=True)
def expose_kernel(scene: Scene, cameras: Records, dips: Floats, film: Film) -> None:
    pixel, exists = _own_pixel(film)
    if exists:
        shading.expose(scene, cameras[pixel[0]], dips[pixel[1]], film, pixel)


@cuda.jit(fastmath=True)
def smooth_kernel(film: Film, down: int, across: int) -> None:
    pixel, exists = _own_pixel(film)
    if exists:
        shading.smooth(film, down, across, pixel)


def share(tensor: torch.Tensor) -> Any:
    """A tensor's memory as Numba's array. Later kernels run on that tensor's device."""
    _select_device(tensor.device.index)
    return cuda.as_cuda_array(tensor)


def expose(scene: Scene, cameras: Records, dips: Floats, film: Film) -> None:
    uploaded = Scene(*map(cuda.to_device, scene)), cuda.to_device(cameras), cuda.to_device(dips)
    expose_kernel[_blocks(film), BLOCK](*uploaded, film)


def smooth(film: Film, down: int, across: int) -> None:
    smooth_kernel[_blocks(film), BLOCK](film, down, across)


@functools.cache
def _select_device(index: int) -> None:
    """Once only: each call pushes a context."""
    cuda.select_device(index)


def _blocks(film: Film) -> tuple[int, ...]:
    sizes = reversed(film.offset.shape)
    return tuple(math.ceil(size / block) for size, block in zip(sizes, BLOCK, strict=True))
