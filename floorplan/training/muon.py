"""Muon, on all matrices of one shape at once. torch's own launches twenty kernels a matrix."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from floorplan.models.devices import has_bfloat16


class BatchedMuon(torch.optim.Muon):
    """Has the options and the state of torch's, with Nesterov momentum and its original scaling."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
            for weight in group["params"]:
                if weight.grad is not None:
                    by_shape[weight.shape].append(weight)
            for (rows, columns), weights in by_shape.items():
                ahead = self._nesterov(weights, group["momentum"])
                updates = _orthogonalised(ahead, group["ns_coefficients"], group["ns_steps"])
                rate = group["lr"] * max(1, rows / columns) ** 0.5
                torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
                torch._foreach_add_(weights, list(updates.float().contiguous()), alpha=-rate)

    def _nesterov(self, weights: list[Tensor], momentum: float) -> Tensor:
        """Updates each momentum, and gives the gradients [n, rows, columns] that look ahead."""
        for weight in weights:
            if not self.state[weight]:
                self.state[weight]["momentum_buffer"] = torch.zeros_like(weight)
        buffers = [self.state[weight]["momentum_buffer"] for weight in weights]
        gradients = [weight.grad for weight in weights if weight.grad is not None]
        torch._foreach_lerp_(buffers, gradients, 1 - momentum)
        return torch.stack(gradients).lerp_(torch.stack(buffers), momentum)


def _orthogonalised(x: Tensor, coefficients: tuple[float, float, float], steps: int) -> Tensor:
    """By Newton-Schulz iteration on [n, rows, columns]."""
    if x.shape[1] > x.shape[2]:
        return _orthogonalised(x.mT, coefficients, steps).mT
    a, b, c = coefficients
    x = x.bfloat16() if has_bfloat16(x.device) else x
    x = x / x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(steps):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
