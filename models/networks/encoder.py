"""DINOv2-small, the image encoder that both networks share."""

from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from floorplan.models.networks.merging import Tokens
from floorplan.models.projection import GRID

WIDTH, HEADS, BLOCKS, PATCH = 384, 6, 12, 14
TAPS = (3, 7, 11)  # the blocks whose outputs are kept
PIXEL_MEAN, PIXEL_DEVIATION = 0.45, 0.226
# Tokens merged ahead of each of these blocks, out of 1,536. This takes 40% off a layout's time and
# moves the median column's depth by 0.3%.
MERGES = {1: 250, 2: 200, 4: 200, 8: 150}


class EncoderBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.scale1, self.scale2 = nn.Parameter(torch.ones(WIDTH)), nn.Parameter(torch.ones(WIDTH))

    def forward(self, x: Tensor, sizes: Tensor) -> Tensor:
        """[n, tokens, WIDTH] to the same. A token is attended to as `sizes` [n, tokens] patches."""
        q, k, v = self.qkv(self.norm1(x)).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(q, k, v, sizes.log().to(q.dtype)[:, None, None])
        x = x.addcmul(self.scale1, self.out(mixed.transpose(1, 2).flatten(2)))
        return x.addcmul(self.scale2, self.fc2(F.gelu(self.fc1(self.norm2(x)))))


class Encoder(nn.Module):
    crop_width = len(TAPS) * WIDTH

    def __init__(self) -> None:
        super().__init__()
        self.patch = nn.Conv2d(3, WIDTH, PATCH, PATCH)
        self.class_token = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.position = nn.Parameter(torch.zeros(GRID[0] * GRID[1], WIDTH))
        self.blocks = nn.ModuleList(EncoderBlock() for _ in range(BLOCKS))

    @staticmethod
    def blocks_after(parameter: str) -> int:
        """How many blocks follow the parameter of this name."""
        part, _, rest = parameter.partition(".")
        return BLOCKS - 1 - int(rest.split(".")[0]) if part == "blocks" else BLOCKS

    def forward(self, image: Tensor) -> Tensor:
        """Images [n, 3, 384, 1024] in 0..1 to patch features [n, 24, 64, len(TAPS) * WIDTH]."""
        image = F.interpolate(image, (GRID[0] * PATCH, GRID[1] * PATCH), mode="bilinear")
        return self._encode(image, MERGES)

    def encode_crops(self, crops: Tensor) -> Tensor:
        """Small pictures [n, 3, h, w] in 0..1 to features [n, crop_width, rows, columns]."""
        return self._encode(crops, {}).permute(0, 3, 1, 2)

    def _encode(self, image: Tensor, merges: dict[int, int]) -> Tensor:
        """A picture smaller than the grid takes the positions at its middle."""
        x = self.patch((image - PIXEL_MEAN) / PIXEL_DEVIATION)
        rows, columns = x.shape[2:]
        top, left = (GRID[0] - rows) // 2, (GRID[1] - columns) // 2
        position = self.position.unflatten(0, GRID)[top : top + rows, left : left + columns]
        x = x.flatten(2).transpose(-1, -2) + position.flatten(0, 1)
        tokens = Tokens.of(torch.cat([self.class_token.expand(len(x), -1, -1), x], 1))
        taps = []
        for number, block in enumerate(self.blocks):
            if number in merges:
                tokens = tokens.merged(merges[number])
            tokens = replace(tokens, values=block(tokens.values, tokens.sizes))
            if number in TAPS:
                taps.append(F.layer_norm(tokens.unmerged()[:, 1:], (WIDTH,)))
        return torch.cat(taps, -1).unflatten(1, (rows, columns))
