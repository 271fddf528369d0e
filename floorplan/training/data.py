"""A run's data: what it trains on, and the fixed batches that it validates on."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, repeat

import numpy as np

from floorplan.core.errors import FloorplanError
from floorplan.core.progress import Track
from floorplan.core.text import counted
from floorplan.datasets.batches import Batches, encode, replayed
from floorplan.datasets.choices import Split
from floorplan.datasets.corner_lists import CornerLists
from floorplan.datasets.doors.crops import DoorLabeller
from floorplan.datasets.doors.sets import Crop, crops_of, door_batch, door_batches, read_crops
from floorplan.datasets.folders import HELD_OUT, ZIND_FORM, open_dataset, wrong_folder
from floorplan.datasets.labels import PairChoice
from floorplan.datasets.sources import DiskSource, GeneratedSource, MixedSource, Source
from floorplan.datasets.tours import Dataset
from floorplan.models.networks.config import DINOV2
from floorplan.models.networks.model import Networks
from floorplan.models.networks.targets import Batch, DoorBatch
from floorplan.models.projection import SQUEEZED
from floorplan.training.distributed import DistributedContext
from floorplan.training.recipes import Recipe
from floorplan.training.settings import Settings, Task

TRAINING, VALIDATING = 0, 1  # in seeds, so that the two never share a generated home
VALIDATION_BATCHES = 4
MAX_WORKERS = 12  # that feed one GPU
DOOR_SHOTS, DOOR_REUSE, DOOR_STORE = 8, 4, 2000  # panoramas in a sample, its steps, samples kept


@dataclass
class TrainingData:
    settings: Settings
    recipe: Recipe
    context: DistributedContext
    track: Track
    notes: list[str] = field(default_factory=list)  # what the data turned out to be
    skipped: dict[str, str] = field(default_factory=dict)
    datasets: dict[Split, Dataset] = field(default_factory=dict)  # those of --data, once opened

    @property
    def on_gpu(self) -> bool:
        return self.context.device.type != "cpu"

    @property
    def batch(self) -> int:
        return self.settings.batch or self.recipe.batch[self.on_gpu]

    def for_networks(
        self, model: Networks
    ) -> tuple[Callable[[int], Iterator[Batch]], Callable[[], list[Batch]]]:
        """Batches from a step on, and a function that makes the validation batches."""
        recipe, pairs = self.recipe, None
        if model.pairs:
            per_shot = recipe.pairs_per_shot[self.on_gpu]
            pairs = PairChoice(
                model.pairs.columns, per_shot, recipe.least_overlap, recipe.negatives
            )
        if pairs and self.batch < 2:
            raise FloorplanError("Pairs need a --batch of 2 or more.")
        sources = self._source(model, Split.TRAIN), self._source(model, Split.VAL)
        training, validating = self._batches(*sources, self.batch, pairs)
        frozen = not any(weight.requires_grad for weight in model.encoder.parameters())
        if self.on_gpu or not frozen or model.config.backbone != DINOV2:
            echoes = self.on_gpu and self.settings.data is None
            batches = training.echoed if echoes else training.fresh
            return batches, lambda: list(islice(validating.fresh(0), VALIDATION_BATCHES))
        return partial(training.stored, encoder=model.encoder), lambda: [
            batch._replace(encoded=encode(model.encoder, batch.images))
            for batch in islice(validating.fresh(0), VALIDATION_BATCHES)
        ]

    def for_doors(
        self,
    ) -> tuple[Callable[[int], Iterator[DoorBatch]], Callable[[], list[DoorBatch]]]:
        device, seed = self.context.device, (TRAINING, self.settings.seed, self.context.rank)
        stores: Callable[[int], Iterator[Sequence[Sequence[Crop]]]]
        if self.settings.data:
            crops = read_crops(self.settings.data, self.skipped)
            held_out, kept = crops[::HELD_OUT], [c for k, c in enumerate(crops) if k % HELD_OUT]
            self.notes.append(f"{counted(len(kept), 'crop')} to train on, {len(held_out)} held out")
            stores, validation = (lambda step: repeat([kept])), lambda: held_out
        else:
            source = GeneratedSource(SQUEEZED)
            training, validating = self._batches(source, source, DOOR_SHOTS, None)
            self.notes.append("generated homes")

            def stores(step: int) -> Iterator[Sequence[Sequence[Crop]]]:
                return replayed(self._crops(training, step // DOOR_REUSE), DOOR_REUSE, DOOR_STORE)

            def validation() -> list[Crop]:
                parts = islice(self._crops(validating, 0), max(1, self.batch // 4))
                return [crop for part in parts for crop in part]

        def batches(step: int) -> Iterator[DoorBatch]:
            rng = np.random.default_rng([*seed, step])
            return door_batches(stores(step), self.batch, rng, device)

        def validation_batches() -> list[DoorBatch]:
            crops, size = validation(), self.batch
            return [door_batch(crops[k : k + size], device) for k in range(0, len(crops), size)]

        return batches, validation_batches

    def _crops(self, batches: Batches, first: int) -> Iterator[list[Crop]]:
        parts = (crops_of(sample, self.context.device) for sample, _, _ in batches.samples(first))
        return filter(None, parts)

    def _batches(
        self, training: Source, validating: Source, size: int, pairs: PairChoice | None
    ) -> tuple[Batches, Batches]:
        cores = (os.process_cpu_count() or 1) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        workers = min(cores - 1, MAX_WORKERS) if self.on_gpu and cores else 0
        seed = (TRAINING, self.settings.seed, self.context.rank)
        first = Batches(training, size, pairs, seed, self.context.device, workers, self.skipped)
        return first, replace(first, source=validating, seed=(VALIDATING,), workers=0)

    def _source(self, model: Networks, split: Split) -> Source:
        settings, recipe, generated = self.settings, self.recipe, GeneratedSource(model.projection)
        if settings.data is None:
            self.notes[:] = ["generated homes"]
            return generated
        judge = DoorLabeller(settings.door_weights, self.context.device) if model.pairs else None
        simple = recipe.simple if settings.simple is None else settings.simple
        layout = settings.layout or recipe.layout
        dataset = self.datasets[split] = open_dataset(settings.data, split, layout, simple, judge)
        lacks_pairs = model.pairs is not None and isinstance(dataset, CornerLists)
        if lacks_pairs and settings.task is Task.POSE:
            raise wrong_folder(settings.data, ZIND_FORM)

        # Each process starts at another home, and finds the others' labels in the cache.
        first = len(dataset.homes) * self.context.rank // self.context.size
        homes = dataset.homes[first:] + dataset.homes[:first]
        sizes = {
            home: sum(len(tour.shots) for tour in dataset.read(home))
            for home in self.track(homes, f"Labelling {split} homes", len(homes))
        }
        self.skipped.update(dataset.skipped)
        dataset.require(sum(sizes.values()))
        caveat = f" ({dataset.caveat})" if dataset.caveat else ""
        self.notes.append(f"{split}: {counted(sum(sizes.values()), 'panorama')}{caveat}")
        augmentation = recipe.augmentation if settings.augment and split is Split.TRAIN else None
        source = DiskSource(dataset, sizes, model.projection, augmentation)
        if lacks_pairs and split is Split.VAL:
            self.notes.append("with generated homes for their pairs, which this dataset lacks")
        return MixedSource(source, generated) if lacks_pairs else source
