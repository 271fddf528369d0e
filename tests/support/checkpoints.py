"""Random tensors under the names and shapes of the published encoders' files."""

import torch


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
