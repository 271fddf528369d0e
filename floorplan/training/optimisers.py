"""How weights are stepped: our way, and the papers'."""

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from torch import nn
from torch.optim import Adam, AdamW, Optimizer

from floorplan.models.networks.encoder import Encoder
from floorplan.models.networks.layout import PROBES
from floorplan.training.muon import BatchedMuon

WARM_UP, ENCODER_WARM_UP = 60, 400  # steps; new heads would first pull a good encoder apart
COOLING = 0.6  # the last share of a run, over which the rate falls to nothing
MATRIX_RATE, HEAD_RATE, ENCODER_RATE = 8e-3, 1e-3, 5e-5
PROBE_RATE = 3e-4  # they have thousands of inputs, so the heads' rate would overshoot
DEPTH_DECAY = 0.85  # each encoder block's rate, against the next one's
MIN_MATRIX = 64  # rows and columns; thinner matrices are heads, which Muon does not suit
PAPER_RATE = 1e-4


@dataclass(frozen=True)
class Optimisation:
    optimisers: list[Optimizer]  # each group holds its `peak` rate and its `warm_up` steps
    cools: bool
    averages: bool  # whether a running average of the weights is what is kept
    max_norm: float  # of the gradient

    def step(self, number: int, progress: float) -> None:
        cooling = min(1, (1.005 - progress) / COOLING) if self.cools else 1
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(cooling, (number + 1) / group["warm_up"])
            optimiser.step()


def our_optimisation(model: nn.Module, pace: float) -> Optimisation:
    """Muon for the networks' matrices, AdamW for the rest. `pace` scales every rate."""

    def group(weights: list[nn.Parameter], rate: float, warm_up: int = WARM_UP) -> dict[str, Any]:
        return {"params": weights, "peak": pace * rate, "warm_up": warm_up}

    matrices, heads, groups = [], [], []
    for name, weight in model.named_parameters():
        if not weight.requires_grad:
            continue
        if name.startswith("encoder."):
            rate = ENCODER_RATE * DEPTH_DECAY ** Encoder.blocks_after(name.removeprefix("encoder."))
            groups.append(group([weight], rate, ENCODER_WARM_UP))
        elif weight.ndim == 2 and min(weight.shape) >= MIN_MATRIX:
            matrices.append(weight)
        else:
            heads.append((PROBE_RATE if name.split(".")[1] in PROBES else HEAD_RATE, weight))
    # Checkpoints store moments by each weight's place in these groups, so the order must stay.
    runs = groupby(heads, key=itemgetter(0))
    groups = [group([weight for _, weight in run], rate) for rate, run in runs] + _merged(groups)
    optimisers: list[Optimizer] = [AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)]
    if matrices:
        muon = BatchedMuon([group(matrices, MATRIX_RATE)], momentum=0.92, weight_decay=0.02)
        optimisers.append(muon)
    return Optimisation(optimisers, cools=True, averages=True, max_norm=5.0)


def paper_optimisation(model: nn.Module, pace: float) -> Optimisation:
    """LGT-Net's: Adam at one constant rate."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    adam = Adam([{"params": weights, "peak": pace * PAPER_RATE, "warm_up": 1}], fused=True)
    return Optimisation([adam], cools=False, averages=False, max_norm=float("inf"))


def _merged(groups: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One group for each rate, since each group is a kernel launch."""
    by_rate: dict[float, dict[str, Any]] = {}
    for group in groups:
        by_rate.setdefault(group["peak"], group | {"params": []})["params"] += group["params"]
    return list(by_rate.values())
