"""Weights on disk: safetensors files that carry their configuration. Loading runs no code."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from floorplan.errors import FloorplanError
from floorplan.models.config import NetworkConfig
from floorplan.models.networks import Networks

SHIPPED = Path(__file__).parent / "weights"
FORMAT = 1
METADATA_KEY = "floorplan"
SCALE = ":scale"  # ends the name of an 8-bit matrix's factors, one a row
MIN_QUANTISED = 30_000  # elements; smaller matrices save little and are hurt most


def save_networks(networks: Networks, folder: Path) -> None:
    """One file for each part, so that retraining one leaves the others' bytes alone."""
    folder.mkdir(parents=True, exist_ok=True)
    metadata = {METADATA_KEY: json.dumps({"format": FORMAT, "config": asdict(networks.config)})}
    for part, module in networks.named_children():
        tensors = {}
        for name, weight in module.state_dict(prefix=f"{part}.").items():
            weight = weight.float().cpu().contiguous()
            if weight.ndim == 2 and weight.numel() > MIN_QUANTISED:
                scale = tensors[name + SCALE] = weight.abs().amax(1, keepdim=True) / 127 + 1e-12
                weight = (weight / scale).round().to(torch.int8)
            tensors[name] = weight
        save_file(tensors, folder / f"{part}.safetensors", metadata)


def load_networks(path: Path = SHIPPED) -> Networks:
    """The networks in one safetensors file, or in a folder of them, ready for inference."""
    files = sorted(path.glob("[!.]*.safetensors")) if path.is_dir() else [path]
    if not files or not path.exists():
        raise FloorplanError(f"No weights at {path}: expected a .safetensors file or a folder.")
    parts = [_read(file) for file in files]
    config = parts[0][0]
    stored = {name: tensor for _, tensors in parts for name, tensor in tensors.items()}
    if any(other != config for other, _ in parts) or len(stored) < sum(len(t) for _, t in parts):
        raise FloorplanError(f"The weights in {path} are not one set: keep each set in a folder.")
    state = {
        name: tensor.float() * stored.get(name + SCALE, 1)
        for name, tensor in stored.items()
        if not name.endswith(SCALE)
    }
    try:
        with torch.device("meta"):  # spares initialising what is about to be replaced
            networks = Networks(config)
    except (KeyError, TypeError) as error:
        raise FloorplanError(f"The weights at {path} are for unknown networks: {config}") from error
    expected = networks.state_dict()
    for name in sorted(expected.keys() | state.keys()):
        if fault := _fault(state.get(name), expected.get(name)):
            raise FloorplanError(f"The weights at {path} do not fit the networks: {name} {fault}.")
    networks.load_state_dict(state, assign=True)
    return networks.eval()


def _read(file: Path) -> tuple[NetworkConfig, dict[str, Tensor]]:
    try:
        with safe_open(file, "pt") as opened:
            header = json.loads((opened.metadata() or {})[METADATA_KEY])
            if header["format"] > FORMAT:
                raise FloorplanError(f"The weights in {file} need a newer floorplan.")
            names = opened.keys()
            return NetworkConfig(**header["config"]), {n: opened.get_tensor(n) for n in names}
    except (OSError, SafetensorError) as error:
        raise FloorplanError(f"Cannot read the weights in {file}: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise FloorplanError(f"The weights in {file} are not floorplan's.") from error


def _fault(found: Tensor | None, expected: Tensor | None) -> str | None:
    if found is None:
        return "is missing"
    if expected is None:
        return "is unknown"
    if found.shape != expected.shape:
        return f"has shape {list(found.shape)}, not {list(expected.shape)}"
    return None if found.sum().isfinite() else "is not finite"
