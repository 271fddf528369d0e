"""Data echoing: each rendered batch serves a second step, mirrored and in other colours."""

from collections import deque
from collections.abc import Iterable, Iterator

import torch
import torch.nn.functional as F
from torch import Tensor

from floorplan.models.networks.targets import Batch

LAG = 20  # batches between one and its echo
PATCH_GRID = (10, 24)  # of the smooth noise whose peaks are covered
PATCH_SHIFT = (15, 40, 300)  # images, rows and columns: far enough to come from another home


def echoed(batches: Iterable[Batch]) -> Iterator[Batch]:
    waiting: deque[Batch] = deque()
    for batch in batches:
        yield batch._replace(images=_occluded(batch.images))
        waiting.append(batch)
        if len(waiting) > LAG:
            echo = mirrored(waiting.popleft())
            yield echo._replace(images=_occluded(_recoloured(echo.images)))


def mirrored(batch: Batch) -> Batch:
    """Left and right change places, in the pictures and in their labels."""
    layouts, pairs = batch.layouts, batch.pairs
    flips = {name: getattr(layouts, name).flip(1) for name in ("depth", "roles", "tilt", "uses")}
    layouts = layouts._replace(stairs=layouts.stairs.flip(2), **flips)
    pairs = pairs and pairs._replace(
        covisible=pairs.covisible.flip(1), match=-pairs.match.flip(1), bearing=-pairs.bearing
    )
    return Batch(batch.images.flip(3), None, layouts, pairs)


def _uniform(images: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    return images.new_empty(len(images), channels, 1, 1).uniform_(low, high)


def _recoloured(images: Tensor) -> Tensor:
    return images ** (_uniform(images, -0.4, 0.3) + _uniform(images, -0.08, 0.08, 3)).exp()


def _occluded(images: Tensor) -> Tensor:
    """Patches of other pictures, mostly low down, stand for things that no generator builds."""
    noise = images.new_empty(len(images), 1, *PATCH_GRID).normal_()
    field = F.interpolate(noise, images.shape[2:], mode="bilinear")
    rows = torch.linspace(-1, 1, images.shape[2], device=images.device)[:, None]
    mask = (25 * (field - 1.5 * (rows - 0.3) ** 2 - _uniform(images, 1.3, 4))).clamp(0, 1)
    return torch.lerp(images, images.roll(PATCH_SHIFT, (0, 2, 3)), mask)
