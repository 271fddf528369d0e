"""The shipped networks, exported beforehand, so that a first run needs no torch.

The file holds OpenVINO's graphs with each weight as an input. `exporting` writes it.
"""

from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from floorplan.core.digests import code_digest, digest_of
from floorplan.core.geometry import Floats
from floorplan.core.output import unzipped
from floorplan.models.files import SCALE, weight_files, weights_digest
from floorplan.models.inference.runtime import openvino

FILE = Path(__file__).with_name("topology.zip")
ORIGIN, BACKBONE = "origin", "backbone"  # its entries, beside each graph's .xml and .bin
WEIGHT = "weight:"  # begins the name of such an input
SOURCES = "networks", "devices", "projection", "inference.graphs", "inference.exporting"


def origin(weights: Path, pair_batch: int) -> bytes:
    """A digest of all that an export depends on."""
    code = code_digest(*(f"floorplan.models.{source}" for source in SOURCES))
    return digest_of(weights_digest(weights), code, str(pair_batch)).encode()


def as_written(weights: Path) -> dict[str, Floats]:
    """Their tensors, neither checked nor migrated."""
    stored = {name: t for file in weight_files(weights) for name, t in load_file(file).items()}
    return {name: t.astype(np.float32) * stored.get(name + SCALE, 1) for name, t in stored.items()}


def stored_export(weights: Path, pair_batch: int) -> tuple[str, dict[str, Any]] | None:
    """What `exported` would give, if the file was made from these weights and this code."""
    entries = unzipped(FILE)
    if entries.get(ORIGIN) != origin(weights, pair_batch):
        return None
    tensors = as_written(weights)

    def with_weights(graph: str) -> Any:
        rest = openvino.Tensor(np.frombuffer(entries[f"{graph}.bin"], np.uint8).copy())
        model = openvino.Core().read_model(entries[f"{graph}.xml"], rest)
        for parameter in model.get_parameters()[1:]:
            values = tensors[parameter.friendly_name.removeprefix(WEIGHT)]
            parameter.output(0).replace(openvino.op.Constant(values).output(0))
            model.remove_parameter(parameter)
        return model

    graphs = [name.removesuffix(".xml") for name in entries if name.endswith(".xml")]
    return entries[BACKBONE].decode(), {graph: with_weights(graph) for graph in graphs}
