"""`generate` and `crops`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from floorplan.commands.options import DeviceOption, DoorWeightsOption, SeedOption
from floorplan.commands.terminal import errors_as_one_line, print_skipped, progress_bars, say
from floorplan.core.choices import Device
from floorplan.core.errors import FloorplanError
from floorplan.core.output import check_writable
from floorplan.core.progress import Track, untracked
from floorplan.core.text import counted

GENERATED_WIDTH = 1024  # pixels: what the networks take in


def generate(
    out: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    homes: Annotated[int, typer.Option(min=1, help="With more than one, each has a folder.")] = 1,
    seed: SeedOption = 0,
    width: Annotated[int, typer.Option(min=512, max=4096, help="Of each panorama.")] = 2048,
    device: DeviceOption = Device.AUTO,
) -> None:
    """Write a generated home, with its panoramas and its truth, in ZInD's form."""
    with errors_as_one_line():
        _check_new(out)
        with progress_bars() as track:
            if homes == 1:
                count = _write_home(out, seed, width, device, track)
            else:
                count = write_homes(out, homes, seed, width, device, track)
        say("Wrote", f"{counted(homes, 'home')}, {counted(count, 'panorama')}: {out}", "green")


def crops(
    data: Annotated[Path, typer.Argument(help="A dataset in ZInD's form. Its train split is cut.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="A new or empty folder.")],
    homes: Annotated[int, typer.Option(min=1, help="How many homes to cut, at most.")] = 50,
    door_weights: DoorWeightsOption = None,
    device: DeviceOption = Device.AUTO,
) -> None:
    """Cut doors out of panoramas into open/ and closed/, to correct for `train doors`."""
    from floorplan.datasets.choices import Split
    from floorplan.datasets.doors.crops import DoorLabeller
    from floorplan.datasets.doors.sets import write_crops
    from floorplan.datasets.folders import open_zind
    from floorplan.models.devices import choose_device

    with errors_as_one_line():
        _check_new(out)
        dataset = open_zind(
            data, Split.TRAIN, judge=DoorLabeller(door_weights, choose_device(device))
        )
        chosen = dataset.homes[:homes]
        with progress_bars() as track:
            tours = dataset.walk(track(chosen, "Homes", len(chosen)))
            count = sum(write_crops(tour, out, dataset.skipped) for tour in tours)
        dataset.require(count)
        print_skipped(dataset.skipped)
        say("Wrote", f"{counted(count, 'crop')}: {out}. Move those that are misfiled.", "green")


@contextmanager
def dataset_folder(
    data: Path | None, homes: int, seed: int, device: Device
) -> Iterator[tuple[Path, Track]]:
    """The user's dataset, or generated homes that last as long as this block."""
    with progress_bars() as track, TemporaryDirectory() as scratch:
        if data is None:
            write_homes(Path(scratch), homes, seed, GENERATED_WIDTH, device, track)
        yield data or Path(scratch), track


def write_homes(out: Path, homes: int, seed: int, width: int, device: Device, track: Track) -> int:
    """Each in a folder named by its own seed. Returns the number of panoramas."""
    seeds = track(range(seed, seed + homes), "Generating homes", homes)
    return sum(_write_home(out / f"{own:04}", own, width, device, untracked) for own in seeds)


def _write_home(folder: Path, seed: int, width: int, device: Device, track: Track) -> int:
    from floorplan.datasets.generated.writer import write_home
    from floorplan.models.devices import choose_device

    return write_home(folder, seed, choose_device(device), width, track)


def _check_new(folder: Path) -> None:
    check_writable(folder)
    if any(folder.glob("[!.]*")):
        raise FloorplanError(f"{folder} is not empty: choose a new folder.")
