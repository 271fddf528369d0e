"""Layers over a panorama's ring of columns. None depends on where the ring is cut."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

HEAD_WIDTH = 32
# Turns of each rotary channel around the ring. Whole numbers make positions wrap.
FREQUENCIES = (0, 0, 0, 0, 1, 1, 2, 2, 3, 4, 6, 8, 12, 16, 24, 32)
PEAK_RADIUS = 2  # bins on each side of a mode that count towards it


def peak(logits: Tensor, circular: bool = False) -> tuple[Tensor, Tensor]:
    """Logits [..., bins] to the fractional bin of their mode [...] and its probability [...]."""
    bins = logits.shape[-1]
    offsets = torch.arange(-PEAK_RADIUS, PEAK_RADIUS + 1, device=logits.device)
    near = logits.argmax(-1, keepdim=True) + offsets
    mass = logits.float().softmax(-1).gather(-1, near % bins)
    if not circular:
        mass = mass * ((near >= 0) & (near < bins))
    return (mass * near).sum(-1) / mass.sum(-1), mass.sum(-1)


class Attention(nn.Module):
    """A residual attention step. Subclasses say which columns attend to which."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        """Three of [n, columns, heads, HEAD_WIDTH] to one."""
        q, k, v = (part.transpose(1, 2) for part in (q, k, v))
        return F.scaled_dot_product_attention(q, k, v).transpose(1, 2)

    def forward(self, x: Tensor) -> Tensor:
        """[n, columns, width] to the same."""
        q, k, v = self.qkv(self.norm(x)).unflatten(-1, (3, -1, HEAD_WIDTH)).unbind(2)
        return x + self.out(self.attend(q, k, v).flatten(2))


class RingAttention(Attention):
    """Within a panorama, by relative position; among `window` columns at a time, if given."""

    cos: Tensor
    sin: Tensor

    def __init__(self, width: int, columns: int, window: int = 0, shift: int = 0) -> None:
        super().__init__(width)
        self.window, self.shift = window or columns, shift
        steps = torch.arange(columns, device="cpu")[:, None, None]
        angle = steps * torch.tensor(FREQUENCIES, device="cpu") * math.tau / columns
        self.register_buffer("cos", torch.cat([angle.cos(), angle.cos()], -1), persistent=False)
        self.register_buffer("sin", torch.cat([-angle.sin(), angle.sin()], -1), persistent=False)

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        cos, sin = self.cos.to(q.dtype), self.sin.to(q.dtype)
        q, k = ((part * cos).addcmul(part.roll(HEAD_WIDTH // 2, -1), sin) for part in (q, k))
        parts = (part.roll(self.shift, 1) if self.shift else part for part in (q, k, v))
        windows = (part.reshape(-1, self.window, *part.shape[2:]) for part in parts)
        mixed = super().attend(*windows).reshape(v.shape)
        return mixed.roll(-self.shift, 1) if self.shift else mixed


class CrossAttention(Attention):
    """To the other panorama of a pair. The batch holds all first panoramas, then all second."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q, partners(k), partners(v))


def partners(x: Tensor) -> Tensor:
    """[2n, ...] with its halves swapped, so that each panorama meets the other of its pair."""
    return x.roll(len(x) // 2, 0)


class FeedForward(nn.Module):
    """The residual feed-forward step, after a look at both neighbouring columns."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.beside = nn.Parameter(torch.zeros(2, width))
        self.fc1, self.out = nn.Linear(width, 3 * width), nn.Linear(3 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        """[n, columns, width] to the same."""
        y = self.norm(x)
        y = y.addcmul(self.beside[0], y.roll(1, 1)).addcmul(self.beside[1], y.roll(-1, 1))
        return x + self.out(F.gelu(self.fc1(y)))


def swg_transformer(width: int, columns: int, blocks: int, window: int) -> nn.Sequential:
    """LGT-Net's SWG-Transformer: window, global, shifted-window and global blocks in turn."""
    cycle = [(window, 0), (0, 0), (window, window // 2), (0, 0)]
    layers: list[nn.Module] = []
    for number in range(blocks):
        layers += [RingAttention(width, columns, *cycle[number % 4]), FeedForward(width)]
    return nn.Sequential(*layers)
