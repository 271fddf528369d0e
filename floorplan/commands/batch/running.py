"""Runs a batch, with a line for each tour as it ends and a table of them all."""

from collections import Counter
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from floorplan.commands.batch.cluster import outcomes_on_ray
from floorplan.commands.batch.jobs import Job
from floorplan.commands.batch.outcomes import Outcome, outcomes_here
from floorplan.commands.terminal import say, shown
from floorplan.models.files import SHIPPED, weight_files

COLOURS = {"done": "green", "skipped": "", "failed": "red"}


def run_batch(jobs: Sequence[Job], ray: str | None) -> bool:
    """Whether no tour failed."""
    weight_files(jobs[0].options.weights or SHIPPED)  # a mistake that every tour would repeat
    outcomes = {}
    for outcome in outcomes_on_ray(jobs, ray) if ray else outcomes_here(jobs):
        outcomes[outcome.job] = outcome
        lead = f"[{len(outcomes)}/{len(jobs)}] {outcome.status}"
        remark = f": {outcome.remark}" if outcome.remark else f": wrote {outcome.job.out}"
        say(lead, outcome.job.name + remark, COLOURS[outcome.status], stderr=True)
    console = Console(width=300)
    console.print(_table([outcomes[job] for job in jobs], console))
    counts = Counter[str](outcome.status for outcome in outcomes.values())
    say("Tours:", ", ".join(f"{counts[status]} {status}" for status in COLOURS))
    return not counts["failed"]


def _table(outcomes: Sequence[Outcome], console: Console) -> Table:
    table = Table("Tour", "Result", box=box.SIMPLE_HEAD)
    for heading in "Floors", "Rooms", "Sum of room areas", "Placed", "Seconds":
        table.add_column(heading, justify="right")
    table.add_column("")
    for outcome in outcomes:
        figures = ["-"] * 5
        if totals := outcome.totals:
            area = outcome.job.options.units.area(totals.area)
            placed = f"{totals.placed} of {totals.pictures}"
            figures = [
                str(totals.floors),
                str(totals.rooms),
                area,
                placed,
                f"{outcome.seconds:.1f}",
            ]
        cells = outcome.job.name, outcome.status, *figures, outcome.remark
        table.add_row(*(Text(shown(cell, console)) for cell in cells))
    return table
