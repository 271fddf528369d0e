"""Endless batches for the layout and pair networks. Batch k depends on the seed and k alone."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from floorplan.datasets.augment import rolled
from floorplan.datasets.echo import LAG, echoed
from floorplan.datasets.labels import PairChoice, layout_targets
from floorplan.datasets.sources import Sample, Source
from floorplan.models.devices import as_images, as_pixels, map_on, mixed_precision
from floorplan.models.networks.targets import Batch, LayoutTargets, PairTargets

# On a CPU a new sample costs several steps, so each serves this many, turned anew every time.
REUSE = 4
STORED_SHOTS = 800  # 3 MB each
FEATURE_DROPOUT = 0.05  # makes up a little for seeing the same features again

Labelled = tuple[Sample, LayoutTargets, PairTargets | None]


@dataclass(frozen=True)
class Batches(Dataset[Labelled]):
    source: Source
    size: int  # panoramas
    pairs: PairChoice | None
    seed: tuple[int, ...]
    device: torch.device
    workers: int = 0  # processes that make samples and labels
    skipped: dict[str, str] = field(default_factory=dict)  # gains the pictures that were unusable

    def __getitem__(self, number: int) -> Labelled:
        rng = np.random.default_rng([*self.seed, number])
        return self._labelled(self.source.draw(self.size, rng), rng)

    def fresh(self, first: int) -> Iterator[Batch]:
        for sample, layouts, pairs in self.samples(first):
            yield self._batch(sample.images(self.device), None, layouts, pairs)

    def echoed(self, first: int) -> Iterator[Batch]:
        """Each serves two steps, where rendering costs as much as a step."""
        return echoed(self.fresh((first + LAG + 1) // 2 if first > LAG else first))

    def samples(self, first: int) -> Iterator[Labelled]:
        loader: Iterable[Any] = DataLoader(
            self, None, sampler=count(first), num_workers=self.workers, collate_fn=tuple
        )
        for labelled in loader:
            self.skipped.update(labelled[0].skipped)
            yield labelled

    def stored(self, first: int, encoder: nn.Module) -> Iterator[Batch]:
        """From a rolling store of a frozen DINOv2's features, which turn as the picture does."""

        def keep(sample: Sample) -> tuple[Sample, Tensor, Tensor]:
            images = sample.images(self.device)
            features = encode(encoder, images).to(torch.float8_e4m3fn)
            return Sample(sample.shots, sample.pairs, ()), as_pixels(images), features

        rng = np.random.default_rng([*self.seed, first, REUSE])
        samples = (sample for sample, _, _ in self.samples(first // REUSE))
        for store in replayed(map(keep, samples), REUSE, max(1, STORED_SHOTS // self.size)):
            sample, pixels, features = store[int(rng.integers(len(store)))]
            across = features.shape[2]
            steps = int(rng.integers(across))
            shots = tuple(rolled(shot, math.tau * steps / across) for shot in sample.shots)
            _, layouts, pairs = self._labelled(Sample(shots, sample.pairs, ()), rng)
            images = as_images(pixels.roll(steps * pixels.shape[2] // across, 2))
            encoded = F.dropout(features.float().roll(steps, 2), FEATURE_DROPOUT)
            yield self._batch(images, encoded, layouts, pairs)

    def _labelled(self, sample: Sample, rng: np.random.Generator) -> Labelled:
        pairs = self.pairs.targets(sample.shots, sample.pairs, rng) if self.pairs else None
        return sample, layout_targets(sample.shots), pairs

    def _batch(
        self,
        images: Tensor,
        encoded: Tensor | None,
        layouts: LayoutTargets,
        pairs: PairTargets | None,
    ) -> Batch:
        layouts = LayoutTargets(*map(self._moved, layouts))
        pairs = pairs and PairTargets(*map(self._moved, pairs))
        return Batch(images, encoded, layouts, pairs)

    def _moved(self, tensor: Tensor) -> Tensor:
        """Only a copy from pinned memory does not wait for the GPU."""
        if self.device.type == "cuda":
            return tensor.pin_memory().to(self.device, non_blocking=True)
        return tensor.to(self.device)


def replayed[Item](fresh: Iterable[Item], reuse: int, capacity: int) -> Iterator[Sequence[Item]]:
    """The latest items, to draw from: `reuse` times for each new one."""
    store: deque[Item] = deque(maxlen=capacity)
    for item in fresh:
        store.append(item)
        yield from [store] * reuse


def encode(encoder: Callable[[Tensor], Tensor], images: Tensor) -> Tensor:
    """A frozen encoder's output."""

    @torch.no_grad()
    def run(part: Tensor) -> Tensor:
        with mixed_precision(part.device):
            return encoder(part)

    parts = images.split(1) if images.is_cpu else [images]
    return torch.cat(list(map_on(images.device, run, parts)))
