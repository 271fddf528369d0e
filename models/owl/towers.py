"""OWL-ViT's two towers, after Minderer et al., "Simple Open-Vocabulary Object Detection"."""

from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from floorplan.models.siglip.towers import Tower

PATCH, TRAINED_GRID = 32, 24
MEAN, SIGMA = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)  # CLIP's


class _Tower(Tower):
    epsilon = 1e-5

    def activation(self, x: Tensor) -> Tensor:
        return x * torch.sigmoid(1.702 * x)


class VisionTower(_Tower):
    def __init__(self, file: Path, rows: int, columns: int) -> None:
        """For pictures of this size: multiples of 32, up to 768.

        A smaller picture stands for the top left of a whole one, which was padded so in training.
        """
        super().__init__(file, "owlvit.vision_model.", "layer_norm.", "class_head.", "box_head.")
        rows, columns = rows // PATCH, columns // PATCH
        trained = self.tensor("embeddings.position_embedding.weight")
        grid = trained[1:].unflatten(0, (TRAINED_GRID, TRAINED_GRID))[:rows, :columns]
        self.register_buffer("position", grid.flatten(0, 1).contiguous())
        self.register_buffer("first", (trained[0] + self.tensor("embeddings.class_embedding")))
        y, x = torch.meshgrid(torch.arange(rows) + 1, torch.arange(columns) + 1, indexing="ij")
        own = torch.stack([x, y, 0 * x + 1, 0 * x + 1], -1).flatten(0, 1) / TRAINED_GRID
        self.register_buffer("prior", torch.log(own + 1e-4) - torch.log1p(1e-4 - own))
        self.register_buffer("mean", 255 * torch.tensor(MEAN))
        self.register_buffer("sigma", 255 * torch.tensor(SIGMA))

    def forward(self, pixels: Tensor) -> dict[str, Tensor]:
        """RGB bytes [1, rows, columns, 3] to one object for each patch.

        `boxes` [1, patches, 4] are the middle's x and y, the width and the height, in pixels. A
        prompt's logit is its vector times `weights` [1, patches, 512], plus `biases`.
        """
        image = ((pixels.float() - self.tensor("mean")) / self.tensor("sigma")).permute(0, 3, 1, 2)
        x = F.conv2d(image, self.tensor("embeddings.patch_embedding.weight"), None, PATCH)
        x = x.flatten(2).transpose(1, 2) + self.tensor("position")
        x = torch.cat([self.tensor("first")[None, None], x], 1)
        x = self.norm(self.blocks(self.norm(x, "pre_layernorm")), "post_layernorm")
        x = self.norm(x[:, 1:] * x[:, :1], "layer_norm")

        hidden = F.gelu(self.linear(F.gelu(self.linear(x, "box_head.dense0")), "box_head.dense1"))
        boxes = torch.sigmoid(self.linear(hidden, "box_head.dense2").float() + self.tensor("prior"))
        scale = F.elu(self.linear(x, "class_head.logit_scale").float()) + 1
        return {
            "boxes": boxes * (PATCH * TRAINED_GRID),
            "weights": F.normalize(self.linear(x, "class_head.dense0").float(), dim=-1) * scale,
            "biases": self.linear(x, "class_head.logit_shift").float() * scale,
        }


class TextTower(_Tower):
    is_causal = True

    def __init__(self, file: Path) -> None:
        super().__init__(file, "owlvit.text_model.", "owlvit.text_projection.")

    def forward(self, tokens: Tensor) -> Tensor:
        """[n, length], without padding, to unit vectors [n, 512]."""
        x = self.tensor("embeddings.token_embedding.weight")[tokens]
        x = self.blocks(x + self.tensor("embeddings.position_embedding.weight")[: tokens.shape[1]])
        last = self.norm(x[:, -1], "final_layer_norm")
        return F.normalize(F.linear(last, self.tensor("owlvit.text_projection.weight")), dim=-1)
