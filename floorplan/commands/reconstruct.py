"""`reconstruct` and `layout`."""

from pathlib import Path
from typing import Annotated

import typer

from floorplan.commands.options import Device, DeviceOption, WeightsOption, load_predictor
from floorplan.errors import FloorplanError
from floorplan.output import check_writable, write_files
from floorplan.terminal import errors_as_one_line, print_summary, progress_bars
from floorplan.units import Units

DEFAULT_FOLDER = "floorplan"  # beside the photographs, so that no two homes share one
# Metres. Any tripod is within this, and the usual heights in feet, inches or centimetres are not.
MIN_HEIGHT, MAX_HEIGHT = 0.5, 2.5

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
        predictor = load_predictor(weights, device)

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
        predictor = load_predictor(weights, device)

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
