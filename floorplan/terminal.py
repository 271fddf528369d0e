"""What the commands show: progress, a summary, or one line of error."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from floorplan.errors import FloorplanError
from floorplan.text import counted, printable
from floorplan.units import Units

if TYPE_CHECKING:
    from floorplan.pipeline import Track
    from floorplan.plan import FloorPlan

MAX_NAMES = 6  # listed on one line; plan.json has them all


@contextmanager
def errors_as_one_line() -> Iterator[None]:
    try:
        yield
    except (FloorplanError, OSError) as error:
        _say("Error:", str(error), "red", stderr=True)
        raise typer.Exit(1) from error


@contextmanager
def progress_bars() -> Iterator["Track"]:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:

        def track(items: Iterable[Any], stage: str, total: int) -> Iterable[Any]:
            return progress.track(items, total, description=stage) if total else items

        yield track


def print_summary(plan: "FloorPlan", units: Units, files: Sequence[Path]) -> None:
    for floor in plan.floors:
        contents = f"{counted(len(floor.rooms), 'room')}, {units.area(floor.area)}"
        if floor.joined:
            _say(f"{floor.name}:", contents)
        else:
            names = _listed([camera.file for camera in floor.cameras])
            _say(f"{floor.name}:", f"{contents}, drawn apart ({names})", "yellow")
    placed = sum(len(floor.cameras) for floor in plan.floors if floor.joined)
    total = sum(len(floor.cameras) for floor in plan.floors) + len(plan.unplaced)
    _say("Panoramas placed:", f"{placed} of {total}")
    for reason in dict.fromkeys(unplaced.reason for unplaced in plan.unplaced):
        names = _listed([entry.file for entry in plan.unplaced if entry.reason == reason])
        _say("Left out:", f"{names} ({reason})", "yellow")
    advice = "; measure it and give --camera-height" if plan.scale.source == "estimated" else ""
    _say("Scale:", plan.scale.describe(units) + advice)
    for file in files:
        _say("Wrote", str(file), "green")


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    return ", ".join(names[:MAX_NAMES]) + more


def _say(lead: str, text: str, colour: str = "", stderr: bool = False) -> None:
    """One line, in which users' names are never read as markup."""
    console = Console(stderr=stderr, highlight=False)
    console.out(lead, style=f"bold {colour}", end=" ")
    console.out(printable(text).encode(console.encoding, "replace").decode(console.encoding))
