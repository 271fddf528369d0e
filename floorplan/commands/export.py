"""`export` and `schema`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from floorplan.commands.options import CamerasOption, UnitsOption
from floorplan.commands.terminal import errors_as_one_line, print_written
from floorplan.core.choices import Format, formats_named
from floorplan.core.output import check_writable
from floorplan.core.units import Units


def export(
    plan: Annotated[Path, typer.Argument(help="A plan.json, or the folder that holds it.")],
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", "-f", help=f"{', '.join(Format)} or all. By default svg."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="By default the plan's own folder.")
    ] = None,
    units: UnitsOption = Units.METRIC,
    cameras: CamerasOption = False,
) -> None:
    """Draw a saved plan again, in any format."""
    from floorplan.core.plan import FloorPlan

    with errors_as_one_line():
        chosen = formats_named(formats or []) or [Format.SVG]
        file = plan / "plan.json" if plan.is_dir() else plan
        loaded, out = FloorPlan.load(file), out or file.parent
        check_writable(out)
        if out.resolve() == file.parent.resolve():  # the plan is there already
            chosen = [kind for kind in chosen if kind is not Format.JSON]
        print_written(loaded.export(out, chosen, units, cameras))


def schema() -> None:
    """Print the JSON Schema of plan.json."""
    from floorplan.export.schema import json_schema

    typer.echo(json.dumps(json_schema(), indent=1))
