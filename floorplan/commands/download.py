"""`download`."""

from floorplan import api
from floorplan.commands.terminal import errors_as_one_line, progress_bars, say
from floorplan.core.choices import Device


def download() -> None:
    """Fetch the models that name rooms, check openings and find fixtures (1.4 GB), once."""
    from floorplan.models.siglip import files

    with errors_as_one_line():
        folder = files.download()
        predictor, eye = api.load_models(None, Device.AUTO, folder)
        loaders = [lambda: predictor.engine, *(eye.loaders if eye else ())]
        with progress_bars() as track:  # so that the first tour is as quick as any
            for load in track(loaders, "Preparing the models", len(loaders)):
                load()
        say("Ready:", str(folder), "green")
