"""Exports the torch networks into OpenVINO's form, so that they are written only once.

Run it as a module after any change to the networks or to the shipped weights: see `topology`.
"""

import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from floorplan.core.output import zipped
from floorplan.models.files import SHIPPED
from floorplan.models.inference import topology
from floorplan.models.inference.cpu_engine import PAIR_BATCH
from floorplan.models.inference.graphs import PairGraph, PanoramaGraph
from floorplan.models.inference.runtime import OUTPUT, openvino
from floorplan.models.storage import load_networks


def converted(graph: nn.Module, *examples: Tensor) -> Any:
    """Its outputs bear the names that `graph` gives them."""
    program = torch.export.export(graph.eval(), examples)
    model = openvino.convert_model(program, input=[list(each.shape) for each in examples])
    for output, name in zip(model.outputs, program.call_spec.out_spec.context, strict=True):
        output.get_tensor().set_names({OUTPUT + name})
    return model


@torch.no_grad()
def exported(
    weights: Path, pair_batch: int, convert: Callable[[nn.Module, Tensor], Any] = converted
) -> tuple[str, dict[str, Any]]:
    """The backbone's name, and the models `encode` and, if the weights have it, `pair`."""
    networks = load_networks(weights).requires_grad_(False)
    shape = 1, networks.projection.rows, networks.projection.columns, 3
    models = {"encode": convert(PanoramaGraph(networks), torch.zeros(shape, dtype=torch.uint8))}
    if networks.pairs:
        _, *each = models["encode"].output(OUTPUT + "tokens").shape
        models["pair"] = convert(PairGraph(networks), torch.zeros(2 * pair_batch, *each))
    return networks.config.backbone, models


class _WeightsAsInputs(nn.Module):
    def __init__(self, graph: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.names, self.call = names, partial(torch.func.functional_call, graph)

    def forward(self, given: Tensor, *weights: Tensor) -> Any:
        return self.call(dict(zip(self.names, weights, strict=True)), given)


def _without_weights(graph: nn.Module, example: Tensor) -> Any:
    """But for those that a migration changes."""
    written = topology.as_written(SHIPPED)
    weights = {
        name: tensor
        for name, tensor in graph.state_dict().items()
        if np.array_equal(tensor, written.get(name.removeprefix("networks."), []))
    }
    model = converted(_WeightsAsInputs(graph, list(weights)), example, *weights.values())
    for parameter, name in zip(model.get_parameters()[1:], weights, strict=True):
        parameter.friendly_name = topology.WEIGHT + name.removeprefix("networks.")
    return model


def write_topology(file: Path) -> None:
    backbone, models = exported(SHIPPED, PAIR_BATCH, _without_weights)
    with TemporaryDirectory() as folder:
        for name, model in models.items():
            openvino.save_model(model, Path(folder, f"{name}.xml"), compress_to_fp16=False)
        entries = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    entries[topology.ORIGIN] = topology.origin(SHIPPED, PAIR_BATCH)
    entries[topology.BACKBONE] = backbone.encode()
    file.write_bytes(zipped(entries, zipfile.ZIP_DEFLATED))


if __name__ == "__main__":
    write_topology(topology.FILE)
