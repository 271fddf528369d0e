"""Writes a generated home as ZInD has one: `zind_data.json` and `panos/`."""

import hashlib
import io
import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from floorplan.core.errors import FloorplanError
from floorplan.datasets.generated import annotation
from floorplan.datasets.generated.annotation import Json, Viewpoint
from floorplan.datasets.generated.capture import Capture, Part, Space, capture_home
from floorplan.datasets.generated.photography import photograph
from floorplan.datasets.generated.rendering import FEWEST_COLUMNS
from floorplan.datasets.generated.rng import Rng
from floorplan.datasets.generated.scene import records
from floorplan.datasets.generated.shoots import Shoot, Take, label_all

ANNOTATION = "zind_data.json"
JPEG_QUALITY = 92


@dataclass(frozen=True, eq=False)
class Panorama:
    shoot: Shoot  # of this one alone
    entry: Json  # within the annotation


def write_home(
    folder: Path,
    seed: int,
    device: torch.device,
    width: int = 2048,
    track: Callable[[Iterable[Any], str, int], Iterable[Any]] = lambda items, *_: items,
) -> int:
    """Writes a whole connected home, and gives the number of its panoramas.

    The annotation is written last, so a folder that has it is complete. `track` wraps the loop over
    the panoramas, given their stage's name and their number.
    """
    if width < FEWEST_COLUMNS or width % 2:
        raise FloorplanError(f"The width must be even and at least {FEWEST_COLUMNS}, not {width}.")
    if (folder / ANNOTATION).exists():
        raise FloorplanError(f"{folder} already holds a home: choose another folder.")
    rng = Rng(f"home {seed}")  # not the home of `training_shoot(seed, ...)`
    data, panoramas = annotate(rng, capture_home(rng))
    (folder / "panos").mkdir(parents=True, exist_ok=True)
    for panorama in track(panoramas, "Rendering", len(panoramas)):
        jpeg = _jpeg(panorama.shoot, width, device)
        (folder / panorama.entry["image_path"]).write_bytes(jpeg)
        panorama.entry["checksum"] = hashlib.md5(jpeg, usedforsecurity=False).hexdigest()
    unfinished = folder / f"{ANNOTATION}.partial"
    unfinished.write_text(json.dumps(data))
    unfinished.replace(folder / ANNOTATION)
    return len(panoramas)


def annotate(rng: Rng, capture: Capture) -> tuple[Json, list[Panorama]]:
    """All of `zind_data.json` but the checksums, and the panoramas that it names."""
    data: Json = {"scale_meters_per_coordinate": {}, "merger": {}, "redraw": {}}
    panoramas: list[Panorama] = []

    def add_panoramas(space: Space, part: Part, prefix: str) -> Json:
        entries = {}
        for tripod in part.tripods:
            name, camera = f"pano_{len(panoramas) + 1}", tripod.camera(rng)
            (shot,) = label_all(name, capture.home, [tripod], [camera])
            view = Viewpoint(tripod, shot.frame_from_camera)
            entries[name] = annotation.describe_panorama(space, part, view)
            entries[name]["image_path"] = f"panos/{prefix}_{name}.jpg"
            take = Take(capture.home.scene, records([camera]))
            panoramas.append(Panorama(Shoot((shot,), (take,), rng.getrandbits(63)), entries[name]))
        return entries

    for level, (storey, spaces) in enumerate(
        zip(capture.home.storeys, capture.floors, strict=True)
    ):
        floor = f"floor_{level + 1:02}"
        parts = [part for space in spaces for part in space.parts]
        names = {part: f"partial_room_{k:02}" for k, part in enumerate(parts, 1)}
        data["scale_meters_per_coordinate"][floor] = annotation.METRES_PER_COORDINATE
        data["merger"][floor] = {
            f"complete_room_{k:02}": {
                names[part]: add_panoramas(space, part, f"{floor}_{names[part]}")
                for part in space.parts
            }
            for k, space in enumerate(spaces, 1)
        }
        data["redraw"][floor] = {
            f"room_{k:02}": annotation.redraw(space, storey) for k, space in enumerate(spaces, 1)
        }
    return data, panoramas


def _jpeg(shoot: Shoot, width: int, device: torch.device) -> bytes:
    rows = width // 2
    dips = ((np.arange(rows) + 0.5) / rows - 0.5) * math.pi
    (picture,) = photograph(shoot, dips, width, device)
    pixels = (picture * 255).round().byte().permute(1, 2, 0).cpu().numpy()
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=JPEG_QUALITY)
    return file.getvalue()
