"""Runs the networks over a dataset, one floor at a time, and scores what they find."""

from collections.abc import Iterator
from pathlib import Path

from floorplan.core.progress import Track
from floorplan.core.threads import in_threads
from floorplan.datasets.doors.crops import DoorLabeller
from floorplan.datasets.doors.sets import FOLDERS, read_crops
from floorplan.datasets.tours import Dataset, Tour
from floorplan.datasets.zind.tours import Zind
from floorplan.evaluation.layout import Score, layout_tables, score_layout
from floorplan.evaluation.pose import pose_tables, score_pair
from floorplan.evaluation.tables import Tables, share
from floorplan.models.inference.predictor import Encoded, Predictor
from floorplan.photos.reading import UnusablePhoto
from floorplan.photos.unwrapping import load_panorama

CROP_BATCH = 32


def evaluate_layout(dataset: Dataset, predictor: Predictor, cuboid: bool, track: Track) -> Tables:
    def score(place: tuple[Tour, int]) -> Score | None:
        tour, k = place
        if not ((truth := tour.prism(k)) and (encoded := _encoded(dataset, predictor, tour, k))):
            return None
        return score_layout(encoded.layout, truth, cuboid, tour.subset)

    places = ((tour, k) for tour in _tours(dataset, track) for k in range(len(tour.shots)))
    scores = list(filter(None, in_threads(score, places)))
    dataset.require(len(scores))
    return layout_tables(scores)


def evaluate_pose(dataset: Zind, predictor: Predictor, track: Track) -> Tables:
    scores = []
    for tour in _tours(dataset, track):
        assert tour.overlap is not None
        places = [(tour, k) for k in range(len(tour.shots))]
        results = in_threads(lambda place: _encoded(dataset, predictor, *place), places)
        encoded = {k: result for k, result in enumerate(results) if result}
        indices = list(encoded)
        for match in predictor.match_all(list(encoded.values())):
            a, b = indices[match.a], indices[match.b]
            scores.append(score_pair(match, tour.shots[a], tour.shots[b], tour.overlap[a, b]))
    dataset.require(len(scores))
    return pose_tables(scores)


def evaluate_doors(folder: Path, judge: DoorLabeller, skipped: dict[str, str]) -> Tables:
    crops, said = read_crops(folder, skipped), []
    for first in range(0, len(crops), CROP_BATCH):
        said += judge.are_open([crop.pixels for crop in crops[first : first + CROP_BATCH]])
    right = [(c.is_open, c.is_open == answer) for c, answer in zip(crops, said, strict=True)]
    groups = {name: [hit for kind, hit in right if kind == key] for key, name in FOLDERS.items()}
    groups["all"] = [hit for _, hit in right]
    return {
        "doors": {
            name: {"doors": len(hits), "accuracy": share(sum(hits), len(hits))}
            for name, hits in groups.items()
        }
    }


def _tours(dataset: Dataset, track: Track) -> Iterator[Tour]:
    return dataset.walk(track(dataset.homes, "Homes", len(dataset.homes)))


def _encoded(dataset: Dataset, predictor: Predictor, tour: Tour, k: int) -> Encoded | None:
    try:
        return predictor.encode([load_panorama(tour.files[k]).pixels])[0]
    except UnusablePhoto as fault:
        dataset.skipped[tour.shots[k].name] = str(fault)
        return None
