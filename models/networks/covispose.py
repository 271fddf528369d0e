"""CoVisPose as published: one transformer over both panoramas' columns, and a direct pose."""

import math
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from floorplan.core.observations import POSITIVE_OVERLAP
from floorplan.models.networks.config import NetworkConfig
from floorplan.models.networks.layers import Attention, FeedForward, partners
from floorplan.models.networks.losses import Losses, binary_loss, mean
from floorplan.models.networks.outputs import LayoutOutput, PairEstimate
from floorplan.models.networks.resnet import COLUMNS, WIDTH
from floorplan.models.networks.targets import LayoutTargets, PairTargets

HEADS = 8
COVISIBILITY_WEIGHT = 0.25
POSE_CHANNELS, POSE_WIDTH = 8, 512
USUAL_DIP, MIN_DIP = 0.6, 0.04  # radians, of a floor line; the head predicts a step from the first
USUAL_LENGTH = 2.0  # camera heights between two cameras, likewise
ODDS_PER_DOUBLING = 2.0  # turns the co-visibility score into the solver's log-odds


@dataclass(frozen=True)
class CoVisPoseOutput:
    """By column, first for each a and then for each b. The pose is `a_from_b`."""

    covisibility: Tensor  # [2n, COLUMNS], logits
    match: Tensor  # [2n, COLUMNS], radians
    floor_line: Tensor  # [2n, COLUMNS], radians below the horizon
    rotation: Tensor  # [n, 2], a unit vector
    direction: Tensor  # [n, 2], a unit vector
    length: Tensor  # [n], camera heights

    def estimate(self) -> PairEstimate:
        covisibility = self.covisibility.sigmoid()
        score = (covisibility.mean(1) + partners(covisibility.mean(1))) / 2
        there, heading = torch.atan2(*self.direction.T), torch.atan2(*self.rotation.T)
        return PairEstimate(
            covisibility=covisibility,
            match=self.match,
            certainty=torch.ones_like(covisibility),
            bearing=torch.cat([there, there + math.pi - heading]),
            distance=self.length.repeat(2),
            overlap=ODDS_PER_DOUBLING * (score / POSITIVE_OVERLAP).log2(),
            depth=1 / self.floor_line.clamp(MIN_DIP, math.pi / 2 - MIN_DIP).tan(),
        )


class CoVisPose(nn.Module):
    columns = COLUMNS

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.image_embedding = nn.Parameter(torch.zeros(2, WIDTH))
        self.blocks = nn.Sequential()
        for _ in range(config.pair_blocks):
            self.blocks.append(Attention(WIDTH, HEADS)).append(FeedForward(WIDTH, 2 * WIDTH))
        self.norm, self.column_head = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3)
        self.pose_head = nn.Sequential(
            nn.Linear(WIDTH, POSE_CHANNELS),
            nn.Flatten(),
            nn.Linear(2 * COLUMNS * POSE_CHANNELS, POSE_WIDTH),
            nn.ReLU(),
            nn.Linear(POSE_WIDTH, 5),
        )

    def describe(self, columns: Tensor, layout: LayoutOutput | None) -> Tensor:
        """Each panorama's tokens [n, COLUMNS, WIDTH]: its columns, with sinusoidal positions."""
        steps = torch.arange(COLUMNS, device=columns.device)[:, None]
        angle = steps * 1e4 ** -torch.linspace(0, 1, WIDTH // 2, device=columns.device)
        return columns + torch.cat([angle.sin(), angle.cos()], -1)

    def forward(self, a: Tensor, b: Tensor) -> CoVisPoseOutput:
        """Takes the tokens [n, COLUMNS, WIDTH] of each pair's first and second panoramas."""
        x = torch.cat([a + self.image_embedding[0], b + self.image_embedding[1]], 1)
        x = self.norm(self.blocks(x)).float()
        with torch.autocast(x.device.type, enabled=False):
            covisibility, match, dip = torch.cat(self.column_head(x).chunk(2, 1)).unbind(-1)
            rotation, direction, length = self.pose_head(x).split(2, -1)
        return CoVisPoseOutput(
            covisibility=covisibility,
            match=match,
            floor_line=USUAL_DIP + dip,
            rotation=F.normalize(rotation, dim=-1),
            direction=F.normalize(direction, dim=-1),
            length=(USUAL_LENGTH + length[:, 0]).abs(),
        )

    @staticmethod
    def losses(output: CoVisPoseOutput, truth: PairTargets, layouts: LayoutTargets) -> Losses:
        n = len(output.length)
        positive = (truth.overlap[:n] >= POSITIVE_OVERLAP) * truth.weight[:n]
        there, back = truth.bearing.chunk(2)
        covisibility = binary_loss(output.covisibility, truth.covisible, truth.weight)
        turn = (output.match - truth.match + math.pi) % math.tau - math.pi
        dip = (1 / layouts.depth[truth.owner, :, 1]).atan()
        has_line = layouts.has_depth[truth.owner, 1] * truth.weight
        return {
            "covisibility": COVISIBILITY_WEIGHT * covisibility,
            "match": mean(turn.abs(), truth.covisible * truth.weight[:, None]),
            "floor line": mean((output.floor_line - dip).abs(), has_line),
            "rotation": mean((output.rotation - _unit(there - back + math.pi)) ** 2, positive),
            "direction": mean((output.direction - _unit(there)) ** 2, positive),
            "length": mean((output.length - truth.distance[:n]) ** 2, positive),
        }


def _unit(bearing: Tensor) -> Tensor:
    return torch.stack([bearing.sin(), bearing.cos()], -1)
