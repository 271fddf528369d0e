"""Weights on disk: safetensors files that carry their configuration. Loading runs no code."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from floorplan.core.errors import FloorplanError
from floorplan.core.output import write_files
from floorplan.models.files import SCALE, SHIPPED, weight_files
from floorplan.models.migration import from_format_1
from floorplan.models.networks.config import NetworkConfig
from floorplan.models.networks.doors import DoorClassifier
from floorplan.models.networks.model import Networks

FORMAT = 2
METADATA_KEY = "floorplan"
MIN_QUANTISED = 30_000  # elements; smaller matrices save little and are hurt most
# How the names of tensors begin. The door classifier and the networks share the encoder's.
NETWORKS, DOORS, TRAINING = ("features.", "layout.", "pairs."), "doors.", "training."


@dataclass(frozen=True)
class Stored:
    """What one file holds, or one folder."""

    config: NetworkConfig
    tensors: dict[str, Tensor]
    run: dict[str, Any] | None = None  # a checkpoint's record of its training


def save_parts(model: Networks | DoorClassifier, folder: Path) -> list[Path]:
    """In 8 bits, one file for each part, so that retraining one leaves the others' bytes alone."""
    contents = {}
    for part, module in model.named_children():
        tensors = {}
        for name, weight in module.state_dict(prefix=f"{part}.").items():
            if weight.ndim == 2 and weight.numel() > MIN_QUANTISED:
                scale = tensors[name + SCALE] = weight.abs().amax(1, keepdim=True) / 127 + 1e-12
                weight = (weight / scale).round().to(torch.int8)
            tensors[name] = weight
        contents[f"{part}.safetensors"] = serialised(Stored(model.config, tensors))
    return write_files(folder, contents)


def serialised(stored: Stored) -> bytes:
    header = {"format": FORMAT, "config": asdict(stored.config)}
    header |= {"run": stored.run} if stored.run else {}
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in stored.tensors.items()}
    return save(tensors, {METADATA_KEY: json.dumps(header)})


def load_networks(path: Path = SHIPPED) -> Networks:
    """The networks in one safetensors file, or in a folder of them, ready for inference."""
    return _load(Networks, path, skipped=(DOORS, TRAINING))


def load_doors(path: Path = SHIPPED) -> DoorClassifier:
    return _load(DoorClassifier, path, skipped=(*NETWORKS, TRAINING))


def read_file(file: Path, skipped: tuple[str, ...] = ()) -> Stored:
    """All its tensors, but for those whose names begin with one of `skipped`."""
    try:
        with safe_open(file, "pt") as opened:
            header = json.loads((opened.metadata() or {})[METADATA_KEY])
            if header["format"] > FORMAT:
                raise FloorplanError(f"The weights in {file} need a newer floorplan.")
            names = opened.keys()
            tensors = {n: opened.get_tensor(n) for n in names if not n.startswith(skipped)}
            run = header.get("run")
            if header["format"] == 1:
                tensors, run = from_format_1(tensors, run)
            return Stored(NetworkConfig(**header["config"]), tensors, run)
    except (OSError, SafetensorError) as error:
        raise FloorplanError(f"Cannot read the weights in {file}: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise FloorplanError(f"The weights in {file} are not floorplan's.") from error


def _load[Model: (Networks, DoorClassifier)](
    kind: Callable[[NetworkConfig], Model], path: Path, skipped: tuple[str, ...]
) -> Model:
    parts = [read_file(file, skipped) for file in weight_files(path)]
    config = parts[0].config
    stored = {name: tensor for part in parts for name, tensor in part.tensors.items()}
    repeats = len(stored) < sum(len(part.tensors) for part in parts)
    if repeats or any(part.config != config for part in parts):
        raise FloorplanError(f"The weights in {path} are not one set: keep each set in a folder.")
    try:
        with torch.device("meta"):  # spares initialising what is about to be replaced
            model = kind(config)
    except (KeyError, TypeError) as error:
        raise FloorplanError(f"The weights at {path} are for unknown networks: {config}") from error
    expected = model.state_dict()
    state = {name: tensor for name, tensor in stored.items() if not name.endswith(SCALE)}
    for name in sorted(expected.keys() | state.keys()):
        if name in state and name in expected:
            state[name] = state[name].to(expected[name].dtype) * stored.get(name + SCALE, 1)
        if fault := tensor_fault(state.get(name), expected.get(name)):
            raise FloorplanError(f"The weights at {path} do not fit the networks: {name} {fault}.")
    model.load_state_dict(state, assign=True)
    return model.eval()


def tensor_fault(found: Tensor | None, expected: Tensor | None) -> str | None:
    """Why a stored tensor cannot take the place of the one expected."""
    if found is None:
        return "is missing"
    if expected is None:
        return "is unknown"
    if found.shape != expected.shape:
        return f"has shape {list(found.shape)}, not {list(expected.shape)}"
    return None if found.sum().isfinite() else "is not finite"
