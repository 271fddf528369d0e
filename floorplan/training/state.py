"""All that a run needs in order to go on, and its checkpoints: safetensors, like any weights."""

import copy
import math
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from floorplan.core.errors import FloorplanError
from floorplan.core.output import write_files
from floorplan.models.files import BEST, LAST
from floorplan.models.networks.doors import DoorClassifier
from floorplan.models.networks.model import Networks
from floorplan.models.storage import TRAINING, Stored, read_file, serialised
from floorplan.training.optimisers import Optimisation

AVERAGED_STEPS = 100  # at most, and an eighth of a shorter run


@dataclass
class Record:
    settings: dict[str, Any]  # a run goes on only with the same
    inputs: dict[str, str]  # and with the same digests of the files that the settings name
    step: int = 0
    seconds: float = 0.0
    best_loss: float | None = None  # of the best checkpoint, as is
    best_iou: float | None = None  # its 3D IoU, if that is what picked it
    best_step: int = 0


def earlier_record(folder: Path, settings: dict[str, Any], inputs: dict[str, str]) -> Record | None:
    """Of the run in this folder, if there is one. Another run's folder is refused."""
    file = next((folder / name for name in (LAST, BEST) if (folder / name).exists()), None)
    if file is None:
        return None
    run = read_file(file, skipped=("",)).run or {"settings": {}}
    for name, value in settings.items():
        if (earlier := run["settings"].get(name)) != value:
            raise FloorplanError(
                f"{folder} holds a run whose {name} is {earlier}, not {value}. Choose another -o."
            )
    run["inputs"] = inputs | run["inputs"]
    for name, digest in inputs.items():
        if run["inputs"][name] != digest:
            raise FloorplanError(
                f"{folder} holds a run whose --{name} had the same name, but other contents. "
                "Choose another -o."
            )
    if file.name == BEST and run["step"]:
        raise FloorplanError(f"{folder} has no {LAST} to go on from. Choose another -o.")
    return Record(**run) if file.name == LAST else None


class State:
    def __init__(
        self, model: Networks | DoorClassifier, optimisation: Optimisation, record: Record
    ) -> None:
        self.model, self.optimisation, self.record = model, optimisation, record
        self.kept = copy.deepcopy(model) if optimisation.averages else model  # validated and saved
        self.trained = {n: w for n, w in model.named_parameters() if w.requires_grad}

    @torch.no_grad()
    def step(self, progress: float) -> None:
        """On the gradients that the model holds. Any that overflowed count as zero.

        To skip such a step would take a look at the norm, and so a wait for the GPU at every step.
        """
        weights: list[Tensor] = list(self.trained.values())
        nn.utils.clip_grad_norm_(weights, self.optimisation.max_norm)
        for weight in weights:
            if weight.grad is not None:
                weight.grad.nan_to_num_(0, 0, 0)
        self.optimisation.step(self.record.step, progress)
        if self.optimisation.averages:
            kept: list[Tensor] = [w for w in self.kept.parameters() if w.requires_grad]
            decay = 1 - max(1 / AVERAGED_STEPS, 8 / (self.record.step + 8))
            get_ema_multi_avg_fn(decay)(kept, weights, self.record.step)
        self.model.zero_grad()
        self.record.step += 1

    def save_if_best(self, folder: Path, loss: float, iou: float | None) -> None:
        """By IoU if the run's first validation had one, and else by loss."""
        record = self.record
        if record.best_loss is None:
            is_best, iou = True, iou if iou is not None and math.isfinite(iou) else None
        elif record.best_iou is None:
            is_best, iou = loss < record.best_loss, None
        else:
            is_best = iou is not None and iou > record.best_iou
        if is_best and math.isfinite(loss):
            record.best_loss, record.best_iou, record.best_step = loss, iou, record.step
            self._save(folder, BEST, {})

    def save_last(self, folder: Path) -> None:
        tensors: dict[str, Tensor] = {}
        if self.optimisation.averages:
            tensors |= {f"{TRAINING}weights.{name}": w for name, w in self.trained.items()}
        for number, optimiser in enumerate(self.optimisation.optimisers):
            for index, moments in optimiser.state_dict()["state"].items():
                tensors |= {f"{TRAINING}{number}.{index}.{k}": v for k, v in moments.items()}
        self._save(folder, LAST, tensors)

    def restore(self, folder: Path) -> None:
        """The model was loaded from the last checkpoint. This brings back the rest."""
        parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for name, tensor in read_file(folder / LAST).tensors.items():
            if name.startswith(TRAINING):
                _, part, rest = name.split(".", 2)
                parts[part][rest] = tensor
        if self.optimisation.averages and parts["weights"].keys() != self.trained.keys():
            raise FloorplanError(  # the default differs between a CPU and a GPU
                f"The run in {folder} trained its encoder otherwise: resume on its kind of device."
            )
        self.model.load_state_dict(parts["weights"], strict=False)
        for number, optimiser in enumerate(self.optimisation.optimisers):
            moments: dict[int, dict[str, Tensor]] = defaultdict(dict)
            for name, tensor in parts[str(number)].items():
                index, key = name.split(".")
                moments[int(index)][key] = tensor
            optimiser.load_state_dict(optimiser.state_dict() | {"state": dict(moments)})

    def _save(self, folder: Path, name: str, extra: dict[str, Tensor]) -> None:
        for draft in folder.glob(f".{name}.*.tmp"):  # left by a kill
            draft.unlink()
        stored = Stored(self.kept.config, self.kept.state_dict() | extra, asdict(self.record))
        write_files(folder, {name: serialised(stored)})
