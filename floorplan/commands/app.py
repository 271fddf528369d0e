"""The command line."""

import typer

from floorplan.commands import (
    convert,
    download,
    edit,
    evaluate,
    export,
    make_data,
    reconstruct,
    train,
)

app = typer.Typer(
    help="A floor plan and a 3D mesh from 360° photographs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(reconstruct.reconstruct)
app.command()(reconstruct.layout)
app.command()(edit.edit)
app.command()(export.export)
app.command()(export.schema)
app.command()(download.download)
app.command()(train.train)
app.command()(convert.convert)
app.add_typer(evaluate.app, name="evaluate")
app.command()(make_data.generate)
app.command()(make_data.crops)
