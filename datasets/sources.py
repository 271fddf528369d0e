"""Random samples of panoramas to train on, from a dataset on disk or from generated homes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from floorplan.core.errors import FloorplanError
from floorplan.core.observations import SceneClass
from floorplan.datasets.augment import Augmentation
from floorplan.datasets.shots import Shot
from floorplan.datasets.tours import Dataset, Tour
from floorplan.models.devices import as_images
from floorplan.models.projection import Projection
from floorplan.photos.reading import UnusablePhoto
from floorplan.photos.unwrapping import load_panorama

GROUP = 14  # panoramas taken from one floor, at most: 91 pairs
NEIGHBOURLY = 0.75  # the chance that a group's next panorama overlaps one that it has
MAX_EMPTY_DRAWS = 50  # in a row; past this the pictures are not just unlucky


@dataclass(frozen=True, eq=False)
class Sample:
    """It can be made in another process: its pictures reach the device only when asked for."""

    shots: tuple[Shot, ...]
    pairs: tuple[tuple[int, int], ...]  # those whose overlap is known, be it none
    painters: tuple[Callable[[torch.device], Tensor], ...]
    skipped: Mapping[str, str] = field(default_factory=dict)  # pictures that could not be read

    def images(self, device: torch.device) -> Tensor:
        """[shots, 3, rows, columns] in 0..1."""
        return torch.cat([paint(device) for paint in self.painters])

    def __add__(self, other: Sample) -> Sample:
        first = len(self.shots)
        return Sample(
            self.shots + other.shots,
            self.pairs + tuple((first + a, first + b) for a, b in other.pairs),
            self.painters + other.painters,
            {**self.skipped, **other.skipped},
        )


NOTHING = Sample((), (), ())


class Source(Protocol):
    def draw(self, count: int, rng: np.random.Generator) -> Sample: ...


@dataclass(frozen=True)
class GeneratedSource:
    """Every home is new, so none needs augmenting."""

    projection: Projection

    def draw(self, count: int, rng: np.random.Generator) -> Sample:
        from floorplan.datasets.generated.photography import photograph
        from floorplan.datasets.generated.shoots import training_shoot

        sample = NOTHING
        while missing := count - len(sample.shots):
            shoot = training_shoot(int(rng.integers(2**62)), min(missing, GROUP))
            painter = partial(photograph, shoot, self.projection.dips, self.projection.columns)
            sample += Sample(shoot.shots, _all_pairs(shoot.shots), (painter,))
        return sample


@dataclass(frozen=True)
class DiskSource:
    dataset: Dataset
    sizes: Mapping[str, int]  # each home's usable panoramas
    projection: Projection
    augmentation: Augmentation | None

    def draw(self, count: int, rng: np.random.Generator) -> Sample:
        sample, homes, empty = NOTHING, list(self.sizes), 0
        while missing := count - len(sample.shots):
            tours = self.dataset.read(homes[_weighted(self.sizes.values(), rng)])
            tour = tours[_weighted((len(tour.shots) for tour in tours), rng)]
            group = self._load(tour, _neighbourhood(tour, min(missing, GROUP), rng), rng)
            sample, empty = sample + group, 0 if group.shots else empty + 1
            if empty > MAX_EMPTY_DRAWS:
                name, fault = next(iter(sample.skipped.items()))
                raise FloorplanError(f"The dataset's pictures cannot be used. {name}: {fault}.")
        return sample

    def _load(self, tour: Tour, chosen: list[int], rng: np.random.Generator) -> Sample:
        plain = [tour.shots[k] for k in chosen]
        augment = self.augmentation
        changes = augment.changes(plain, rng) if augment else [(shot, np.eye(2)) for shot in plain]
        shots, pictures, skipped = [], [], {}
        for k, (shot, change) in zip(chosen, changes, strict=True):
            try:
                picture = self.projection.resample(load_panorama(tour.files[k]).pixels, change)
            except UnusablePhoto as fault:
                skipped[shot.name] = str(fault)
                continue
            shots.append(shot)
            pictures.append(augment.relit(picture, rng) if augment else picture)
        painters = (partial(_loaded, torch.from_numpy(np.stack(pictures))),) if shots else ()
        return Sample(tuple(shots), _all_pairs(shots), painters, skipped)


@dataclass(frozen=True)
class MixedSource:
    """Half of each sample from one source, and half from another."""

    first: Source
    second: Source

    def draw(self, count: int, rng: np.random.Generator) -> Sample:
        half = max(2, count // 2)  # the second is there for its pairs
        return self.first.draw(max(1, count - half), rng) + self.second.draw(half, rng)


def _neighbourhood(tour: Tour, count: int, rng: np.random.Generator) -> list[int]:
    """Shots that mostly overlap. Without pair labels one alone, so that a batch spans homes."""
    chosen = [int(rng.integers(len(tour.shots)))]
    while tour.overlap is not None and len(chosen) < min(count, len(tour.shots)):
        free = ~np.isin(np.arange(len(tour.shots)), chosen)
        near = free & (tour.overlap[chosen] > 0).any(0)
        among = near if near.any() and rng.random() < NEIGHBOURLY else free
        chosen.append(int(rng.choice(np.flatnonzero(among))))
    return chosen


def _all_pairs(shots: Sequence[Shot]) -> tuple[tuple[int, int], ...]:
    """A shot on stairs sees both floors, but its labels say where for one at most."""

    def is_known(a: Shot, b: Shot) -> bool:
        are_on_one_floor = a.frame == b.frame and a.sight is not None and b.sight is not None
        return are_on_one_floor or SceneClass.STAIRS not in (a.footing, b.footing)

    pairs = combinations(range(len(shots)), 2)
    return tuple((a, b) for a, b in pairs if is_known(shots[a], shots[b]))


def _weighted(weights: Iterable[int], rng: np.random.Generator) -> int:
    chances = np.fromiter(weights, float)
    return int(rng.choice(len(chances), p=chances / chances.sum()))


def _loaded(pixels: Tensor, device: torch.device) -> Tensor:
    return as_images(pixels.to(device))
