"""Pieces that the networks' losses share."""

import torch
import torch.nn.functional as F
from torch import Tensor

from floorplan.core.geometry import column_bearings, direction
from floorplan.models.networks.targets import UNKNOWN

Losses = dict[str, Tensor]  # weighted: their sum is what is minimised


def mean(values: Tensor, weight: Tensor) -> Tensor:
    """Weighted along the leading dimensions that `weight` has. Zero where nothing has weight."""
    weight = weight.reshape(weight.shape + (1,) * (values.ndim - weight.ndim)).expand_as(values)
    return (values * weight).sum() / weight.sum().clamp(min=1e-6)


def binary_loss(odds: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    """The weighted `mean` of the cross-entropy of log-odds."""
    return mean(F.binary_cross_entropy_with_logits(odds, truth, reduction="none"), weight)


def class_loss(logits: Tensor, classes: Tensor) -> Tensor:
    """Cross-entropy of logits [..., classes], where the class [...] is known."""
    each = F.cross_entropy(logits.movedim(-1, 1), classes, ignore_index=UNKNOWN, reduction="none")
    return mean(each, classes != UNKNOWN)


def bin_loss(logits: Tensor, index: Tensor, circular: bool = False) -> Tensor:
    """Cross-entropy [...] of logits [..., bins] against a fractional bin [...]."""
    bins, low = logits.shape[-1], index.floor()
    both = torch.stack([low, low + 1], -1).long()
    logs = logits.log_softmax(-1).gather(-1, both % bins if circular else both.clamp(0, bins - 1))
    return -torch.lerp(logs[..., 0], logs[..., 1], index - low)


def wall_directions(depth: Tensor) -> Tensor:
    """Horizon depth [n, columns] to unit vectors [n, columns, 2] from each point to the next.

    They are the walls' normals but for a quarter turn, which no angle between two of them sees.
    """
    rays = torch.tensor(direction(column_bearings(depth.shape[1]))).to(depth, non_blocking=True)
    points = depth[..., None] * rays
    return F.normalize(points.roll(-1, 1) - points, dim=-1, eps=1e-3)
