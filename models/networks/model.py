"""An encoder and the networks on it, as one module."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from floorplan.models.networks.config import DINOV2, RESNET, NetworkConfig
from floorplan.models.networks.covispose import CoVisPose
from floorplan.models.networks.encoder import Encoder
from floorplan.models.networks.features import ColumnFeatures
from floorplan.models.networks.layout import LayoutNetwork
from floorplan.models.networks.lgt_net import LgtNet
from floorplan.models.networks.lgt_net_released import ReleasedLgtNet
from floorplan.models.networks.outputs import LayoutOutput
from floorplan.models.networks.pairs import PairNetwork
from floorplan.models.networks.resnet import HeightCompression, ResNet
from floorplan.models.projection import PROJECTIONS


@dataclass(frozen=True)
class Backbone:
    """An encoder, with the parts that fit it."""

    encoder: type[Encoder | ResNet]
    features: type[ColumnFeatures | HeightCompression]
    layout: type[LayoutNetwork | LgtNet]
    pairs: type[PairNetwork | CoVisPose]


BACKBONES = {
    DINOV2: Backbone(Encoder, ColumnFeatures, LayoutNetwork, PairNetwork),
    RESNET: Backbone(ResNet, HeightCompression, LgtNet, CoVisPose),
}


class Networks(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        backbone = BACKBONES[config.backbone]
        self.config, self.projection = config, PROJECTIONS[config.backbone]
        self.encoder, self.features = backbone.encoder(), backbone.features()
        layout = ReleasedLgtNet if config.released else backbone.layout
        self.layout = layout(config) if config.layout_blocks else None
        self.pairs = backbone.pairs(config) if config.pair_blocks else None

    def forward(
        self, image: Tensor, encoded: Tensor | None = None
    ) -> tuple[LayoutOutput | None, Tensor | None]:
        """Images [n, 3, rows, columns] in 0..1 to their layouts and their tokens for `pairs`.

        `encoded` is the encoder's output for them, where that was stored.
        """
        features = self.features(image, self.encoder(image) if encoded is None else encoded)
        layout: Any = self.layout(features) if self.layout else None
        return layout, self.pairs.describe(features, layout) if self.pairs else None
