"""Column features: DINOv2's patches, squeezed to one vector for each column."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from floorplan.models.networks import encoder

COLUMNS, WIDTH = 256, 256
FINE_ROWS, FINE_WIDTH = 96, 32
CELLS = 4  # fine cells along a patch's side
ENCODED_WIDTH = len(encoder.TAPS) * encoder.WIDTH


@dataclass(frozen=True)
class Features:
    columns: Tensor  # [n, COLUMNS, WIDTH]
    fine: Tensor  # [n, COLUMNS, FINE_ROWS, FINE_WIDTH], in which lines are found
    patches: Tensor  # [n, 24, 64, WIDTH], by which walls are recognised
    encoded: Tensor  # [n, 24, 64, ENCODED_WIDTH], the encoder's own output


def by_column(patches: Tensor, columns: int) -> Tensor:
    """[n, rows, across, c] to [n, columns, ...]: a patch's channels go to the columns in it."""
    return patches.flatten(2).unflatten(2, (columns, -1)).transpose(1, 2).flatten(2)


class ColumnFeatures(nn.Module):
    """Height compression for DINOv2, with a thin convolutional path for edges within a patch."""

    def __init__(self) -> None:
        super().__init__()
        self.reduce = nn.Linear(ENCODED_WIDTH, WIDTH)
        self.upsample = nn.Linear(WIDTH, CELLS * CELLS * FINE_WIDTH)
        self.stem = nn.Sequential(
            nn.Conv2d(3, 16, 4, 2, 1), nn.GELU(), nn.Conv2d(16, FINE_WIDTH, 4, 2, 1)
        )
        self.fuse = nn.Sequential(nn.GELU(), nn.Conv2d(FINE_WIDTH, FINE_WIDTH, 3, 1, 1), nn.GELU())
        self.squeeze_patches = nn.Linear(WIDTH, CELLS * 32)
        self.compress_patches = nn.Linear(encoder.GRID[0] * 32, WIDTH)
        self.squeeze_fine = nn.Conv2d(FINE_WIDTH, 4, 1)
        self.compress_fine = nn.Linear(FINE_ROWS * 4, WIDTH)

    def forward(self, image: Tensor, encoded: Tensor) -> Features:
        """Takes images [n, 3, 384, 1024] in 0..1 and the encoder's output for them."""
        patches = F.gelu(self.reduce(encoded))
        coarse = self.upsample(patches).unflatten(-1, (CELLS, CELLS, FINE_WIDTH)).transpose(2, 3)
        coarse = coarse.reshape(-1, FINE_ROWS, COLUMNS, FINE_WIDTH).permute(0, 3, 1, 2)
        edges = self.stem(((image - 0.5) * 6).contiguous(memory_format=torch.channels_last))
        fine = self.fuse(coarse + edges)
        columns = self.compress_patches(by_column(self.squeeze_patches(patches), COLUMNS))
        columns += self.compress_fine(self.squeeze_fine(fine).permute(0, 3, 1, 2).flatten(2))
        return Features(columns, fine.permute(0, 3, 2, 1), patches, encoded)
