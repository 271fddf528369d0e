"""The encoder and both networks, as one module."""

from collections.abc import Callable

from torch import Tensor, nn

from floorplan.models.config import NetworkConfig
from floorplan.models.encoder import Encoder
from floorplan.models.features import ColumnFeatures
from floorplan.models.layout import LayoutNetwork, LayoutOutput
from floorplan.models.pairs import PairNetwork

# A backbone is an encoder, and the module that turns its output into `Features`.
BACKBONES: dict[str, tuple[Callable[[], nn.Module], Callable[[], nn.Module]]] = {
    "dinov2-small": (Encoder, ColumnFeatures),
}


class Networks(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder, self.features = (part() for part in BACKBONES[config.backbone])
        self.layout = LayoutNetwork(config)
        self.pairs = PairNetwork(config)

    def forward(self, image: Tensor) -> tuple[LayoutOutput, Tensor]:
        """Images [n, 3, 384, 1024] in 0..1 to their layouts and their tokens for `pairs`."""
        features = self.features(image, self.encoder(image))
        layout = self.layout(features)
        return layout, self.pairs.describe(features.patches, layout)
