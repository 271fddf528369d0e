"""Makes training on an NVIDIA GPU faster."""

from importlib.util import find_spec

import torch
from torch import nn

from floorplan.models.networks.encoder import EncoderBlock
from floorplan.models.networks.features import ColumnFeatures
from floorplan.models.networks.layers import Attention, FeedForward

MAX_VARIANTS = 32  # of one layer's code: each width, window and count of tokens is compiled apart


def compile_layers(model: nn.Module) -> None:
    """In place. Layers of one shape share their kernels, so a whole model would take far longer."""
    torch.backends.cudnn.benchmark = True
    if find_spec("triton") is None:  # torch for Windows comes without it
        return
    torch.compiler.config.recompile_limit = MAX_VARIANTS
    for layer in model.modules():
        learns = any(weight.requires_grad for weight in layer.parameters())
        if learns and isinstance(layer, EncoderBlock | ColumnFeatures | Attention | FeedForward):
            layer.compile(dynamic=False)
