"""`download`."""

from floorplan.commands.terminal import errors_as_one_line, say


def download() -> None:
    """Fetch the model that names rooms and checks doors and windows (813 MB). Once is enough."""
    from floorplan.models.siglip import files

    with errors_as_one_line():
        say("Ready:", str((files.find_weights() or files.download()).parent), "green")
