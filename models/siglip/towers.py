"""SigLIP's two towers, after Zhai et al., "Sigmoid Loss for Language Image Pre-Training"."""

from pathlib import Path
from typing import Self

import torch.nn.functional as F
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from floorplan.core.errors import FloorplanError

WIDTH, HEAD_WIDTH, BLOCKS, PATCH, TRAINED_GRID = 768, 64, 12, 16, 14


class Tower(nn.Module):
    """Its layers are functions of the published tensors, under their published names."""

    epsilon, is_causal = 1e-6, False

    def __init__(self, file: Path, prefix: str, *others: str) -> None:
        """It has the tensors under `prefix`, which is dropped, and those under `others`."""
        super().__init__()
        try:
            with safe_open(file, "pt") as opened:
                for name in filter(lambda name: name.startswith((prefix, *others)), opened.keys()):
                    self.register_buffer(_flat(name.removeprefix(prefix)), opened.get_tensor(name))
        except (OSError, SafetensorError) as error:
            raise FloorplanError(f"Cannot read {file}: {error}") from error

    def tensor(self, name: str) -> Tensor:
        return self.get_buffer(_flat(name))

    def linear(self, x: Tensor, name: str) -> Tensor:
        weight = self.tensor(f"{name}.weight")
        if not weight.is_floating_point():
            weight = (weight.float() - 128) * self.tensor(f"{name}.scale")
        return F.linear(x, weight, self.tensor(f"{name}.bias"))

    def quantise(self) -> Self:
        """The blocks' matrices to 8 bits, which OpenVINO then computes with."""
        for name, weight in list(self.named_buffers()):
            if name.startswith("encoder") and weight.ndim == 2:
                scale = weight.abs().amax(1, keepdim=True) / 127 + 1e-12
                self.register_buffer(name, ((weight / scale).round() + 128).byte())
                self.register_buffer(name.removesuffix("weight") + "scale", scale)
        return self

    def norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return F.layer_norm(x, weight.shape, weight, bias, self.epsilon)

    def feed_forward(self, x: Tensor, name: str) -> Tensor:
        return self.linear(self.activation(self.linear(x, f"{name}.fc1")), f"{name}.fc2")

    def activation(self, x: Tensor) -> Tensor:
        return F.gelu(x, approximate="tanh")

    def attention(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        q, k, v = (each.unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2) for each in (q, k, v))
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=self.is_causal)
        return mixed.transpose(1, 2).flatten(2)

    def blocks(self, x: Tensor) -> Tensor:
        for block in (f"encoder.layers.{k}" for k in range(BLOCKS)):
            normed = self.norm(x, f"{block}.layer_norm1")
            q, k, v = (self.linear(normed, f"{block}.self_attn.{part}_proj") for part in "qkv")
            x = x + self.linear(self.attention(q, k, v), f"{block}.self_attn.out_proj")
            x = x + self.feed_forward(self.norm(x, f"{block}.layer_norm2"), f"{block}.mlp")
        return x


class VisionTower(Tower):
    def __init__(self, file: Path, side: int) -> None:
        """For square pictures of this `side`, a multiple of 16."""
        super().__init__(file, "vision_model.")
        trained = self.tensor("embeddings.position_embedding.weight").T
        square = trained.reshape(1, WIDTH, TRAINED_GRID, TRAINED_GRID)
        resized = F.interpolate(square, (side // PATCH,) * 2, mode="bicubic")
        self.register_buffer("position", resized.flatten(2).mT.contiguous())

    def forward(self, pixels: Tensor) -> dict[str, Tensor]:
        """RGB bytes [n, side, side, 3] to unit vectors [n, WIDTH]."""
        image = pixels.permute(0, 3, 1, 2).float() / 127.5 - 1
        weight, bias = (self.tensor(f"embeddings.patch_embedding.{k}") for k in ("weight", "bias"))
        x = F.conv2d(image, weight, bias, PATCH).flatten(2).transpose(1, 2) + self.tensor(
            "position"
        )
        x = self.norm(self.blocks(x), "post_layernorm")

        weights, biases = (self.tensor(f"head.attention.in_proj_{k}") for k in ("weight", "bias"))
        inputs = self.tensor("head.probe").expand(len(x), -1, -1), x, x
        q, k, v = map(F.linear, inputs, weights.chunk(3), biases.chunk(3), strict=True)
        x = self.linear(self.attention(q, k, v), "head.attention.out_proj")
        x = x + self.feed_forward(self.norm(x, "head.layernorm"), "head.mlp")
        return {"embedding": F.normalize(x[:, 0].float(), dim=-1)}


class TextTower(Tower):
    def __init__(self, file: Path) -> None:
        super().__init__(file, "text_model.")

    def forward(self, tokens: Tensor) -> Tensor:
        """[n, 64] to unit vectors [n, WIDTH]."""
        x = self.tensor("embeddings.token_embedding.weight")[tokens]
        x = self.blocks(x + self.tensor("embeddings.position_embedding.weight"))
        return F.normalize(self.linear(self.norm(x[:, -1], "final_layer_norm"), "head"), dim=-1)


def _flat(name: str) -> str:
    return name.replace(".", "_")
