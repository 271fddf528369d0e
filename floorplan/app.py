"""The commands. They import what is slow to load only once their input has passed its checks."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from floorplan.errors import FloorplanError
from floorplan.output import check_writable, write_files
from floorplan.terminal import errors_as_one_line, print_summary, progress_bars
from floorplan.units import Units

if TYPE_CHECKING:
    from floorplan.models.inference import Predictor

DEFAULT_FOLDER = "floorplan"  # beside the photographs, so that no two homes share one
# Metres. Any tripod is within this, and the usual heights in feet, inches or centimetres are not.
MIN_HEIGHT, MAX_HEIGHT = 0.5, 2.5


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


OutOption = Annotated[
    Path | None,
    typer.Option(
        "--out",
        "-o",
        help=f"Folder for the results. By default {DEFAULT_FOLDER}/ beside the photos.",
    ),
]
HeightOption = Annotated[
    float | None,
    typer.Option(
        metavar="METRES",
        help="From the floor to the lens. It sets the scale; else it is estimated.",
    ),
]
UnitsOption = Annotated[Units, typer.Option(help="For the drawing and the summary.")]
DeviceOption = Annotated[Device, typer.Option(help="auto takes a GPU where there is one.")]
WeightsOption = Annotated[
    Path | None,
    typer.Option(help="A .safetensors file or folder, in place of the shipped weights."),
]

app = typer.Typer(
    help="A floor plan and a 3D mesh from 360° photographs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def reconstruct(
    tour: Annotated[Path, typer.Argument(help="A folder of 360° photographs of one home.")],
    out: OutOption = None,
    camera_height: HeightOption = None,
    units: UnitsOption = Units.METRIC,
    device: DeviceOption = Device.AUTO,
    weights: WeightsOption = None,
) -> None:
    """Turn a folder of panoramas into plan.svg, plan.json and model.glb."""
    from floorplan.photos import find_photos

    with errors_as_one_line():
        _check_height(camera_height)
        photos = find_photos(tour)
        out = out or tour / DEFAULT_FOLDER
        check_writable(out)
        predictor = _load_predictor(weights, device)

        from floorplan import pipeline
        from floorplan.export.mesh import plan_glb
        from floorplan.export.plan_json import plan_json
        from floorplan.export.svg import plan_svg

        with progress_bars() as track:
            plan = pipeline.reconstruct(photos, predictor, camera_height, track)
        contents = {
            "plan.svg": plan_svg(plan, units),
            "plan.json": plan_json(plan),
            "model.glb": plan_glb(plan),
        }
        print_summary(plan, units, write_files(out, contents))


@app.command()
def layout(
    panorama: Annotated[Path, typer.Argument(help="One 360° photograph.")],
    out: OutOption = None,
    camera_height: HeightOption = None,
    units: UnitsOption = Units.METRIC,
    device: DeviceOption = Device.AUTO,
    weights: WeightsOption = None,
) -> None:
    """Write one panorama's room as JSON, SVG and a picture of its lines."""
    from floorplan.photos import OVERLAY_SUFFIX, UnusablePhoto, load_panorama

    with errors_as_one_line():
        _check_height(camera_height)
        try:
            photo = load_panorama(panorama)
        except UnusablePhoto as reason:
            raise FloorplanError(f"Cannot use {panorama}: {reason}.") from reason
        out = out or panorama.parent / DEFAULT_FOLDER
        check_writable(out)
        predictor = _load_predictor(weights, device)

        from floorplan import pipeline
        from floorplan.export.overlay import overlay_jpeg
        from floorplan.export.plan_json import plan_json
        from floorplan.export.svg import plan_svg

        plan, found = pipeline.single_room(panorama.name, photo, predictor, camera_height)
        contents = {
            f"{panorama.stem}.layout.svg": plan_svg(plan, units),
            f"{panorama.stem}.layout.json": plan_json(plan, found),
            f"{panorama.stem}{OVERLAY_SUFFIX}": overlay_jpeg(photo, found),
        }
        print_summary(plan, units, write_files(out, contents))


def _check_height(metres: float | None) -> None:
    if metres is not None and not MIN_HEIGHT <= metres <= MAX_HEIGHT:
        raise FloorplanError(
            f"--camera-height is in metres, from {MIN_HEIGHT} to {MAX_HEIGHT}: got {metres:g}."
        )


def _load_predictor(weights: Path | None, device: Device) -> "Predictor":
    from floorplan.models.devices import choose_device
    from floorplan.models.inference import Predictor
    from floorplan.models.storage import SHIPPED, load_networks

    return Predictor(load_networks(weights or SHIPPED), choose_device(device))
