"""The papers' backbone: ResNet-50, and HorizonNet's height compression of its four stages."""

from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

STAGE_BLOCKS, STAGE_WIDTHS = (3, 4, 6, 3), (256, 512, 1024, 2048)
PIXEL_MEAN, PIXEL_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's
COLUMNS, WIDTH = 256, 1024


class RingConvolution(nn.Conv2d):
    """Its padding wraps from the right edge to the left, as a panorama does."""

    def __init__(self, before: int, after: int, size: int, stride: int | tuple[int, int]) -> None:
        super().__init__(before, after, size, stride, padding=(size // 2, 0), bias=False)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(_wrapped(input, self.kernel_size[1] // 2))


def _wrapped(x: Tensor, columns: int) -> Tensor:
    return torch.cat([x[..., -columns:], x, x[..., :columns]], -1)


class Bottleneck(nn.Module):
    """Its parts are named as in the published ImageNet weights."""

    def __init__(self, before: int, after: int, stride: int) -> None:
        super().__init__()
        inner = after // 4
        self.conv1, self.bn1 = nn.Conv2d(before, inner, 1, bias=False), nn.BatchNorm2d(inner)
        self.conv2, self.bn2 = RingConvolution(inner, inner, 3, stride), nn.BatchNorm2d(inner)
        self.conv3, self.bn3 = nn.Conv2d(inner, after, 1, bias=False), nn.BatchNorm2d(after)
        self.downsample = nn.Sequential()
        if before != after:
            self.downsample.append(nn.Conv2d(before, after, 1, stride, bias=False))
            self.downsample.append(nn.BatchNorm2d(after))

    def forward(self, x: Tensor) -> Tensor:
        y = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_())).relu_()
        return (self.bn3(self.conv3(y)) + self.downsample(x)).relu_()


class ResNet(nn.Module):
    crop_width = STAGE_WIDTHS[2]

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = RingConvolution(3, 64, 7, 2), nn.BatchNorm2d(64)
        self.stages = nn.ModuleList()
        for (before, width), blocks in zip(
            pairwise((64, *STAGE_WIDTHS)), STAGE_BLOCKS, strict=True
        ):
            first = Bottleneck(before, width, stride=2 if self.stages else 1)
            rest = (Bottleneck(width, width, 1) for _ in range(blocks - 1))
            self.stages.append(nn.Sequential(first, *rest))

    def forward(self, image: Tensor) -> list[Tensor]:
        """Images [n, 3, h, w] in 0..1 to each stage's features, from a quarter of that size."""
        mean, deviation = image.new_tensor([PIXEL_MEAN, PIXEL_DEVIATION])[..., None, None]
        x = ((image - mean) / deviation).contiguous(memory_format=torch.channels_last)
        x = F.max_pool2d(self.bn1(self.conv1(x)).relu_(), 3, 2, 1)
        return [x := stage(x) for stage in self.stages]

    def encode_crops(self, crops: Tensor) -> Tensor:
        """Small pictures [n, 3, h, w] in 0..1 to features [n, crop_width, rows, columns]."""
        return self(crops)[2]


class HeightCompression(nn.Module):
    """Four convolutions halve each stage's height. What is left of a column becomes its vector."""

    def __init__(self) -> None:
        super().__init__()
        self.stages = nn.ModuleList()
        for width in STAGE_WIDTHS:
            layers: list[nn.Module] = []
            for before, after in pairwise(width // share for share in (1, 2, 2, 4, 8)):
                halve = RingConvolution(before, after, 3, (2, 1))
                layers += [halve, nn.BatchNorm2d(after), nn.ReLU(inplace=True)]
            self.stages.append(nn.Sequential(*layers))

    def forward(self, image: Tensor, encoded: list[Tensor]) -> Tensor:
        """The stages of images [n, 3, 512, 1024] to column features [n, COLUMNS, WIDTH]."""
        parts = []
        for compress, stage in zip(self.stages, encoded, strict=True):
            x, factor = compress(stage).flatten(1, 2), COLUMNS // int(stage.shape[-1])
            x = F.interpolate(_wrapped(x, 1), scale_factor=factor, mode="linear")
            parts.append(x[..., factor:-factor])
        return torch.cat(parts, 1).transpose(-1, -2).float()
