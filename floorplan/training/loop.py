"""The training loop, for every network."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.utils.tensorboard import SummaryWriter

from floorplan.core.geometry import Pixels
from floorplan.models.devices import mixed_precision
from floorplan.models.networks.losses import Losses
from floorplan.training.distributed import DistributedContext
from floorplan.training.state import Record, State

VALIDATIONS = 8  # in a run, after the one at its start
MAX_VALIDATION_GAP = 1200.0  # seconds
MIN_SAVE_GAP = 30.0  # seconds, and
SAVE_SHARE = 0.02  # the most of a run's time that saving its last checkpoint may take
LOG_EVERY = 50  # steps; each entry waits for the GPU


@dataclass(frozen=True)
class Budget:
    """A run ends when it has spent either."""

    minutes: float | None
    steps: int | None

    def spent(self, record: Record) -> float:
        by_time = record.seconds / 60 / (self.minutes or math.inf)
        return min(1.0, max(by_time, record.step / (self.steps or math.inf)))


@dataclass(frozen=True)
class Validation:
    loss: float
    figures: dict[str, float]
    pictures: dict[str, Pixels]
    iou: float | None = None  # in 3D, over the whole split. Where it is given, it picks the best

    @property
    def scalars(self) -> dict[str, float]:
        return self.figures | ({} if self.iou is None else {"3D IoU": self.iou})


@dataclass(frozen=True)
class TrainingTask:
    """What one network is taught. The functions take the model first."""

    batches: Callable[[int], Iterator[Any]]  # from a given step on
    losses: Callable[[Any, Any], Losses]
    validate: Callable[[Any], Validation]


@dataclass(frozen=True)
class Status:
    step: int
    progress: float
    loss: float  # on the latest training batches
    validation: Validation | None


def train(
    state: State, task: TrainingTask, budget: Budget, context: DistributedContext, out: Path
) -> Iterator[Status]:
    """Yields before the first step and after each one."""
    record, objective = state.record, context.data_parallel(_Objective(state.model, task.losses))
    torch.manual_seed(hash((record.settings["seed"], record.step, context.rank)))
    batches = task.batches(record.step)
    with _Logger(state, task, out, context) as logger:
        progress = context.broadcast(budget.spent(record))
        yield logger.status(progress)
        began = time.monotonic() - record.seconds  # the first validation also made its data
        while progress < 1:
            _set_training(state.model)
            batch = next(batches)
            with mixed_precision(context.device):
                losses = objective(batch)
            torch.stack(list(losses.values())).sum().backward()
            state.step(progress)
            logger.note(losses)
            record.seconds = time.monotonic() - began
            progress = context.broadcast(budget.spent(record))
            yield logger.status(progress)


class _Objective(nn.Module):
    """Gradients are shared only for what runs within one module's `forward`."""

    def __init__(self, model: nn.Module, losses: Callable[[Any, Any], Losses]) -> None:
        super().__init__()
        self.model, self.losses = model, losses

    def forward(self, batch: Any) -> Losses:
        return self.losses(self.model, batch)


def _set_training(model: nn.Module) -> None:
    """A frozen part keeps its batch statistics too."""
    for part in model.children():
        part.train(any(weight.requires_grad for weight in part.parameters()))


class _Logger:
    """Validates, logs and saves when it is time. On all but rank 0 it does nothing."""

    def __init__(
        self, state: State, task: TrainingTask, out: Path, context: DistributedContext
    ) -> None:
        self.state, self.task, self.out = state, task, out
        step = state.record.step
        self.board = SummaryWriter(out / "logs", purge_step=step + 1) if context.is_main else None
        self.recent: list[Losses] = []
        self.loss, self.stage = math.nan, -1
        self.validated = self.save_due = time.monotonic()

    def __enter__(self) -> _Logger:
        return self

    def __exit__(self, *error: object) -> None:
        if self.board:
            self.board.close()

    def note(self, losses: Losses) -> None:
        if self.board:
            self.recent.append({name: loss.detach() for name, loss in losses.items()})

    def status(self, progress: float) -> Status:
        validation = None
        if self.board:
            stage = int(progress * VALIDATIONS)
            due = stage > self.stage or time.monotonic() > self.validated + MAX_VALIDATION_GAP
            if self.recent and (due or len(self.recent) == LOG_EVERY):
                self._log(self.board)
            if due:
                validation = self._validate(self.board)
                self.stage, self.validated = stage, time.monotonic()
            best = self.state.record.best_step == self.state.record.step
            if best or progress == 1 or time.monotonic() > self.save_due:
                self._save()
        return Status(self.state.record.step, progress, self.loss, validation)

    def _log(self, board: SummaryWriter) -> None:
        parts = mean_losses(self.recent)
        self.loss, self.recent = sum(parts.values()), []
        for name, value in {"total": self.loss, **parts}.items():
            board.add_scalar(f"loss/{name}", value, self.state.record.step)

    @torch.no_grad()
    def _validate(self, board: SummaryWriter) -> Validation:
        validation, step = self.task.validate(self.state.kept.eval()), self.state.record.step
        for name, value in {"loss": validation.loss, **validation.scalars}.items():
            board.add_scalar(f"validation/{name}", value, step)
        for name, picture in validation.pictures.items():
            board.add_image(name, picture, step, dataformats="HWC")
        board.flush()
        self.state.save_if_best(self.out, validation.loss, validation.iou)
        return validation

    def _save(self) -> None:
        began = time.monotonic()
        self.state.save_last(self.out)
        self.save_due = began + max(MIN_SAVE_GAP, (time.monotonic() - began) / SAVE_SHARE)


def mean_losses(steps: list[Losses]) -> dict[str, float]:
    """Each loss, over the steps that have it."""
    names = dict.fromkeys(name for losses in steps for name in losses)
    return {n: torch.stack([step[n] for step in steps if n in step]).mean().item() for n in names}
