"""The pair network, after CoVisPose: what two panoramas share, column by column.

A match is a softmax over the other panorama's columns, and the direct pose is each camera's
bearing in the other's image with a distance. So neither depends on a camera's heading.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from floorplan.models.networks import features
from floorplan.models.networks.config import NetworkConfig
from floorplan.models.networks.layers import (
    CrossAttention,
    NeighbourFeedForward,
    RingAttention,
    partners,
    peak,
)
from floorplan.models.networks.losses import Losses, bin_loss, binary_loss, mean
from floorplan.models.networks.outputs import FullLayoutOutput, PairEstimate
from floorplan.models.networks.targets import LayoutTargets, PairTargets

COLUMNS, WIDTH = 128, 192
MIN_COVISIBLE_SHARE = 1 / 64  # a pair overlaps from two columns on: the slimmest views join rooms


@dataclass(frozen=True)
class PairOutput:
    """For n pairs: first what each a says of its b, then what each b says of its a."""

    covisibility: Tensor  # [2n, COLUMNS], logits
    match: Tensor  # [2n, COLUMNS, COLUMNS], logits over the other panorama's columns
    bearing: Tensor  # [2n, COLUMNS], logits: the column in which the other camera stands
    distance: Tensor  # [2n], log of camera heights
    overlap: Tensor  # [2n], log-odds, the same both ways

    def estimate(self) -> PairEstimate:
        match, certainty = peak(self.match, circular=True)
        return PairEstimate(
            covisibility=self.covisibility.sigmoid(),
            match=_bearing(match),
            certainty=certainty,
            bearing=_bearing(peak(self.bearing, circular=True)[0]),
            distance=self.distance.exp(),
            overlap=self.overlap,
        )


class PairNetwork(nn.Module):
    columns = COLUMNS

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.appearance = nn.Linear(features.WIDTH, 64)
        self.project = nn.Linear(24 * 32 + 2 * features.WIDTH + 4, WIDTH)
        layers: list[nn.Module] = []
        for _ in range(config.pair_blocks):
            layers += [
                CrossAttention(WIDTH),
                RingAttention(WIDTH, COLUMNS),
                NeighbourFeedForward(WIDTH),
            ]
        self.layers = nn.Sequential(*layers, nn.LayerNorm(WIDTH))
        self.match_head, self.column_head = nn.Linear(WIDTH, 128), nn.Linear(WIDTH, 4)

    def describe(self, seen: features.Features, layout: FullLayoutOutput) -> Tensor:
        """Each panorama's tokens [n, COLUMNS, WIDTH]: its looks and its floor lines, made once."""
        n = len(seen.patches)
        parts = [
            features.by_column(self.appearance(seen.patches), COLUMNS),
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
            match=(keys @ partners(keys).transpose(-1, -2)).float() / 4,
            bearing=bearing,
            distance=(bearing.detach().softmax(1) * distance).sum(1),
            overlap=overlap.mean(1) + partners(overlap.mean(1)),
        )

    @staticmethod
    def losses(output: PairOutput, truth: PairTargets, layouts: LayoutTargets) -> Losses:
        overlaps = (truth.overlap >= MIN_COVISIBLE_SHARE).float()
        joined = overlaps * truth.weight
        # A column of a small overlap weighs more.
        columns = truth.covisible / (truth.covisible.sum(1, keepdim=True) + 8).sqrt()
        match = bin_loss(output.match, _column(truth.match), True)
        return {
            "covisibility": 2 * binary_loss(output.covisibility, truth.covisible, truth.weight),
            "overlap": 0.5 * binary_loss(output.overlap, overlaps, truth.weight),
            "match": 0.6 * mean(match, columns * (truth.weight > 0)[:, None]),
            "bearing": 0.25 * mean(bin_loss(output.bearing, _column(truth.bearing), True), joined),
            "distance": mean((output.distance - (truth.distance + 0.02).log()).abs(), joined),
        }


def _bearing(column: Tensor) -> Tensor:
    return math.tau * ((column + 0.5) / COLUMNS - 0.5)


def _column(bearing: Tensor) -> Tensor:
    return (bearing / math.tau + 0.5) * COLUMNS - 0.5
