"""The pair network, after CoVisPose: what two panoramas share, column by column.

A match is a softmax over the other panorama's columns, and the direct pose is each camera's
bearing in the other's image with a distance. So neither depends on a camera's heading.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from floorplan.models import features
from floorplan.models.config import NetworkConfig
from floorplan.models.layers import CrossAttention, FeedForward, RingAttention, partners
from floorplan.models.layout import LayoutOutput

COLUMNS, WIDTH = 128, 192


@dataclass(frozen=True)
class PairOutput:
    """For n pairs: first what each a says of its b, then what each b says of its a."""

    covisibility: Tensor  # [2n, COLUMNS], logits
    match: Tensor  # [2n, COLUMNS, COLUMNS], logits over the other panorama's columns
    bearing: Tensor  # [2n, COLUMNS], logits: the column in which the other camera stands
    distance: Tensor  # [2n], log of camera heights
    overlap: Tensor  # [2n], log-odds, the same both ways


class PairNetwork(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.appearance = nn.Linear(features.WIDTH, 64)
        self.project = nn.Linear(24 * 32 + 2 * features.WIDTH + 4, WIDTH)
        layers: list[nn.Module] = []
        for _ in range(config.pair_blocks):
            layers += [CrossAttention(WIDTH), RingAttention(WIDTH, COLUMNS), FeedForward(WIDTH)]
        self.layers = nn.Sequential(*layers, nn.LayerNorm(WIDTH))
        self.match_head, self.column_head = nn.Linear(WIDTH, 128), nn.Linear(WIDTH, 4)

    def describe(self, patches: Tensor, layout: LayoutOutput) -> Tensor:
        """Each panorama's tokens [n, COLUMNS, WIDTH]: its looks and its floor lines, made once."""
        n = len(patches)
        parts = [
            features.by_column(self.appearance(patches), COLUMNS),
            layout.columns.reshape(n, COLUMNS, -1),
            3 * layout.depth.detach().reshape(n, COLUMNS, -1),
        ]
        return self.project(torch.cat(parts, -1)).float()

    def forward(self, a: Tensor, b: Tensor) -> PairOutput:
        """Takes the tokens [n, COLUMNS, WIDTH] of each pair's first and second panoramas."""
        x = self.layers(torch.cat([a, b]))
        keys = self.match_head(x)
        covisibility, bearing, distance, overlap = self.column_head(x).float().unbind(-1)
        return PairOutput(
            covisibility=covisibility,
            match=(keys @ partners(keys).mT).float() / 4,
            bearing=bearing,
            distance=(bearing.detach().softmax(1) * distance).sum(1),
            overlap=overlap.mean(1) + partners(overlap.mean(1)),
        )
