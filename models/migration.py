"""Brings weights and checkpoints of format 1 to today's, as they are read."""

from typing import Any

import torch
from torch import Tensor

ROOM_HEAD_SHAPES = {(14, 256), (14,)}  # no other parameter has them
USES_HEAD = {"layout.uses_head.weight": (12, 6912), "layout.uses_head.bias": (12,)}


def from_format_1(
    tensors: dict[str, Tensor], run: dict[str, Any] | None
) -> tuple[dict[str, Tensor], dict[str, Any] | None]:
    """Its room head had an unused second output, and its runs had no digests of their inputs.

    The head for rooms' uses was optional. One of zeros casts no vote.
    """

    def is_room_head(name: str, tensor: Tensor) -> bool:
        """An optimiser's moments are stored by number, and so are known by their shape."""
        is_moment = ".exp_avg" in name and tuple(tensor.shape) in ROOM_HEAD_SHAPES
        return is_moment or "layout.room_head." in name

    new = {
        name: torch.cat([tensor[:1], tensor[2:]]) if is_room_head(name, tensor) else tensor
        for name, tensor in tensors.items()
    }
    if "layout.room_head.weight" in new:
        new = {name: torch.zeros(shape) for name, shape in USES_HEAD.items()} | new
    return new, run and {"inputs": {}} | run
