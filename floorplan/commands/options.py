"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from floorplan.core.choices import Device
from floorplan.core.units import Units

UnitsOption = Annotated[
    Units, typer.Option(case_sensitive=False, help="For drawings, the table and the summary.")
]
CamerasOption = Annotated[bool, typer.Option("--cameras", help="Show the drawing's camera layer.")]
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
