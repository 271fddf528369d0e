"""`train`."""

import math
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from floorplan.commands.calibrate import CalibrationOptions, calibrate_weights
from floorplan.commands.options import (
    SIMPLE_HELP,
    DeviceOption,
    DoorWeightsOption,
    SeedOption,
)
from floorplan.commands.terminal import errors_as_one_line, print_skipped, progress_bars, say
from floorplan.core.choices import Device
from floorplan.core.errors import FloorplanError
from floorplan.core.output import check_writable
from floorplan.datasets.choices import Layout
from floorplan.training.settings import Preset, Settings, Task

if TYPE_CHECKING:
    from floorplan.training.loop import Status

DEFAULT_MINUTES = 30


class Job(StrEnum):
    LAYOUT = Task.LAYOUT
    POSE = Task.POSE
    ALL = Task.ALL
    DOORS = Task.DOORS
    CALIBRATE = "calibrate"


def train(
    task: Annotated[
        Job,
        typer.Argument(
            help="The network to train. calibrate fits the solver to --weights. "
            "all is layout and pose, and then calibrate."
        ),
    ],
    data: Annotated[
        Path | None,
        typer.Option(help="ZInD, corner lists or door crops. Without it, generated homes."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="The run's folder. By default runs/TASK[-paper]."),
    ] = None,
    preset: Annotated[
        Preset, typer.Option(help="paper is LGT-Net and CoVisPose as published.")
    ] = Preset.DEFAULT,
    minutes: Annotated[
        float | None,
        typer.Option(help=f"The time budget. {DEFAULT_MINUTES} unless --steps is given."),
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="The budget in steps.")] = None,
    weights: Annotated[
        Path | None, typer.Option(help="Start from these, in place of the shipped weights.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start the task's networks anew.")] = False,
    freeze_encoder: Annotated[
        bool | None,
        typer.Option("--freeze-encoder/--tune-encoder", help="By default frozen on a CPU."),
    ] = None,
    blocks: Annotated[
        int | None,
        typer.Option(min=1, max=32, help="LGT-Net's. By default 6, or 8 for MatterportLayout."),
    ] = None,
    batch: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Panoramas or crops in each process's step.")
    ] = None,
    rate: Annotated[float, typer.Option(help="Multiplies the learning rates.")] = 1.0,
    layout: Annotated[
        Layout | None, typer.Option(help="ZInD's annotation. By default the preset's.")
    ] = None,
    simple: Annotated[bool | None, typer.Option("--simple/--all-rooms", help=SIMPLE_HELP)] = None,
    augment: Annotated[bool, typer.Option(help="Turn, mirror, stretch and relight --data.")] = True,
    door_weights: DoorWeightsOption = None,
    homes: Annotated[int, typer.Option(min=0, help="To calibrate on. 0 skips that.")] = 50,
    precision: Annotated[
        float, typer.Option(help="The share of joins by layout that must be right.")
    ] = 0.97,
    depth_factor: Annotated[
        float, typer.Option(help="Stored with the calibration: it multiplies every length.")
    ] = 1.0,
    seed: SeedOption = 0,
    device: DeviceOption = Device.AUTO,
) -> None:
    """Train a network. The same command again resumes it."""
    with errors_as_one_line():
        options = CalibrationOptions(data, homes, seed, precision, depth_factor, device)
        if task is Job.CALIBRATE:
            if weights is None or not homes:
                raise FloorplanError("Give the --weights to calibrate, and at least one home.")
            return calibrate_weights([weights], options)
    settings = Settings(
        task=Task(task),
        preset=preset,
        data=data,
        weights=weights,
        fresh=fresh,
        freeze_encoder=freeze_encoder,
        blocks=blocks,
        batch=batch,
        rate=rate,
        layout=layout,
        simple=simple,
        augment=augment,
        door_weights=door_weights,
        seed=seed,
    )
    with errors_as_one_line():
        for name, value in {"--minutes": minutes, "--rate": rate}.items():
            if value is not None and not 0 < value < math.inf:
                raise FloorplanError(f"{name} must be a number above 0: got {value:g}.")
        out = out or Path("runs", f"{task}-paper" if preset is Preset.PAPER else task)
        check_writable(out)
        minutes = minutes or (None if steps else DEFAULT_MINUTES)
        # The papers' weights are not for `reconstruct`, whose solver a calibration serves.
        calibrates = task is Job.ALL and preset is Preset.DEFAULT and homes
        if _train(settings, out, minutes, steps, device) and calibrates:
            _calibrate_run(out, options)


def _calibrate_run(out: Path, options: CalibrationOptions) -> None:
    """The weights are written by now, so data that cannot calibrate them is no failure."""
    from floorplan.models.calibration_file import is_calibrated
    from floorplan.training.run import SMALL_WEIGHTS

    copies = [out / SMALL_WEIGHTS, out]
    try:
        if not all(map(is_calibrated, copies)):
            calibrate_weights(copies, options)
    except FloorplanError as error:
        say("Not calibrated:", str(error), "yellow")


def _train(
    settings: Settings, out: Path, minutes: float | None, steps: int | None, device: Device
) -> bool:
    """Whether this is the process that wrote the weights."""
    from floorplan.models.devices import choose_device
    from floorplan.training.distributed import distributed_context
    from floorplan.training.loop import Budget
    from floorplan.training.run import Run

    with distributed_context(choose_device(device)) as context:
        with progress_bars(shown=context.is_main) as track:
            run = Run(settings, context, out, track)
        record, statuses = run.state.record, run.train(Budget(minutes, steps))
        if not context.is_main:
            for _ in statuses:
                pass
            return False
        say("Data:", "; ".join(run.data.notes))
        print_skipped(known := dict(run.data.skipped))
        if first := record.step:
            say("Resumed", f"at step {first}")
        _show(statuses)
        print_skipped({k: fault for k, fault in run.data.skipped.items() if k not in known})
        if record.step == first:
            say("Finished already:", "give more --minutes or --steps to go on", "yellow")
        iou = "" if record.best_iou is None else f", 3D IoU {record.best_iou:.3f}"
        say("Best:", f"step {record.best_step}{iou}, validation loss {record.best_loss:.3f}")
        for path in run.finish():
            say("Wrote", str(path), "green")
    return True


def _show(statuses: Iterator[Status]) -> None:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    hidden = not console.is_terminal
    with Progress(*columns, console=console, disable=hidden, transient=True) as progress:
        bar = progress.add_task("Validating", total=1)
        for status in statuses:
            loss = "" if math.isnan(status.loss) else f"loss {status.loss:.3f}, "
            progress.update(bar, completed=status.progress, description=f"{loss}step {status.step}")
            if validation := status.validation:
                figures = {"validation loss": validation.loss, **validation.scalars}
                line = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
                progress.stop()  # the line takes the bar's place
                say(f"Step {status.step}:", loss + line)
                progress.start()
