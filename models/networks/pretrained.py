"""Where training starts afresh: a published encoder, under new heads."""

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor, nn

from floorplan.core.errors import FloorplanError
from floorplan.models.networks import encoder
from floorplan.models.networks.config import DINOV2, RESNET
from floorplan.models.networks.covispose import CoVisPose
from floorplan.models.networks.layers import Attention, FeedForward, NeighbourFeedForward
from floorplan.models.networks.lgt_net import LgtNet

REPOSITORIES = {DINOV2: "facebook/dinov2-small", RESNET: "timm/resnet50.a1_in1k"}  # Apache-2.0
DINOV2_PARTS = {
    "norm1": "norm1",
    "out": "attention.output.dense",
    "norm2": "norm2",
    "fc1": "mlp.fc1",
    "fc2": "mlp.fc2",
}


@torch.no_grad()
def initialised[Module: nn.Module](module: Module) -> Module:
    """A new module, with each residual step made small, so that deep stacks learn at once."""
    for layer in module.modules():
        if isinstance(layer, Attention | FeedForward):
            layer.out.weight *= 0.1
        if isinstance(layer, NeighbourFeedForward):
            layer.beside.normal_(std=0.3)
        # With no warm-up, Adam's first steps would throw these wide heads' outputs far off.
        if isinstance(layer, LgtNet):
            layer.depth_head.weight.zero_()
            layer.height_head.weight.zero_()
        if isinstance(layer, CoVisPose):
            layer.column_head.weight.zero_()
            layer.pose_head.get_parameter("4.weight")[-1].zero_()  # the length's
    return module


def published_encoder(backbone: str) -> dict[str, Tensor]:
    """Its state, from the Hugging Face hub or the hub's local cache."""
    weights = download(REPOSITORIES[backbone])
    return _dinov2(weights) if backbone == DINOV2 else _resnet(weights)


def download(repository: str) -> dict[str, Tensor]:
    from huggingface_hub import hf_hub_download

    try:
        return load_file(hf_hub_download(repository, "model.safetensors"))
    except OSError as error:
        raise FloorplanError(f"Cannot download {repository} from Hugging Face: {error}") from error


def _resnet(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    def renamed(name: str) -> str:
        part, rest = name.split(".", 1)
        return f"stages.{int(part[-1]) - 1}.{rest}" if part.startswith("layer") else name

    return {renamed(name): value for name, value in weights.items() if not name.startswith("fc.")}


def _dinov2(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    position = weights["embeddings.position_embeddings"][0]
    side = round((len(position) - 1) ** 0.5)
    square = position[1:].T.reshape(1, encoder.WIDTH, side, side)
    state = {
        "class_token": weights["embeddings.cls_token"] + position[0],
        "position": F.interpolate(square, encoder.GRID, mode="bicubic")[0].flatten(1).T,
    }
    for kind in "weight", "bias":
        state[f"patch.{kind}"] = weights[f"embeddings.patch_embeddings.projection.{kind}"]
    for number in range(encoder.BLOCKS):
        ours, theirs = f"blocks.{number}", f"encoder.layer.{number}"
        for step in 1, 2:
            state[f"{ours}.scale{step}"] = weights[f"{theirs}.layer_scale{step}.lambda1"]
        for kind in "weight", "bias":
            names = (f"{theirs}.attention.attention.{x}.{kind}" for x in ("query", "key", "value"))
            state[f"{ours}.qkv.{kind}"] = torch.cat([weights[name] for name in names])
            for part, name in DINOV2_PARTS.items():
                state[f"{ours}.{part}.{kind}"] = weights[f"{theirs}.{name}.{kind}"]
    return state
