"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from floorplan.models.inference import Predictor


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


DeviceOption = Annotated[Device, typer.Option(help="auto takes a GPU where there is one.")]
WeightsOption = Annotated[
    Path | None,
    typer.Option(help="A .safetensors file or folder, in place of the shipped weights."),
]

DoorWeightsOption = Annotated[
    Path | None,
    typer.Option(help="A door classifier for ZInD's doors, in place of the shipped one."),
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**31, help="For everything that is random.")]
SIMPLE_HELP = "Only ZInD's simple rooms, as LGT-Net takes them."


def load_predictor(weights: Path | None, device: Device) -> "Predictor":
    from floorplan.models.devices import choose_device
    from floorplan.models.inference import Predictor
    from floorplan.models.storage import SHIPPED, load_networks

    return Predictor(load_networks(weights or SHIPPED), choose_device(device))
