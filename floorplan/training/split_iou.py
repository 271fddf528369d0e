"""LGT-Net's measure of a checkpoint: its mean 3D IoU over the whole validation split."""

import math
from collections.abc import Iterator
from itertools import batched
from statistics import fmean

import numpy as np
import torch
from shapely import Polygon

from floorplan.core.geometry import Pixels, column_bearings, direction
from floorplan.core.threads import in_threads
from floorplan.datasets.prisms import Prism
from floorplan.datasets.tours import Dataset, Tour
from floorplan.models.devices import as_images, mixed_precision
from floorplan.models.networks.model import Networks
from floorplan.photos.reading import UnusablePhoto
from floorplan.photos.unwrapping import load_panorama


@torch.no_grad()
def split_iou(model: Networks, dataset: Dataset, batch: int, skipped: dict[str, str]) -> float:
    """As `evaluate layout` gives it, before the Manhattan step. NaN if nothing can be scored."""
    device, ious = next(model.parameters()).device, []
    for group in batched(_labelled(model, dataset, skipped), batch, strict=False):
        pictures, truths = zip(*group, strict=True)
        with mixed_precision(device):
            layout, _ = model(as_images(torch.from_numpy(np.stack(pictures)).to(device)))
        assert layout
        depths, headrooms = layout.depth[..., 0].exp().cpu(), layout.headroom.exp().cpu()
        if not (depths.isfinite().all() and headrooms.isfinite().all()):
            return math.nan
        rays = direction(column_bearings(depths.shape[1]))
        for depth, headroom, truth in zip(depths.numpy(), headrooms.tolist(), truths, strict=True):
            ious.append(Prism(Polygon(depth[:, None] * rays), 1 + headroom).ious(truth)[1])
    return fmean(ious) if ious else math.nan


def _labelled(
    model: Networks, dataset: Dataset, skipped: dict[str, str]
) -> Iterator[tuple[Pixels, Prism]]:
    """Pictures are read anew each time, since a split's would not fit in memory."""

    def load(place: tuple[Tour, int]) -> tuple[Pixels, Prism] | None:
        tour, k = place
        if (truth := tour.prism(k)) is None:
            return None
        try:
            return model.projection.resample(load_panorama(tour.files[k]).pixels), truth
        except UnusablePhoto as fault:
            skipped[tour.shots[k].name] = str(fault)
            return None

    places = ((tour, k) for tour in dataset.walk(dataset.homes) for k in range(len(tour.shots)))
    return filter(None, in_threads(load, places))
