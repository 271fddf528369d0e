"""Reads the checkpoints of LGT-Net's authors into our weights. No pickled code is run."""

import pickle
import re
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from floorplan.core.errors import FloorplanError
from floorplan.models.networks.config import RESNET, NetworkConfig
from floorplan.models.networks.model import Networks
from floorplan.models.storage import Stored, tensor_fault

BACKBONE = "feature_extractor.feature_extractor.encoder"
COMPRESSION = "feature_extractor.reduce_height_module.ghc_lst"
HEADS = {
    "depth_head": "linear_depth_output",
    "height_head": "linear_ratio",
    "height_sum": "linear_ratio_output",
}
ATTENTION = {"qkv": "to_qkv", "out": "to_out.0", "table": "relative_pos_embed.rpe_table"}
FEED_FORWARD = {"fc1": "net.0", "out": "net.3"}
# A training checkpoint holds its accuracies as NumPy scalars, which are not needed.
NUMPY_SCALARS = ("numpy.core.multiarray.scalar", "numpy._core.multiarray.scalar", "numpy.dtype")


def converted(file: Path) -> Stored:
    """Every tensor must be there, in its shape, and no other."""
    theirs = _state_dict(file)
    blocks = {found[1] for name in theirs if (found := re.match(r"transformer.layers.(\d+)", name))}
    if not blocks:
        raise FloorplanError(f"{file} is not LGT-Net's: it holds no transformer.")
    config = NetworkConfig(RESNET, len(blocks), pair_blocks=0, released=True)
    with torch.device("meta"):
        ours = Networks(config).state_dict()
    names = {name: _their_name(name) for name in ours}
    expected = {names[name]: _transposed(name, tensor) for name, tensor in ours.items()}
    # Their height compression has a bias before each batch norm. Ours takes it into the mean.
    biases = {
        name: names[name].replace("1.running_mean", "0.1.bias")
        for name in ours
        if name.startswith("features.") and name.endswith(".running_mean")
    }
    expected |= {bias: ours[name] for name, bias in biases.items()}
    for name in sorted(expected.keys() | theirs.keys()):
        if fault := tensor_fault(theirs.get(name), expected.get(name)):
            raise FloorplanError(f"{file} does not fit LGT-Net as released: {name} {fault}.")
    tensors = {
        name: _transposed(name, theirs[names[name]]).to(tensor.dtype, copy=True)
        for name, tensor in ours.items()
    }
    for name, bias in biases.items():
        tensors[name] -= theirs[bias]
    return Stored(config, tensors)


class _Unread:
    """Stands in for an object of the pickle, and keeps nothing of it."""

    def __init__(self, *arguments: object) -> None:
        del arguments

    def __setstate__(self, state: object) -> None:
        del state


def _state_dict(file: Path) -> dict[str, Tensor]:
    """Of a released file, which is a bare one, or of a training checkpoint."""
    stand_ins: list[Any] = [(_Unread, name) for name in NUMPY_SCALARS]
    try:
        with torch.serialization.safe_globals(stand_ins), warnings.catch_warnings(action="ignore"):
            found = torch.load(file, map_location="cpu", weights_only=True)
    except OSError as error:
        raise FloorplanError(f"Cannot read {file}: {error.strerror}.") from error
    except pickle.UnpicklingError as error:
        raise FloorplanError(
            f"{file} is no PyTorch checkpoint, or holds more than tensors and plain values. "
            "None of its code was run."
        ) from error
    except Exception as error:  # torch has no one error for a damaged file
        raise FloorplanError(f"{file} is no PyTorch checkpoint, or is cut short.") from error
    state = found.get("net", found) if isinstance(found, dict) else None
    if not isinstance(state, dict) or not all(
        isinstance(name, str) and isinstance(value, Tensor) for name, value in state.items()
    ):
        raise FloorplanError(f"{file} is not LGT-Net's: it holds no state dict.")
    return state


def _transposed(name: str, tensor: Tensor) -> Tensor:
    """Their tables of position biases have a column for each head, and ours a row."""
    return tensor.T if name.endswith(".table") else tensor


def _their_name(name: str) -> str:
    """A convolution that wraps round the panorama is the second item of a sequence there."""
    match name.split("."):
        case ["encoder", "conv1", kind]:
            parts = [BACKBONE, "conv1.1", kind]
        case ["encoder", "stages", stage, block, part, *rest]:
            part = "conv2.1" if part == "conv2" else part
            parts = [BACKBONE, f"layer{int(stage) + 1}", block, part, *rest]
        case ["encoder", *rest]:
            parts = [BACKBONE, *rest]
        case ["features", "stages", stage, layer, kind]:
            step, is_norm = divmod(int(layer), 3)
            parts = [COMPRESSION, stage, f"layer.{step}.layers", "1" if is_norm else "0.1", kind]
        case ["layout", "blocks", layer, part, *rest]:
            number, is_second = divmod(int(layer), 2)
            if part != "norm":
                within = "fn" if is_second or number % 2 else "fn.attend"
                part = f"{within}.{(FEED_FORWARD if is_second else ATTENTION)[part]}"
            parts = [f"transformer.layers.{number}.{is_second}", part, *rest]
        case [_, head, kind]:
            parts = [HEADS[head], kind]
    return ".".join(parts)
