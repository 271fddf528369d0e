"""Pictures of single doors, seen squarely, and the classifier's word on them."""

import hashlib
import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from floorplan.core.geometry import Pixels, bearing_of, length_of, right_of, wrap
from floorplan.datasets.shots import Door, Shot
from floorplan.models.devices import CPU, as_images, mixed_precision
from floorplan.models.files import SHIPPED, weight_files
from floorplan.models.networks.doors import CROP, DoorClassifier
from floorplan.models.projection import SQUEEZED
from floorplan.models.storage import load_doors

BESIDE, BEYOND = 0.25, 0.12  # of the door's width on each side, and of its height above and below
MIN_ANGLE = math.radians(3)  # eight columns of the picture
MAX_ANGLE = math.radians(150)  # nearer than this, a crop is a smear
MIN_SEEN = 0.4  # the share of a door that walls must leave in view
HIDING = 0.15  # metres before a door that a wall must stand to hide it


def in_view(shot: Shot, door: Door) -> bool:
    """Whether the picture shows enough of the door to tell."""
    angle = abs(wrap(np.diff(bearing_of(door.ends)))).item()
    if shot.room is None or not MIN_ANGLE < angle < MAX_ANGLE:
        return False
    points = np.linspace(door.ends[0], door.ends[1], 12)[1:-1]
    depth, _ = shot.room.cast(bearing_of(points))
    return bool((depth > length_of(points) - HIDING).mean() >= MIN_SEEN)


def door_crop(squeezed: Pixels, shot: Shot, door: Door) -> Pixels:
    """[*CROP, 3], from the shot's picture in the SQUEEZED projection."""
    left, right = door.ends if right_of(door.ends[0]) @ door.ends[1] > 0 else door.ends[::-1]
    points = left + np.outer(np.linspace(-BESIDE, 1 + BESIDE, CROP[1]), right - left)
    heights = door.top * np.linspace(1 + BEYOND, -BEYOND, CROP[0])
    dips = np.arctan2(shot.height - heights[:, None], length_of(points))
    return SQUEEZED.sample(squeezed, bearing_of(points), dips)


class DoorLabeller:
    """Loads the classifier only when it is needed: cached labels need its `key` alone."""

    def __init__(self, weights: Path | None, device: torch.device) -> None:
        self.weights, self.device = weights or SHIPPED, device

    def __getstate__(self) -> dict[str, Any]:
        """A loader process gets no classifier. It finds its labels cached, or uses its CPU."""
        return {"weights": self.weights, "device": CPU, "key": self.key}

    @cached_property
    def key(self) -> str:
        digest = hashlib.sha256()
        for file in weight_files(self.weights):
            digest.update(file.read_bytes())
        return digest.hexdigest()

    @cached_property
    def classifier(self) -> DoorClassifier:
        return load_doors(self.weights).to(self.device)

    @torch.inference_mode()
    def are_open(self, crops: Sequence[Pixels]) -> list[bool]:
        if not crops:
            return []
        images = as_images(torch.from_numpy(np.stack(crops)).to(self.device))
        with mixed_precision(self.device):
            return (self.classifier(images) + self.classifier(images.flip(3)) > 0).tolist()
