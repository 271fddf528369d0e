"""`download`."""

from floorplan.commands.terminal import errors_as_one_line, say


def download() -> None:
    """Fetch the models that name rooms, check openings and find fixtures (1.4 GB), once."""
    from floorplan.models.siglip import files

    with errors_as_one_line():
        say("Ready:", str(files.download()), "green")
