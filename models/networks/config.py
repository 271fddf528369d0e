"""The sizes that weights were made for. Every weights file carries them."""

from dataclasses import dataclass

DINOV2, RESNET = "dinov2-small", "resnet-50"


@dataclass(frozen=True)
class NetworkConfig:
    """DINOv2 carries our networks, and ResNet-50 the papers'. With no blocks, one is left out."""

    backbone: str = DINOV2
    layout_blocks: int = 4  # in each SWG-Transformer: ours has two, LGT-Net one
    window: int = 16  # columns in a window block
    pair_blocks: int = 5
    released: bool = False  # LGT-Net as in its authors' code, and not as in their paper
