"""The networks as two functions on plain tensors, which can be run as they are or exported."""

import torch
from torch import Tensor, nn

from floorplan.models.devices import as_images
from floorplan.models.networks.model import Networks
from floorplan.models.networks.outputs import FullLayoutOutput


class PanoramaGraph(nn.Module):
    def __init__(self, networks: Networks) -> None:
        super().__init__()
        self.networks = networks

    def forward(self, pixels: Tensor) -> dict[str, Tensor]:
        """Bytes [n, rows, columns, 3] to whichever of the outputs [n, ...] these weights give."""
        layout, tokens = self.networks(as_images(pixels))
        found = {"tokens": tokens}
        if layout:
            found |= {
                "depth": layout.depth.float().exp(),
                "headroom": layout.headroom.float().exp(),
            }
        if isinstance(layout, FullLayoutOutput):
            found |= {
                "spread": layout.spread,
                "roles": layout.roles.softmax(-1),
                "kinds": layout.kinds.softmax(-1),
                "descriptor": layout.descriptor,
                "uses": layout.uses,
                "camera_height": layout.camera_height.exp(),
                "scene_classes": layout.scene_classes.softmax(-1),
                "stairs": layout.stairs.sigmoid(),
            }
        return _present(found)


class PairGraph(nn.Module):
    def __init__(self, networks: Networks) -> None:
        super().__init__()
        self.pairs = networks.get_submodule("pairs")

    def forward(self, tokens: Tensor) -> dict[str, Tensor]:
        """n first panoramas and then n second ones [2n, ...], to a `PairEstimate`'s fields."""
        return _present(vars(self.pairs(*torch.chunk(tokens, 2)).estimate()))


def _present(tensors: dict[str, Tensor | None]) -> dict[str, Tensor]:
    return {name: tensor.float() for name, tensor in tensors.items() if tensor is not None}
