"""What any layout network and any pair network reports."""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True, kw_only=True)
class LayoutOutput:
    """Lengths are logarithms of camera heights. LGT-Net gives the first two fields alone."""

    depth: Tensor  # [n, columns, 1 or 2]: the room, and far through open doors
    headroom: Tensor  # [n], from the camera to the ceiling


@dataclass(frozen=True, kw_only=True)
class FullLayoutOutput(LayoutOutput):
    spread: Tensor  # [n, columns, 2], the Laplace scale of each depth
    roles: Tensor  # [n, columns, len(Role)], logits
    lines: Tensor  # [n, columns, lines, rows], logits over rows outward from the horizon
    camera_height: Tensor  # [n], log of metres
    kinds: Tensor  # [n, len(ROOM_KINDS)], logits
    uses: Tensor  # [n, patches across, len(ROOM_KINDS)], logits: where each column ends
    scene_classes: Tensor  # [n, len(SceneClass)], logits
    stairs: Tensor  # [n, rings, patches across], log-odds for the patches below the horizon
    descriptor: Tensor  # [n, sectors, width], the encoder's last features, on the walls
    columns: Tensor  # [n, columns, width], the last transformer's state


@dataclass(frozen=True, kw_only=True)
class PairEstimate:
    """For n pairs: first what each a says of its b, then what each b says of its a."""

    covisibility: Tensor  # [2n, columns], probabilities
    match: Tensor  # [2n, columns], radians: each wall point's bearing in the other panorama
    certainty: Tensor  # [2n, columns], the probability that `match` is right
    bearing: Tensor  # [2n], radians: where the other camera stands
    distance: Tensor  # [2n], camera heights
    overlap: Tensor  # [2n], log-odds, the same both ways
    depth: Tensor | None = None  # [2n, columns], from a network that finds its own floor lines
