"""Labelled crops of doors, from generated homes or from a folder, and batches of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Pixels
from floorplan.datasets.doors.crops import door_crop, in_view
from floorplan.datasets.folders import wrong_folder
from floorplan.datasets.shots import Shot
from floorplan.datasets.sources import Sample
from floorplan.datasets.tours import Tour
from floorplan.models.devices import as_images, as_pixels
from floorplan.models.networks.doors import CROP
from floorplan.models.networks.targets import DoorBatch
from floorplan.models.projection import SQUEEZED
from floorplan.photos.finding import SUFFIXES
from floorplan.photos.reading import UnusablePhoto
from floorplan.photos.unwrapping import load_panorama

FOLDERS = {True: "open", False: "closed"}
CROPS_FORM = """\
  Door crops:    DIR/open/*.png
                 DIR/closed/*.png
`floorplan crops ZIND -o DIR` cuts them from ZInD and sorts them, for you to correct."""
SHIFT = 0.1  # of a crop's half size: doors are not drawn exactly


class Crop(NamedTuple):
    pixels: Pixels  # [*CROP, 3]
    is_open: bool


def crops_of(sample: Sample, device: torch.device) -> list[Crop]:
    """Of a sample in the SQUEEZED projection."""
    pictures = as_pixels(sample.images(device)).cpu().numpy()
    each = map(_labelled_crops, sample.shots, pictures, strict=True)
    return [crop for crops in each for crop in crops]


def read_crops(folder: Path, skipped: dict[str, str]) -> list[Crop]:
    files = {
        is_open: sorted(f for f in (folder / name).glob("[!.]*") if f.suffix.lower() in SUFFIXES)
        for is_open, name in FOLDERS.items()
    }
    if not all(files.values()):
        raise wrong_folder(folder, CROPS_FORM)
    crops = []
    for is_open, file in [(label, file) for label, some in files.items() for file in some]:
        try:
            with Image.open(file) as image:
                crops.append(Crop(np.asarray(image.convert("RGB").resize(CROP[::-1])), is_open))
        except OSError, SyntaxError, ValueError, Image.DecompressionBombError:
            skipped[file.relative_to(folder).as_posix()] = "not a readable picture"
    if len({crop.is_open for crop in crops}) < 2:
        raise FloorplanError(f"{folder} needs a readable crop in both open/ and closed/.")
    return crops


def write_crops(tour: Tour, folder: Path, skipped: dict[str, str]) -> int:
    """Of a tour whose doors are labelled. Returns their number."""
    count = 0
    for shot, file in zip(tour.shots, tour.files, strict=True):
        try:
            picture = SQUEEZED.resample(load_panorama(file).pixels)
        except UnusablePhoto as fault:
            skipped[shot.name] = str(fault)
            continue
        for number, crop in enumerate(_labelled_crops(shot, picture)):
            place = folder / FOLDERS[crop.is_open]
            place.mkdir(parents=True, exist_ok=True)
            name = re.sub(r"\W", "_", shot.name)
            Image.fromarray(crop.pixels).save(place / f"{name}_{number}.png")
            count += 1
    return count


def _labelled_crops(shot: Shot, picture: Pixels) -> list[Crop]:
    return [
        Crop(door_crop(picture, shot, door), door.is_open)
        for door in shot.doors
        if door.is_open is not None and in_view(shot, door)
    ]


def door_batch(crops: Sequence[Crop], device: torch.device) -> DoorBatch:
    pixels, is_open = (torch.from_numpy(np.stack(x)).to(device) for x in zip(*crops, strict=True))
    return DoorBatch(as_images(pixels), is_open)


def door_batches(
    stores: Iterable[Sequence[Sequence[Crop]]],
    size: int,
    rng: np.random.Generator,
    device: torch.device,
) -> Iterator[DoorBatch]:
    """One augmented batch from each store of lists of crops, with both classes equally often."""
    for store in stores:
        crops = [crop for part in store for crop in part]
        is_open = np.array([crop.is_open for crop in crops], int)
        chances = 1 / np.bincount(is_open)[is_open]
        chosen = rng.choice(len(crops), size, p=chances / chances.sum())
        batch = door_batch([crops[k] for k in chosen], device)
        yield batch._replace(crops=_jittered(batch.crops))


def _jittered(crops: Tensor) -> Tensor:
    """Mirrored, shifted, stretched and recoloured."""

    def noise(*shape: int) -> Tensor:
        return torch.empty(len(crops), *shape, device=crops.device).uniform_(-1, 1)

    warp = torch.eye(2, 3, device=crops.device) + SHIFT * noise(2, 3) * crops.new_tensor(
        [[1, 0.2, 1], [0.2, 0.5, 0.5]]
    )
    warp[:, 0] *= noise(1).sign()
    grid = F.affine_grid(warp, list(crops.shape), align_corners=False)
    crops = F.grid_sample(crops, grid, padding_mode="reflection", align_corners=False)
    crops = torch.lerp(crops.mean(1, keepdim=True), crops, (0.3 + 0.7 * noise(1, 1, 1)).exp())
    crops = crops * (0.1 * noise(3, 1, 1) + 0.2 * noise(1, 1, 1)).exp()
    return crops.clamp(0, 1) ** (0.2 + 0.5 * noise(1, 1, 1)).exp()
