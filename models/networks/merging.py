"""Token merging: patches that look alike, such as a bare wall's, share one token.

After Bolya et al., "Token Merging: Your ViT But Faster". Lines need every patch back, so each
keeps the difference between itself and the token that it joined.
"""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor


@dataclass(frozen=True)
class Tokens:
    """A sequence that stands for more patches than it has tokens. Token 0 is never merged."""

    values: Tensor  # [n, tokens, width]
    sizes: Tensor  # [n, tokens], the patches in each token
    owner: Tensor  # [n, patches], each patch's token
    detail: Tensor  # [n, patches, width], what each patch lost by merging

    @classmethod
    def of(cls, values: Tensor) -> Tokens:
        n, count, _ = values.shape
        owner = torch.arange(count, device=values.device).expand(n, -1)
        return cls(values, values.new_ones(n, count), owner, torch.zeros_like(values))

    def unmerged(self) -> Tensor:
        """[n, patches, width]."""
        return _take(self.values, self.owner) + self.detail

    def merged(self, count: int) -> Tokens:
        """`count` fewer tokens: the odd ones that lose least each join their nearest even one."""
        values, sizes = self.values, self.sizes
        _, before, width = values.shape
        with torch.no_grad(), torch.autocast(values.device.type, enabled=False):
            looks = F.normalize(F.layer_norm(values.float(), (width,)), dim=-1)
            likeness, nearest = (looks[:, 1::2] @ looks[:, 2::2].transpose(1, 2)).max(-1)
            nearest = 2 + 2 * nearest
            loss = (1 - likeness) / (1 / sizes[:, 1::2] + 1 / sizes.gather(1, nearest))
            chosen = loss.argsort(stable=True)[:, :count]
            stays = torch.ones_like(sizes, dtype=torch.long).scatter(1, 1 + 2 * chosen, 0)
            target = stays.cumsum(1) - 1
            target = target.scatter(1, 1 + 2 * chosen, target.gather(1, nearest.gather(1, chosen)))

        new_sizes = _sums(sizes[..., None], target, before - count)
        means = _sums(values * sizes[..., None], target, before - count) / new_sizes
        detail = self.detail + _take(values - _take(means, target), self.owner)
        return Tokens(means, new_sizes[..., 0], target.gather(1, self.owner), detail)


def _take(values: Tensor, index: Tensor) -> Tensor:
    """[n, tokens, width] and [n, k] to [n, k, width]."""
    rows = values.flatten(0, 1).index_select(0, _flat(index, values.shape[1]))
    return rows.unflatten(0, (index.shape[0], -1))


def _sums(values: Tensor, target: Tensor, count: int) -> Tensor:
    """[n, tokens, width] to [n, count, width], each token added to its `target` [n, tokens]."""
    n, _, width = values.shape
    zeros, index = values.new_zeros(n * count, width), _flat(target, count)
    if values.is_cpu or torch.is_grad_enabled():
        return zeros.index_add(0, index, values.flatten(0, 1)).unflatten(0, (n, count))
    # Slower, but sums in a fixed order on a GPU, so that plans repeat. It cannot be exported.
    return zeros.index_put((index,), values.flatten(0, 1), True).unflatten(0, (n, count))


def _flat(index: Tensor, length: int) -> Tensor:
    return (index + length * torch.arange(index.shape[0], device=index.device)[:, None]).flatten()
