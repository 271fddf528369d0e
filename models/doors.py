"""The door classifier: a picture of a door in, whether it stands open out."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from floorplan.models.config import NetworkConfig
from floorplan.models.losses import Losses
from floorplan.models.networks import BACKBONES

CROP = (168, 112)  # pixels down and across: 12 by 8 patches
WIDTH = 64
SMOOTHING = 0.05  # a door ajar is neither


class DoorClassifier(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config, self.encoder = config, BACKBONES[config.backbone].encoder()
        self.doors = nn.Sequential(
            nn.Conv2d(self.encoder.crop_width, WIDTH, 1),
            nn.GELU(),
            nn.AdaptiveAvgPool2d(1),  # keeping places apart fits generated doors, and not real ones
            nn.Flatten(),
            nn.Linear(WIDTH, WIDTH),
            nn.GELU(),
            nn.Linear(WIDTH, 1),
        )

    def forward(self, crops: Tensor) -> Tensor:
        """Crops [n, 3, *CROP] in 0..1 to the log-odds [n] that each door is open."""
        return self.doors(self.encoder.encode_crops(crops))[:, 0].float()

    @staticmethod
    def losses(odds: Tensor, is_open: Tensor) -> Losses:
        chance = torch.where(is_open, 1 - SMOOTHING, SMOOTHING)
        return {"doors": F.binary_cross_entropy_with_logits(odds, chance)}
