"""Each model's losses on a batch, and its validation."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import torch
from torch import Tensor

from floorplan.core.observations import POSITIVE_OVERLAP
from floorplan.datasets.choices import Split
from floorplan.models.devices import mixed_precision
from floorplan.models.networks.doors import DoorClassifier
from floorplan.models.networks.losses import Losses
from floorplan.models.networks.model import Networks
from floorplan.models.networks.outputs import LayoutOutput, PairEstimate
from floorplan.models.networks.targets import Batch, DoorBatch
from floorplan.training import pictures
from floorplan.training.data import TrainingData
from floorplan.training.loop import TrainingTask, Validation, mean_losses
from floorplan.training.split_iou import split_iou


def task_for(model: Networks | DoorClassifier, data: TrainingData) -> TrainingTask:
    if isinstance(model, DoorClassifier):
        return _task(*data.for_doors(), _door_losses, _validate_doors)
    task = _task(*data.for_networks(model), lambda *x: _run(*x)[0], _validate_networks)
    if not (data.recipe.best_by_iou and (split := data.datasets.get(Split.VAL))):
        return task

    def validate(kept: Networks) -> Validation:
        return replace(task.validate(kept), iou=split_iou(kept, split, data.batch, data.skipped))

    return replace(task, validate=validate)


def _task(
    batches: Callable[[int], Any],
    validation: Callable[[], Any],
    losses: Callable[[Any, Any], Losses],
    validate: Callable[[Any, Any], Validation],
) -> TrainingTask:
    fixed = cache(validation)  # made once, and only by the process that validates
    return TrainingTask(batches, losses, lambda model: validate(model, fixed()))


def _run(model: Networks, batch: Batch) -> tuple[Losses, LayoutOutput | None, Any]:
    """The losses of the networks that learn, and both networks' outputs."""
    layout, tokens = model(batch.images, batch.encoded)
    losses: Losses = {}
    pairs = None
    if model.layout and next(model.layout.parameters()).requires_grad:
        losses |= model.layout.losses(layout, batch.layouts)
    if model.pairs and batch.pairs:
        pairs = model.pairs(*tokens[batch.pairs.owner].chunk(2))
        losses |= model.pairs.losses(pairs, batch.pairs, batch.layouts)
    return losses or {"no pairs": 0 * tokens.sum()}, layout, pairs


def _validate_networks(model: Networks, batches: list[Batch]) -> Validation:
    losses, ious, errors, drawn = [], [], [], {}
    for batch in batches:
        with mixed_precision(batch.images.device):
            loss, layout, pairs = _run(model, batch)
        losses.append(loss)
        if layout:
            ious.append(_ious(layout, batch))
            drawn["floor lines"] = pictures.floor_lines(batch, layout, model.projection)
        if pairs:
            errors.append(_position_errors(pairs.estimate(), batch))
            drawn["co-visibility"] = pictures.covisibility(batch, pairs.estimate())
    figures = {"2D IoU": torch.cat(ious).mean().item()} if ious else {}
    if errors:
        figures["median direct pose error, m"] = torch.cat(errors).median().item()
    return Validation(sum(mean_losses(losses).values()), figures, drawn)


def _ious(layout: LayoutOutput, batch: Batch) -> Tensor:
    """Of what each camera sees of its room, sector by sector."""
    areas = torch.stack([layout.depth[..., 0].exp(), batch.layouts.depth[..., 0]]) ** 2
    return (areas.amin(0).sum(1) / areas.amax(0).sum(1))[batch.layouts.has_depth[:, 0]]


def _position_errors(estimate: PairEstimate, batch: Batch) -> Tensor:
    """Of the pairs that overlap."""
    assert batch.pairs
    truth = batch.pairs
    gaps = torch.polar(estimate.distance, estimate.bearing) - torch.polar(
        truth.distance, truth.bearing
    )
    counts = (truth.overlap >= POSITIVE_OVERLAP) & (truth.weight > 0)
    return (gaps.abs() * batch.layouts.camera_height[truth.owner])[counts]


def _door_losses(model: DoorClassifier, batch: DoorBatch) -> Losses:
    return model.losses(model(batch.crops), batch.is_open)


def _validate_doors(model: DoorClassifier, batches: list[DoorBatch]) -> Validation:
    with mixed_precision(batches[0].crops.device):
        odds = torch.cat([model(batch.crops) for batch in batches])
    crops, is_open = (torch.cat(parts) for parts in zip(*batches, strict=True))
    right = (odds > 0) == is_open
    return Validation(
        model.losses(odds, is_open)["doors"].item(),
        {"accuracy": right.float().mean().item()},
        {"doors": pictures.doors(crops, odds, right)},
    )
