"""Reconstructs homes as a user would, and scores them: whole, sparsely shot, or with a stranger."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, median

import numpy as np

from floorplan import pipeline
from floorplan.core.constraints import UNCONSTRAINED
from floorplan.core.progress import Track
from floorplan.core.tour import NoUsablePanorama, ObservedTour
from floorplan.datasets.ground_truth import GroundTruth, zind_ground_truth
from floorplan.datasets.tours import MALFORMED, fault_of
from floorplan.datasets.zind.tours import Zind
from floorplan.evaluation.plan import plan_tables, score_home, score_plan
from floorplan.evaluation.tables import Row, Tables, summary
from floorplan.frontend.cache import Cache
from floorplan.frontend.matching import match_pairs
from floorplan.frontend.selection import encode_shots
from floorplan.models.inference.predictor import Predictor
from floorplan.photos.preparing import level

FEWEST, MOST = 8, 12  # panoramas in a sparse tour

Home = list[tuple[GroundTruth, dict[str, Path]]]  # each floor, with its photographs by camera


@dataclass(frozen=True)
class Trials:
    estimate_scale: bool
    sparse: int  # random tours of each home's main floor
    seed: int  # of those
    strangers: Mapping[str, Path]  # panoramas of another home, each added alone
    all_pairs: bool = False


def evaluate_homes(homes: Iterable[Home], predictor: Predictor, trials: Trials) -> Tables:
    floors: dict[str, Row] = {}
    extra: Tables = {"sparse": {}, "strangers": {}}
    for home in homes:
        truths = [_flattened(truth) for truth, _ in home]
        own = {_flat(name): file for _, files in home for name, file in files.items()}
        strangers = {f"stranger {k}": file for k, file in enumerate(trials.strangers.values())}
        # Parts of a tour are cut from the whole, and must have all their pairs.
        all_pairs = trials.all_pairs or bool(trials.sparse or strangers)
        tour = observed(own | strangers, predictor, all_pairs)
        heights = (camera.height for truth in truths for camera in truth.cameras)
        height = None if trials.estimate_scale else median(heights)

        found = _found(tour.only(own), height)
        floors |= dict(
            zip((truth.name for truth in truths), score_home(found, truths), strict=True)
        )
        main = max(truths, key=lambda truth: len(truth.cameras))
        if trials.sparse:
            extra["sparse"][main.name] = _sparse(tour, main, height, trials)
        if strangers:
            joined = sum(_joins(tour.only({*own, name}), name, height) for name in strangers)
            extra["strangers"][main.name] = {"tours": len(strangers), "joined": joined}
    return plan_tables(floors) | {name: rows for name, rows in extra.items() if rows}


def observed(photos: Mapping[str, Path], predictor: Predictor, all_pairs: bool) -> ObservedTour:
    shots = encode_shots(photos, level, predictor, UNCONSTRAINED, Cache())
    return match_pairs(shots, predictor, UNCONSTRAINED, Cache(), all_pairs=all_pairs)


def zind_homes(dataset: Zind, track: Track) -> Iterator[Home]:
    count = 0
    for name in track(dataset.homes, "Homes", len(dataset.homes)):
        home = []
        for storey in dataset.storeys(name):
            if not storey.metric:
                dataset.skipped[storey.name] = "it has no scale"
                continue
            try:
                home.append(zind_ground_truth(storey))
            except MALFORMED as error:
                dataset.skipped[storey.name] = fault_of(error)
        if home:
            count += 1
            yield home
    dataset.require(count)


def _sparse(tour: ObservedTour, truth: GroundTruth, height: float | None, trials: Trials) -> Row:
    rng, rows = np.random.default_rng(trials.seed), []
    for _ in range(trials.sparse):
        chosen = rng.permutation(len(truth.cameras))[: rng.integers(FEWEST, MOST + 1)]
        cameras = tuple(truth.cameras[k] for k in chosen)
        found = _found(tour.only({camera.file for camera in cameras}), height)
        rows.append(score_plan(found, replace(truth, cameras=cameras)))
    return {
        "tours": len(rows),
        "right": summary((row["right"] for row in rows), fmean),
        "wrong_tours": sum(bool(row["wrong"]) for row in rows),
    }


def _joins(tour: ObservedTour, stranger: str, height: float | None) -> bool:
    groups = ([camera.file for camera in floor.cameras] for floor in _found(tour, height))
    return any(stranger in files and len(files) > 1 for files in groups)


def _found(tour: ObservedTour, height: float | None) -> list[GroundTruth]:
    try:
        return [GroundTruth.of(floor) for floor in pipeline.assemble(tour, height).floors]
    except NoUsablePanorama:
        return []


def _flattened(truth: GroundTruth) -> GroundTruth:
    return replace(truth, cameras=tuple(replace(c, file=_flat(c.file)) for c in truth.cameras))


def _flat(name: str) -> str:
    """A folder in a photograph's name might give its floor away."""
    return name.replace("/", " ")
