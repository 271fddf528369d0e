"""Exports the torch networks into OpenVINO's form, so that they are written only once."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from floorplan.models.inference.graphs import PairGraph, PanoramaGraph
from floorplan.models.inference.runtime import OUTPUT, openvino
from floorplan.models.storage import load_networks


@torch.no_grad()
def exported(weights: Path, pair_batch: int) -> tuple[str, dict[str, Any]]:
    """The backbone's name, and the models `encode` and, if the weights have it, `pair`."""
    networks = load_networks(weights).requires_grad_(False)
    shape = 1, networks.projection.rows, networks.projection.columns, 3
    models = {"encode": converted(PanoramaGraph(networks), torch.zeros(shape, dtype=torch.uint8))}
    if networks.pairs:
        _, *each = models["encode"].output(OUTPUT + "tokens").shape
        models["pair"] = converted(PairGraph(networks), torch.zeros(2 * pair_batch, *each))
    return networks.config.backbone, models


def converted(graph: nn.Module, example: Tensor) -> Any:
    """Its outputs bear the names that `graph` gives them."""
    program = torch.export.export(graph.eval(), (example,))
    model = openvino.convert_model(program, input=[list(example.shape)])
    for output, name in zip(model.outputs, program.call_spec.out_spec.context, strict=True):
        output.get_tensor().set_names({OUTPUT + name})
    return model
