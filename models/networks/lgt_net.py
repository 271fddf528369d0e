"""LGT-Net as published: an SWG-Transformer, then horizon depth and room height."""

import torch
from torch import Tensor, nn

from floorplan.models.networks.config import NetworkConfig
from floorplan.models.networks.layers import BiasedAttention, FeedForward, swg_windows
from floorplan.models.networks.losses import Losses, mean, wall_directions
from floorplan.models.networks.outputs import LayoutOutput
from floorplan.models.networks.resnet import COLUMNS, WIDTH
from floorplan.models.networks.targets import LayoutTargets

HEADS = 8
DEPTH_WEIGHT, HEIGHT_WEIGHT, PLANAR_WEIGHT = 0.9, 0.1, 0.1  # the paper's lambda, mu and nu
USUAL_DEPTH, USUAL_HEADROOM = 1.5, 0.7  # camera heights; the heads predict a step from them
SHORTEST = 1e-3  # keeps a length's logarithm finite


class LgtNet(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.blocks = nn.Sequential()
        for window, shift in swg_windows(config.layout_blocks, config.window):
            self.blocks.append(BiasedAttention(WIDTH, HEADS, COLUMNS, window, shift))
            self.blocks.append(FeedForward(WIDTH, 2 * WIDTH))
        self.norm = nn.LayerNorm(WIDTH)
        self.depth_head, self.height_head = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)

    def forward(self, columns: Tensor) -> LayoutOutput:
        """Takes column features [n, COLUMNS, WIDTH]."""
        x = self.norm(self.blocks(columns)).float()
        with torch.autocast(x.device.type, enabled=False):
            depth = USUAL_DEPTH + self.depth_head(x)
            headroom = USUAL_HEADROOM + self.height_head(x.mean(1))[:, 0]
        return LayoutOutput(
            depth=(depth.abs() + SHORTEST).log(), headroom=(headroom.abs() + SHORTEST).log()
        )

    @staticmethod
    def losses(output: LayoutOutput, truth: LayoutTargets) -> Losses:
        """The paper's equations 2 to 5. The normal loss is raised by one, so that it ends at 0."""
        depth, true_depth = output.depth[..., 0].exp(), truth.depth[..., 0]
        walls, true_walls = wall_directions(depth), wall_directions(true_depth)
        height, known = (output.headroom.exp() - truth.headroom).abs(), truth.has_depth[:, 0]
        return {
            "depth": DEPTH_WEIGHT * mean((depth - true_depth).abs(), known),
            "height": HEIGHT_WEIGHT * mean(height, truth.has_headroom),
            "normal": PLANAR_WEIGHT * mean(1 - (walls * true_walls).sum(-1), known),
            "gradient": PLANAR_WEIGHT * mean((_bends(walls) - _bends(true_walls)).abs(), known),
        }


def _bends(walls: Tensor) -> Tensor:
    """The angle [n, columns] between each column's two neighbours; arccos is too steep at 0."""
    (ax, ay), (bx, by) = walls.roll(1, 1).unbind(-1), walls.roll(-1, 1).unbind(-1)
    return torch.atan2(ax * by - ay * bx, ax * bx + ay * by).abs()
