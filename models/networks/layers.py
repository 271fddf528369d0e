"""Layers over a panorama's ring of columns. None depends on where the ring is cut."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

HEAD_WIDTH = 32
# Turns of each rotary channel around the ring. Whole numbers make positions wrap.
FREQUENCIES = (0, 0, 0, 0, 1, 1, 2, 2, 3, 4, 6, 8, 12, 16, 24, 32)
PEAK_RADIUS = 2  # bins on each side of a mode that count towards it


def rolled(x: Tensor, shift: int, dim: int) -> Tensor:
    """As `Tensor.roll`, which is slow once exported."""
    cut = -shift % x.shape[dim]
    return torch.cat([x.narrow(dim, cut, x.shape[dim] - cut), x.narrow(dim, 0, cut)], dim)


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
    """A residual attention step, among all columns. Subclasses say which attend to which."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.norm = heads, nn.LayerNorm(width)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def bias(self) -> Tensor | None:
        """What is added to each head's scores."""
        return None

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        """Three of [n, columns, heads, head width] to one."""
        q, k, v = (part.transpose(1, 2) for part in (q, k, v))
        return self.weighted(q, k, v, self.bias()).transpose(1, 2)

    def weighted(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None) -> Tensor:
        """Three of [n, heads, columns, head width] to one."""
        if q.is_cpu and q.requires_grad:  # the fused kernel's backward pass is slow there
            scores = (q * q.shape[-1] ** -0.5) @ k.transpose(-1, -2)
            return (scores if bias is None else scores + bias).softmax(-1) @ v
        return F.scaled_dot_product_attention(q, k, v, bias)

    def forward(self, x: Tensor) -> Tensor:
        """[n, columns, width] to the same."""
        q, k, v = self.qkv(self.norm(x)).unflatten(-1, (3, self.heads, -1)).unbind(2)
        return x + self.out(self.attend(q, k, v).flatten(2))


class WindowAttention(Attention):
    """Within a panorama: among `window` columns at a time, or among all if that is 0."""

    def __init__(self, width: int, heads: int, columns: int, window: int, shift: int) -> None:
        super().__init__(width, heads)
        self.window, self.shift = window or columns, shift

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        parts = (rolled(part, self.shift, 1) if self.shift else part for part in (q, k, v))
        windows = (part.reshape(-1, self.window, *part.shape[2:]) for part in parts)
        mixed = super().attend(*windows).reshape(v.shape)
        return rolled(mixed, -self.shift, 1) if self.shift else mixed


class RingAttention(WindowAttention):
    """With rotary positions, which wrap around the ring."""

    cos: Tensor
    sin: Tensor

    def __init__(self, width: int, columns: int, window: int = 0, shift: int = 0) -> None:
        super().__init__(width, width // HEAD_WIDTH, columns, window, shift)
        steps = torch.arange(columns, device="cpu")[:, None, None]
        angle = steps * torch.tensor(FREQUENCIES, device="cpu") * math.tau / columns
        self.register_buffer("cos", torch.cat([angle.cos(), angle.cos()], -1), persistent=False)
        self.register_buffer("sin", torch.cat([-angle.sin(), angle.sin()], -1), persistent=False)

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        cos, sin = self.cos.to(q.dtype), self.sin.to(q.dtype)
        q, k = ((part * cos).addcmul(rolled(part, HEAD_WIDTH // 2, -1), sin) for part in (q, k))
        return super().attend(q, k, v)


class BiasedAttention(WindowAttention):
    """With LGT-Net's learned biases: by signed offset in a window, by distance round the ring."""

    entry: Tensor

    def __init__(self, width: int, heads: int, columns: int, window: int, shift: int) -> None:
        super().__init__(width, heads, columns, window, shift)
        steps = torch.arange(self.window, device="cpu")
        offset = steps - steps[:, None]
        entry = offset + window - 1 if window else offset.abs().minimum(columns - offset.abs())
        self.register_buffer("entry", entry, persistent=False)
        self.table = nn.Parameter(torch.zeros(heads, int(entry.max()) + 1))

    def bias(self) -> Tensor:
        return self.table[:, self.entry]


class CrossAttention(Attention):
    """To the other panorama of a pair. The batch holds all first panoramas, then all second."""

    def __init__(self, width: int) -> None:
        super().__init__(width, width // HEAD_WIDTH)

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q, partners(k), partners(v))


def partners(x: Tensor) -> Tensor:
    """[2n, ...] with its halves swapped, so that each panorama meets the other of its pair."""
    return rolled(x, x.shape[0] // 2, 0)


class FeedForward(nn.Module):
    """The residual feed-forward step."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.fc1, self.out = nn.Linear(width, hidden), nn.Linear(hidden, width)

    def gather(self, x: Tensor) -> Tensor:
        return x

    def forward(self, x: Tensor) -> Tensor:
        """[n, columns, width] to the same."""
        return x + self.out(F.gelu(self.fc1(self.gather(self.norm(x)))))


class NeighbourFeedForward(FeedForward):
    """After a look at both neighbouring columns."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 3 * width)
        self.beside = nn.Parameter(torch.zeros(2, width))

    def gather(self, x: Tensor) -> Tensor:
        return x.addcmul(self.beside[0], rolled(x, 1, 1)).addcmul(self.beside[1], rolled(x, -1, 1))


def swg_windows(blocks: int, window: int) -> list[tuple[int, int]]:
    """Each block's window and shift in an SWG-Transformer: window, global, shifted, global."""
    cycle = [(window, 0), (0, 0), (window, window // 2), (0, 0)]
    return [cycle[number % 4] for number in range(blocks)]


def swg_transformer(width: int, columns: int, blocks: int, window: int) -> nn.Sequential:
    """LGT-Net's SWG-Transformer, with rotary positions."""
    layers: list[nn.Module] = []
    for size, shift in swg_windows(blocks, window):
        layers += [RingAttention(width, columns, size, shift), NeighbourFeedForward(width)]
    return nn.Sequential(*layers)
