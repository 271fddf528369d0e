"""LGT-Net as its authors' checkpoints need it. Their code differs from their paper."""

import torch
from torch import Tensor, nn

from floorplan.models.networks.config import NetworkConfig
from floorplan.models.networks.layers import BiasedAttention, FeedForward
from floorplan.models.networks.lgt_net import HEADS, SHORTEST, LgtNet
from floorplan.models.networks.outputs import LayoutOutput
from floorplan.models.networks.resnet import COLUMNS, WIDTH


class LateBiasAttention(BiasedAttention):
    """The position bias is added after the softmax, so a row of weights need not sum to one."""

    def __init__(self, width: int, heads: int, columns: int, window: int, shift: int) -> None:
        super().__init__(width, heads, columns, window, shift)
        self.qkv = nn.Linear(width, 3 * width, bias=False)

    def weighted(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None) -> Tensor:
        assert bias is not None
        return super().weighted(q, k, v, None) + bias @ v


class ReleasedLgtNet(nn.Module):
    """It has no last norm, and its height is a learned sum over the columns."""

    losses = staticmethod(LgtNet.losses)

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.blocks = nn.Sequential()
        for number in range(config.layout_blocks):
            # Window and global blocks alternate. Windows are shifted, but for every third block's.
            window = 0 if number % 2 else config.window
            shift = window // 2 if number % 3 else 0
            self.blocks.append(LateBiasAttention(WIDTH, HEADS, COLUMNS, window, shift))
            self.blocks.append(FeedForward(WIDTH, 2 * WIDTH))
        self.depth_head, self.height_head = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)
        self.height_sum = nn.Linear(COLUMNS, 1)

    def forward(self, columns: Tensor) -> LayoutOutput:
        """Takes column features [n, COLUMNS, WIDTH]."""
        x = self.blocks(columns).float()
        with torch.autocast(x.device.type, enabled=False):
            depth, headroom = self.depth_head(x), self.height_sum(self.height_head(x)[..., 0])[:, 0]
        return LayoutOutput(
            depth=depth.abs().clamp(min=SHORTEST).log(),
            headroom=headroom.abs().clamp(min=SHORTEST).log(),
        )
