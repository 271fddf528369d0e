"""The weights that a run starts from, and which of them learn."""

from pathlib import Path

from floorplan.core.errors import FloorplanError
from floorplan.core.text import counted
from floorplan.models.files import SHIPPED
from floorplan.models.networks.config import DINOV2, NetworkConfig
from floorplan.models.networks.doors import DoorClassifier
from floorplan.models.networks.model import Networks
from floorplan.models.networks.pretrained import initialised, published_encoder
from floorplan.models.storage import load_doors, load_networks
from floorplan.training.settings import Preset, Settings, Task


def starting_model(
    settings: Settings, config: NetworkConfig, checkpoint: Path | None, on_cpu: bool
) -> Networks | DoorClassifier:
    """Whatever would be spoiled by this task's training, and is not trained with it, is frozen."""
    doors = settings.task is Task.DOORS
    given = checkpoint or (None if settings.fresh else _given(settings))
    model = (load_doors if doors else load_networks)(given) if given else _fresh(settings, config)
    _check_fit(model, settings, config)

    freeze = settings.freeze_encoder
    if isinstance(model, Networks) and settings.task is Task.POSE and model.layout:
        if freeze is False:
            raise FloorplanError("Tuning the encoder would spoil the layouts: use `train all`.")
        for part in model.encoder, model.features, model.layout:
            part.requires_grad_(False)
    elif freeze or (freeze is None and (doors or (on_cpu and config.backbone == DINOV2))):
        model.encoder.requires_grad_(False)
    return model


def starts_afresh(settings: Settings) -> bool:
    return settings.fresh or not _given(settings)


def _given(settings: Settings) -> Path | None:
    return settings.weights or (SHIPPED if settings.preset is Preset.DEFAULT else None)


def _fresh(settings: Settings, config: NetworkConfig) -> Networks | DoorClassifier:
    """New heads. `pose` and `doors` stand on given networks; the rest on a published encoder."""
    kind = DoorClassifier if settings.task is Task.DOORS else Networks
    given = _given(settings) if settings.task in (Task.POSE, Task.DOORS) else None
    if given is None:
        if settings.weights:
            raise FloorplanError("--fresh starts from a published encoder: leave out --weights.")
        model = initialised(kind(config))
        model.encoder.load_state_dict(published_encoder(config.backbone))
        return model
    base = load_networks(given)
    model = initialised(kind(base.config))
    for name, part in base.named_children():
        if name != "pairs" and hasattr(model, name):
            setattr(model, name, part)
    return model


def _check_fit(model: Networks | DoorClassifier, settings: Settings, config: NetworkConfig) -> None:
    if model.config.backbone != config.backbone:
        raise FloorplanError(f"Those weights are not for --preset {settings.preset}.")
    if settings.task in (Task.LAYOUT, Task.ALL) and not model.config.layout_blocks:
        raise FloorplanError("Those weights hold no layout network.")
    if settings.task in (Task.POSE, Task.ALL) and not model.config.pair_blocks:
        raise FloorplanError("Those weights hold no pair network.")
    if settings.blocks not in (None, blocks := model.config.layout_blocks):
        raise FloorplanError(f"Those weights have {counted(blocks, 'block')}: leave out --blocks.")
