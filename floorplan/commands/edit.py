"""`edit`."""

import signal
import webbrowser
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from floorplan.commands.batch.jobs import Options, job_inputs, jobs_for, run_job
from floorplan.commands.options import DeviceOption, UnitsOption, WeightsOption
from floorplan.commands.reconstruct import (
    HeightOption,
    LookModelOption,
    OutOption,
    SecondLookOption,
    typed_height,
)
from floorplan.commands.terminal import errors_as_one_line, print_written, progress_bars, say
from floorplan.core.choices import ALWAYS, DEFAULT_FORMATS, Device
from floorplan.core.errors import FloorplanError
from floorplan.core.output import check_writable
from floorplan.core.units import Units


def edit(
    tour: Annotated[Path, typer.Argument(help="A folder of 360° photographs.")],
    out: OutOption = None,
    camera_height: HeightOption = None,
    units: UnitsOption = Units.METRIC,
    device: DeviceOption = Device.AUTO,
    weights: WeightsOption = None,
    second_look: SecondLookOption = True,
    look_model: LookModelOption = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Mend a plan in the browser. Each edit is saved in the tour's corrections.txt."""
    from floorplan.editor.server import serve
    from floorplan.editor.session import Session, Settings

    with errors_as_one_line():
        look = second_look and (look_model or True)
        [job] = jobs_for([tour], out, Options(None, units, (), False, device, weights, look))
        for folder in tour, job.out:
            check_writable(folder)
        height = typed_height(camera_height) or _earlier_height(job.out)
        # A folder of results that was made without the report stays without.
        has_report = (job.out / "report.html").exists() or not (job.out / "plan.json").exists()
        formats = DEFAULT_FORMATS if has_report else ALWAYS
        job = replace(job, options=replace(job.options, camera_height=height, formats=formats))
        with progress_bars() as track:
            session = Session(Settings(tour, job.out, height, units, weights, device, look), track)

        def publish() -> None:
            print_written(run_job(job, *job_inputs(job))[1])

        def show(address: str) -> None:
            say("Editing:", address, "green")
            say(
                "Edits are saved as you make them.",
                "Press Ctrl-C to finish, and write the results.",
            )
            if browser:
                webbrowser.open(address)

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            serve(session, port, show, publish)
        publish()


def _earlier_height(results: Path) -> float | None:
    """The one that `reconstruct` was given, so that editing changes no length unasked."""
    from floorplan.export.plan_json import read_plan

    try:
        scale = read_plan(results / "plan.json", quietly=True).scale
    except FloorplanError:
        return None
    return scale.camera_height if scale.source == "given" else None
