"""`reconstruct` and `layout`."""

from pathlib import Path
from typing import Annotated

import typer

from floorplan import api
from floorplan.commands.batch.jobs import DEFAULT_FOLDER, Options, job_inputs, jobs_for, run_job
from floorplan.commands.options import CamerasOption, DeviceOption, UnitsOption, WeightsOption
from floorplan.commands.terminal import errors_as_one_line, print_summary, progress_bars
from floorplan.core.choices import ALWAYS, DEFAULT_FORMATS, Device, Format, formats_named
from floorplan.core.errors import FloorplanError
from floorplan.core.output import check_writable
from floorplan.core.units import Units

OutOption = Annotated[
    Path | None,
    typer.Option(
        "--out",
        "-o",
        help=f"Folder for the results. By default {DEFAULT_FOLDER}/ beside the photos.",
    ),
]
HeightOption = Annotated[
    str | None,
    typer.Option(
        metavar="METRES",
        help="From the floor to the lens. It sets the scale; else it is estimated.",
    ),
]
SecondLookOption = Annotated[
    bool, typer.Option(help="Check names, doors and windows with the downloaded model.")
]
LookModelOption = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="That model, if it lies elsewhere.")
]
FormatOption = Annotated[
    list[str] | None,
    typer.Option(
        "--format",
        "-f",
        help=f"More files: {', '.join(f for f in Format if f not in DEFAULT_FORMATS)} or all.",
    ),
]


def reconstruct(
    tours: Annotated[
        list[Path], typer.Argument(help="Folders of 360° photographs, one for each home.")
    ],
    out: OutOption = None,
    camera_height: HeightOption = None,
    units: UnitsOption = Units.METRIC,
    formats: FormatOption = None,
    cameras: CamerasOption = False,
    report: Annotated[bool, typer.Option(help="Write report.html.")] = True,
    device: DeviceOption = Device.AUTO,
    weights: WeightsOption = None,
    second_look: SecondLookOption = True,
    look_model: LookModelOption = None,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Share the tours out on Ray: auto, or a cluster's."),
    ] = None,
) -> None:
    """Turn a folder of panoramas into plan.svg, plan.json, model.glb and report.html."""
    with errors_as_one_line():
        chosen = formats_named([*(DEFAULT_FORMATS if report else ALWAYS), *(formats or [])])
        height, look = typed_height(camera_height), second_look and (look_model or True)
        options = Options(height, units, tuple(chosen), cameras, device, weights, look)
        jobs = jobs_for(tours, out, options)
        if len(jobs) > 1 or ray:
            from floorplan.commands.batch.running import run_batch

            raise typer.Exit(0 if run_batch(jobs, ray) else 1)
        with progress_bars() as track:
            plan, written = run_job(jobs[0], *job_inputs(jobs[0]), track)
        print_summary(plan, units, written)


def layout(
    panorama: Annotated[Path, typer.Argument(help="One 360° photograph.")],
    out: OutOption = None,
    camera_height: HeightOption = None,
    units: UnitsOption = Units.METRIC,
    device: DeviceOption = Device.AUTO,
    weights: WeightsOption = None,
) -> None:
    """Write one panorama's room as JSON, SVG and a picture of its lines."""
    from floorplan.export.drawing.floors import DrawingOptions
    from floorplan.export.formats import PlanFiles
    from floorplan.export.overlay import overlay_jpeg
    from floorplan.export.plan_json import plan_json
    from floorplan.photos.finding import OVERLAY_SUFFIX
    from floorplan.store.layout_files import publish_layout

    with errors_as_one_line():
        out = out or panorama.parent / DEFAULT_FOLDER
        check_writable(out)
        plan, found, level = api.single_room(panorama, typed_height(camera_height), weights, device)
        contents = {
            f"{panorama.stem}.layout.svg": PlanFiles(plan, DrawingOptions(units)).svg()["plan.svg"],
            f"{panorama.stem}.layout.json": plan_json(plan, found),
            f"{panorama.stem}{OVERLAY_SUFFIX}": overlay_jpeg(level.pixels, found),
        }
        print_summary(plan, units, publish_layout(out, contents, level.pixels))


def typed_height(typed: str | None) -> float | None:
    """A bare number is metres. `1,45`, `145 cm` and `4' 9"` are read too."""
    from floorplan.corrections.lengths import metres_of

    if typed is None:
        return None
    try:
        metres = float(typed.replace(",", "."))
    except ValueError:
        try:
            metres = metres_of(typed)
        except ValueError:
            raise FloorplanError(
                f"The camera height is in metres, such as 1.45: got {typed}."
            ) from None
    api.check_height(metres)
    return metres
