"""`evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from floorplan.commands.make_data import dataset_folder
from floorplan.commands.options import (
    SIMPLE_HELP,
    DeviceOption,
    DoorWeightsOption,
    SeedOption,
    WeightsOption,
)
from floorplan.commands.tables import print_report
from floorplan.commands.terminal import errors_as_one_line, progress_bars
from floorplan.core.choices import Device
from floorplan.datasets.choices import Layout, Split

DataOption = Annotated[Path | None, typer.Option(help="The dataset. Without it, generated homes.")]
SplitOption = Annotated[Split, typer.Option(help="The part of the dataset.")]
HomesOption = Annotated[int, typer.Option(min=1, help="Homes to generate, without --data.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]

app = typer.Typer(help="Measure weights against a dataset's truth.", no_args_is_help=True)


@app.command()
def layout(
    data: DataOption = None,
    split: SplitOption = Split.TEST,
    layout: Annotated[Layout, typer.Option(help="ZInD's annotation.")] = Layout.VISIBLE,
    simple: Annotated[bool, typer.Option("--simple", help=SIMPLE_HELP)] = False,
    cuboid: Annotated[bool, typer.Option("--cuboid", help="Square rooms to four corners.")] = False,
    weights: WeightsOption = None,
    homes: HomesOption = 2,
    seed: SeedOption = 0,
    device: DeviceOption = Device.AUTO,
    as_json: JsonOption = False,
) -> None:
    """Each panorama's room: IoU, depth, corner and pixel errors."""
    from floorplan.datasets.folders import open_dataset
    from floorplan.evaluation.runs import evaluate_layout
    from floorplan.models.inference.predictor import Predictor

    with errors_as_one_line():
        predictor = Predictor(weights, device)
        with dataset_folder(data, homes, seed, device) as (folder, track):
            dataset = open_dataset(folder, split if data else Split.TEST, layout, simple, None)
            tables = evaluate_layout(dataset, predictor, cuboid, track)
        print_report(tables, dataset.skipped, dataset.caveat if data else "", as_json)


@app.command()
def pose(
    data: DataOption = None,
    split: SplitOption = Split.TEST,
    weights: WeightsOption = None,
    door_weights: DoorWeightsOption = None,
    homes: HomesOption = 2,
    seed: SeedOption = 0,
    device: DeviceOption = Device.AUTO,
    as_json: JsonOption = False,
) -> None:
    """Every pair of a floor: pose errors by overlap, and how well overlap is told."""
    from floorplan.datasets.doors.crops import DoorLabeller
    from floorplan.datasets.folders import open_zind
    from floorplan.evaluation.runs import evaluate_pose
    from floorplan.models.devices import choose_device
    from floorplan.models.inference.predictor import Predictor

    with errors_as_one_line():
        predictor = Predictor(weights, device)
        judge = DoorLabeller(door_weights, choose_device(device))
        with dataset_folder(data, homes, seed, device) as (folder, track):
            dataset = open_zind(folder, split if data else Split.TEST, judge=judge)
            tables = evaluate_pose(dataset, predictor, track)
        print_report(tables, dataset.skipped, dataset.caveat if data else "", as_json)


@app.command()
def plan(
    data: DataOption = None,
    split: SplitOption = Split.TEST,
    estimate_scale: Annotated[
        bool, typer.Option("--estimate-scale", help="Withhold the true camera height.")
    ] = False,
    sparse: Annotated[
        int, typer.Option(min=0, help="Also score this many random tours of 8 to 12 panoramas.")
    ] = 0,
    strangers: Annotated[
        Path | None, typer.Option(help="Also add each panorama of this other home, one at a time.")
    ] = None,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="Match every pair, however large the tour.")
    ] = False,
    weights: WeightsOption = None,
    homes: HomesOption = 2,
    seed: SeedOption = 0,
    device: DeviceOption = Device.AUTO,
    as_json: JsonOption = False,
) -> None:
    """Whole homes, as `reconstruct` draws them: cameras, rooms, doors and windows."""
    from floorplan.datasets.folders import open_zind
    from floorplan.datasets.ground_truth import TRUTH, TRUTH_FORM, read_ground_truth
    from floorplan.evaluation.homes import Trials, evaluate_homes, zind_homes
    from floorplan.models.inference.predictor import Predictor
    from floorplan.photos.finding import find_photos

    with errors_as_one_line():
        others = find_photos(strangers).photos if strangers else {}
        trials = Trials(estimate_scale, sparse, seed, others, all_pairs)
        predictor = Predictor(weights, device)
        if data and (data / TRUTH).exists():
            with progress_bars() as track:
                tables = evaluate_homes(
                    track([read_ground_truth(data)], "Homes", 1), predictor, trials
                )
            return print_report(tables, {}, "", as_json)
        with dataset_folder(data, homes, seed, device) as (folder, track):
            dataset = open_zind(folder, split if data else Split.TEST, other_form=TRUTH_FORM)
            tables = evaluate_homes(zind_homes(dataset, track), predictor, trials)
        print_report(tables, dataset.skipped, dataset.caveat if data else "", as_json)


@app.command()
def doors(
    data: Annotated[Path, typer.Option(help="A folder with crops in open/ and closed/.")],
    weights: WeightsOption = None,
    device: DeviceOption = Device.AUTO,
    as_json: JsonOption = False,
) -> None:
    """The door classifier, on labelled crops."""
    from floorplan.datasets.doors.crops import DoorLabeller
    from floorplan.evaluation.runs import evaluate_doors
    from floorplan.models.devices import choose_device

    with errors_as_one_line():
        skipped: dict[str, str] = {}
        tables = evaluate_doors(data, DoorLabeller(weights, choose_device(device)), skipped)
        print_report(tables, skipped, "", as_json)
