"""The sizes that weights were made for. Every weights file carries them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NetworkConfig:
    backbone: str = "dinov2-small"  # a key of `networks.BACKBONES`
    layout_blocks: int = 4  # in each of the layout network's two SWG-Transformers
    window: int = 16  # columns in a window block
    pair_blocks: int = 5
