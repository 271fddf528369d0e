"""Runs the ray tracer on a device."""

import functools
from importlib import import_module
from types import ModuleType

import numpy as np
import torch
from torch import Tensor

from floorplan.core.errors import FloorplanError
from floorplan.core.extras import require_extra
from floorplan.core.geometry import Floats
from floorplan.datasets.generated import cpu
from floorplan.datasets.generated.scene import Records, Scene
from floorplan.datasets.generated.shading import SMOOTHING, Film

FEWEST_COLUMNS = 16  # smoothing reaches 12 columns, and wraps round at most once
WHITEST = 50.0  # linear light at which a sensor has long been saturated


def render(
    scene: Scene, cameras: Records, dips: Floats, columns: int, device: torch.device
) -> Tensor:
    """Linear light [cameras, 3, len(dips), columns], on a cuda device or the CPU."""
    if columns < FEWEST_COLUMNS:
        raise FloorplanError(f"A panorama needs at least {FEWEST_COLUMNS} columns, not {columns}.")
    dips = np.ascontiguousarray(dips, np.float32)
    if device.type == "cuda":
        image = _run(_cuda_stages(), scene, cameras, dips, columns, device)
    else:
        shots = np.split(cameras, len(cameras))
        image = torch.cat([_run(cpu, scene, shot, dips, columns, device) for shot in shots])
    return image.nan_to_num_(0, 0, 0).clamp_(0, WHITEST).permute(0, 3, 1, 2).contiguous()


def _run(
    stages: ModuleType,
    scene: Scene,
    cameras: Records,
    dips: Floats,
    columns: int,
    device: torch.device,
) -> Tensor:
    size = len(cameras), len(dips), columns
    shapes = [size if name == "offset" else (*size, 3) for name in Film._fields]
    tensors = Film(*(torch.empty(shape, dtype=torch.float32, device=device) for shape in shapes))
    film = Film(*map(stages.share, tensors))
    stages.expose(scene, cameras, dips, film)
    for down, across in SMOOTHING:
        stages.smooth(film, down, across)
        film, tensors = (f._replace(light=f.spare, spare=f.light) for f in (film, tensors))
    return tensors.image.addcmul_(tensors.colour, tensors.light)


@functools.cache
def _cuda_stages() -> ModuleType:
    require_extra("gpu", "Rendering on a GPU (unlike --device cpu)")
    return import_module("floorplan.datasets.generated.gpu")
