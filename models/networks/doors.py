"""The door classifier: a picture of a door in, whether it stands open out."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from floorplan.models.networks.config import NetworkConfig
from floorplan.models.networks.losses import Losses
from floorplan.models.networks.model import BACKBONES

CROP = (168, 112)  # pixels down and across: 12 by 8 patches
# The head is linear, on three by three regions. A deeper one fits generated doors better, and real
# ones worse.
REGIONS = 9
GAIN = 0.1  # with this many inputs, a step at the usual rate would otherwise overshoot
SMOOTHING = 0.05  # a door ajar is neither


class DoorClassifier(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config, self.encoder = config, BACKBONES[config.backbone].encoder()
        self.doors = nn.Linear(REGIONS * self.encoder.crop_width, 1)

    def forward(self, crops: Tensor) -> Tensor:
        """Crops [n, 3, *CROP] in 0..1 to the log-odds [n] that each door is open."""
        patches = self.encoder.encode_crops(crops).float()
        regions = F.avg_pool2d(patches, 4, stride=(4, 2), ceil_mode=True)
        return self.doors(GAIN * regions.flatten(1))[:, 0].float()

    @staticmethod
    def losses(odds: Tensor, is_open: Tensor) -> Losses:
        chance = torch.where(is_open, 1 - SMOOTHING, SMOOTHING)
        return {"doors": F.binary_cross_entropy_with_logits(odds, chance)}
