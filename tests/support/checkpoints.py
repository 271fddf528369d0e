"""Random tensors under the names and shapes of the published networks' files."""

import re
from itertools import pairwise

import torch

LGT_ENCODER = "feature_extractor.feature_extractor.encoder"
LGT_COMPRESSION = "feature_extractor.reduce_height_module.ghc_lst"


def _random(shapes):
    generator = torch.Generator().manual_seed(0)
    return {name: 0.02 * torch.randn(shape, generator=generator) for name, shape in shapes.items()}


def resnet_50_checkpoint():
    """timm/resnet50.a1_in1k."""
    layers, inputs = {("conv1", "bn1"): (64, 3, 7, 7)}, 64
    for stage, (blocks, width) in enumerate([(3, 64), (4, 128), (6, 256), (3, 512)], 1):
        layers[f"layer{stage}.0.downsample.0", f"layer{stage}.0.downsample.1"] = (
            4 * width,
            inputs,
            1,
            1,
        )
        for block in range(blocks):
            shapes = (width, inputs, 1, 1), (width, width, 3, 3), (4 * width, width, 1, 1)
            for k, shape in enumerate(shapes, 1):
                layers[f"layer{stage}.{block}.conv{k}", f"layer{stage}.{block}.bn{k}"] = shape
            inputs = 4 * width
    tensors = _random({f"{conv}.weight": shape for (conv, _), shape in layers.items()})
    for (_, norm), shape in layers.items():
        state = torch.nn.BatchNorm2d(shape[0]).state_dict()
        tensors |= {f"{norm}.{name}": tensor for name, tensor in state.items()}
    return tensors | _random({"fc.weight": (1000, 2048), "fc.bias": (1000,)})


def dinov2_small_checkpoint():
    """facebook/dinov2-small."""
    weights = {"embeddings.patch_embeddings.projection": (384, 3, 14, 14), "layernorm": (384,)}
    shapes = {
        "embeddings.cls_token": (1, 1, 384),
        "embeddings.mask_token": (1, 384),
        "embeddings.position_embeddings": (1, 1370, 384),
    }
    parts = {f"attention.attention.{name}": (384, 384) for name in ("query", "key", "value")}
    parts |= {"attention.output.dense": (384, 384), "mlp.fc1": (1536, 384), "mlp.fc2": (384, 1536)}
    parts |= {"norm1": (384,), "norm2": (384,)}
    for block in range(12):
        weights |= {f"encoder.layer.{block}.{part}": shape for part, shape in parts.items()}
        shapes |= {f"encoder.layer.{block}.layer_scale{k}.lambda1": (384,) for k in (1, 2)}
    for name, shape in weights.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    return _random(shapes)


def lgt_net_checkpoint(blocks):
    """As LGT-Net's authors release it. No layer is at its default, and none swamps the others."""
    shapes, norms = {}, {}
    for name, tensor in resnet_50_checkpoint().items():
        name = re.sub(r"^conv1|conv2", r"\g<0>.1", name)
        if name.endswith(".running_mean"):
            norms[f"{LGT_ENCODER}.{name.removesuffix('.running_mean')}"] = len(tensor)
        elif tensor.ndim == 4:
            shapes[f"{LGT_ENCODER}.{name}"] = tensor.shape
    for stage in range(4):
        widths = [(256 << stage) // share for share in (1, 2, 2, 4, 8)]
        for step, (before, after) in enumerate(pairwise(widths)):
            layer = f"{LGT_COMPRESSION}.{stage}.layer.{step}.layers"
            shapes |= {f"{layer}.0.1.weight": (after, before, 3, 3), f"{layer}.0.1.bias": (after,)}
            norms[f"{layer}.1"] = after
    layers = {"linear_depth_output": (1, 1024), "linear_ratio": (1, 1024)}
    layers["linear_ratio_output"] = (1, 256)
    for number in range(blocks):
        block = f"transformer.layers.{number}"
        attention = f"{block}.0.fn" if number % 2 else f"{block}.0.fn.attend"
        shapes[f"{attention}.to_qkv.weight"] = (3072, 1024)
        shapes[f"{attention}.relative_pos_embed.rpe_table"] = (129 if number % 2 else 31, 8)
        layers |= {f"{attention}.to_out.0": (1024, 1024)}
        layers |= {f"{block}.1.fn.net.0": (2048, 1024), f"{block}.1.fn.net.3": (1024, 2048)}
        layers |= {f"{block}.{k}.norm": (1024,) for k in (0, 1)}
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    for name, width in norms.items():
        kinds = "weight", "bias", "running_mean", "running_var"
        shapes |= {f"{name}.{kind}": (width,) for kind in kinds}
    tensors = _random(shapes)
    for name, tensor in tensors.items():
        if tensor.ndim == 4:
            tensor *= 50 / tensor[0].numel() ** 0.5
        elif tensor.ndim == 1 and name.endswith(("weight", "running_var")):
            tensor += 1
    tensors["linear_depth_output.bias"] += 20
    return tensors | {f"{name}.num_batches_tracked": torch.tensor(7) for name in norms}
