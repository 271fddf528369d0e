"""`train calibrate`, which also ends `train all`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from floorplan.commands.make_data import dataset_folder
from floorplan.commands.terminal import print_skipped, say
from floorplan.core.choices import Device
from floorplan.core.errors import FloorplanError
from floorplan.core.output import check_writable
from floorplan.core.text import counted

if TYPE_CHECKING:
    from floorplan.evaluation.homes import Home
    from floorplan.models.inference.predictor import Predictor
    from floorplan.training.calibrating import Surveyed

DEPTH_FACTORS = 0.9, 1.1


@dataclass(frozen=True)
class CalibrationOptions:
    data: Path | None
    homes: int
    seed: int
    precision: float
    depth_factor: float
    device: Device

    def __post_init__(self) -> None:
        if not 0.5 <= self.precision < 1:
            raise FloorplanError(f"--precision is from 0.5 to under 1: got {self.precision:g}.")
        least, most = DEPTH_FACTORS
        if not least <= self.depth_factor <= most:
            raise FloorplanError(
                f"--depth-factor is from {least} to {most}: got {self.depth_factor:g}."
            )


def calibrate_weights(copies: Sequence[Path], options: CalibrationOptions) -> None:
    """Measures the first of these copies of one set of weights, and writes beside each."""
    from itertools import islice

    from floorplan.core.calibration import Calibration
    from floorplan.datasets.choices import Split
    from floorplan.datasets.folders import open_zind
    from floorplan.evaluation.homes import zind_homes
    from floorplan.models.calibration_file import calibration_file, write_calibration
    from floorplan.models.inference.predictor import Predictor
    from floorplan.training.calibrating import calibrate

    predictor = Predictor(copies[0], options.device, Calibration())
    check_writable(calibration_file(copies[0]).parent)
    with dataset_folder(options.data, options.homes, options.seed, options.device) as (
        folder,
        track,
    ):
        dataset = open_zind(folder, Split.VAL if options.data else Split.TEST)
        homes = list(_surveyed(islice(zind_homes(dataset, track), options.homes), predictor))
        found, figures = calibrate(homes, options.precision, options.seed, track)
    print_skipped(dataset.skipped)

    kind = f"of {options.data.resolve().name}" if options.data else "generated"
    fitted_on = f"{counted(len(homes), 'home')} {kind}, seed {options.seed}"
    fitted_on += f", at a precision of {options.precision:g}"
    say("Calibrated", f"on {fitted_on}: " + ", ".join(f"{n} {what}" for what, n in figures.items()))
    for weights in copies:
        file = write_calibration(
            weights, replace(found, depth_factor=options.depth_factor), fitted_on
        )
        say("Wrote", str(file), "green")


def _surveyed(homes: Iterator[Home], predictor: Predictor) -> Iterator[Surveyed]:
    from floorplan.evaluation.homes import observed
    from floorplan.training.calibrating import Surveyed

    for home in homes:
        photos = {name: file for _, files in home for name, file in files.items()}
        cameras = {c.file: (k, c) for k, (truth, _) in enumerate(home) for c in truth.cameras}
        tour = observed(photos, predictor, all_pairs=True)
        if tour.files:
            yield Surveyed(replace(tour, pictures={}), cameras)
