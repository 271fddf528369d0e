"""What the commands show: progress, a summary, or one line of error."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from floorplan.core.errors import error_line
from floorplan.core.progress import Track
from floorplan.core.text import counted, printable
from floorplan.core.units import Units

if TYPE_CHECKING:
    from floorplan.core.plan import FloorPlan
    from floorplan.store.results import Written

MAX_NAMES = 6  # listed on one line; plan.json has them all


@contextmanager
def errors_as_one_line() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not (line := error_line(error)):
            raise
        say("Error:", line, "red", stderr=True)
        if details := getattr(error, "details", ""):
            typer.echo(details, err=True)
        raise typer.Exit(1) from error


@contextmanager
def progress_bars(shown: bool = True) -> Iterator[Track]:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, disable=not (shown and console.is_terminal)
    ) as progress:

        def track(items: Iterable[Any], stage: str, total: int) -> Iterable[Any]:
            return progress.track(items, total, description=stage) if total else items

        yield track


def print_summary(plan: FloorPlan, units: Units, written: Written) -> None:
    from floorplan.export.areas import home_areas

    for floor in plan.floors:
        contents = f"{counted(len(floor.rooms), 'room')}, {units.area(floor.area)}"
        if floor.joined:
            say(f"{floor.name}:", contents)
        else:
            names = _listed([camera.file for camera in floor.cameras])
            say(f"{floor.name}:", f"{contents}, drawn apart ({names})", "yellow")
            say("  Why:", f"{floor.apart_because}.")
        if guessed := [f"{r.name} ({units.area(r.area)})" for r in floor.rooms if r.is_guessed]:
            say("  Partly guessed:", ", ".join(guessed), "yellow")
        for advice in floor.advice:
            say("  To be sure of it:" if floor.joined else "  To mend it:", f"{advice}.")
    _, home = home_areas(plan)[-1]
    apart = {"garage": home.garage, "balcony": home.balcony}
    besides = "".join(f"; {kind} {units.area(area)}" for kind, area in apart.items() if area)
    outer = f"{units.area(home.external)} to outer faces"
    say("Area:", f"{units.area(home.internal)} gross internal, {outer}{besides}")
    placed, total = plan.placed
    rest = {"drawn apart": total - placed - len(plan.unplaced), "left out": len(plan.unplaced)}
    others = "".join(f", {count} {fate}" for fate, count in rest.items() if count)
    say("Panoramas placed:", f"{placed} of {total}{others}")
    for reason in dict.fromkeys(unplaced.reason for unplaced in plan.unplaced):
        names = _listed([entry.file for entry in plan.unplaced if entry.reason == reason])
        say("Left out:", f"{names} ({reason})", "yellow")
    advice = "; measure it and give --camera-height" if plan.scale.source == "estimated" else ""
    say("Scale:", plan.scale.describe(units) + advice, "yellow" * plan.scale.is_questioned)
    print_written(written)


def print_written(written: Written) -> None:
    for file in written.files:
        say("Wrote", str(file), "green")
    for file in written.removed:
        say("Removed", str(file), "yellow")
    for own, ours in written.kept.items():
        say("Kept", f"{own}, which is yours or was edited. The new one is {ours.name}.", "yellow")
    for note in written.notes:
        say("Note:", note, "yellow")


def print_skipped(skipped: Mapping[str, str]) -> None:
    """Every one by name: this is the only place where they are listed."""
    if skipped:
        say("Skipped:", f"{len(skipped)} broken or unusable", "yellow", stderr=True)
    for name, fault in sorted(skipped.items()):
        say("  skipped", f"{name}: {fault}", "yellow", stderr=True)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    return ", ".join(names[:MAX_NAMES]) + more


def say(lead: str, text: str, colour: str = "", stderr: bool = False) -> None:
    """One line, in which users' names are never read as markup."""
    console = Console(stderr=stderr, highlight=False)
    console.out(shown(lead, console), style=f"bold {colour}", end=" ")
    console.out(shown(text, console))


def shown(text: str, console: Console) -> str:
    return printable(text).encode(console.encoding, "replace").decode(console.encoding)
