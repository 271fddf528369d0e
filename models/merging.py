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
    def of(cls, values: Tensor) -> "Tokens":
        n, count, _ = values.shape
        owner = torch.arange(count, device=values.device).expand(n, -1)
        return cls(values, values.new_ones(n, count), owner, torch.zeros_like(values))

    def unmerged(self) -> Tensor:
        """[n, patches, width]."""
        return self.values[_rows(self.values), self.owner] + self.detail

    def merged(self, count: int) -> "Tokens":
        """`count` fewer tokens: the odd ones that lose least each join their nearest even one."""
        values, sizes, rows = self.values, self.sizes, _rows(self.values)
        n, before, width = values.shape
        with torch.no_grad(), torch.autocast(values.device.type, enabled=False):
            looks = F.normalize(F.layer_norm(values.float(), (width,)), dim=-1)
            likeness, nearest = (looks[:, 1::2] @ looks[:, 2::2].mT).max(-1)
            nearest = 2 + 2 * nearest
            loss = (1 - likeness) / (1 / sizes[:, 1::2] + 1 / sizes[rows, nearest])
            chosen = loss.argsort(stable=True)[:, :count]
            stays = torch.ones_like(sizes, dtype=torch.long).scatter(1, 1 + 2 * chosen, 0)
            target = stays.cumsum(1) - 1
            target[rows, 1 + 2 * chosen] = target[rows, nearest[rows, chosen]]

        # Unlike scatter_add, index_put sums in a fixed order on a GPU.
        new_sizes = sizes.new_zeros(n, before - count).index_put((rows, target), sizes, True)
        sums = values.new_zeros(n, before - count, width)
        means = sums.index_put((rows, target), values * sizes[..., None], True)
        means = means / new_sizes[..., None]
        lost = values - means[rows, target]
        return Tokens(
            means, new_sizes, target[rows, self.owner], self.detail + lost[rows, self.owner]
        )


def _rows(values: Tensor) -> Tensor:
    return torch.arange(len(values), device=values.device)[:, None]
