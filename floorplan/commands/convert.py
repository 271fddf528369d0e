"""`convert`."""

from pathlib import Path
from typing import Annotated

import typer

from floorplan.commands.terminal import errors_as_one_line, say
from floorplan.core.errors import FloorplanError
from floorplan.core.output import check_writable, write_files
from floorplan.core.text import counted


def convert(
    checkpoint: Annotated[Path, typer.Argument(help="A .pkl file from LGT-Net's authors' code.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A new file. By default CHECKPOINT's, as .safetensors."),
    ] = None,
) -> None:
    """Turn an LGT-Net checkpoint into weights for `evaluate layout` and `train layout`."""
    from floorplan.models.lgt_net_checkpoints import converted
    from floorplan.models.storage import serialised

    with errors_as_one_line():
        out = out or checkpoint.parent / f"{checkpoint.stem}.safetensors"
        if out.exists():
            raise FloorplanError(f"{out} is there already: give -o a new file's name.")
        check_writable(out.parent)
        stored = converted(checkpoint)
        write_files(out.parent, {out.name: serialised(stored)})
        say(
            "Wrote", f"LGT-Net with {counted(stored.config.layout_blocks, 'block')}: {out}", "green"
        )
