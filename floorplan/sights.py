"""One photograph, from its file to all that the rest of the work needs of it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from floorplan.assembly.likeness import thumbnail
from floorplan.assembly.lintels import door_tops
from floorplan.geometry import Pixels
from floorplan.models.inference import Encoded, Predictor
from floorplan.photos.exposure import misexposure, well_exposed
from floorplan.photos.levelling import levelled
from floorplan.photos.reading import load_panorama
from floorplan.photos.spheres import sphere_fault
from floorplan.tour import OFF_THE_FLOOR

JPEG_QUALITY = 80


@dataclass(frozen=True, eq=False)
class Level:
    """A panorama that is ready for the networks."""

    pixels: Pixels
    flaws: float  # of the photograph as it came: among repeats, the one with least is used
    fault: str | None  # why it seems to be no sphere


@dataclass(frozen=True, eq=False)
class Sight:
    encoded: Encoded
    flaws: float
    fault: str | None

    @property
    def objection(self) -> str | None:
        """Why it should be left out, unless the user says otherwise."""
        return self.fault or OFF_THE_FLOOR.get(self.encoded.layout.footing)


def prepared(path: Path) -> Level:
    panorama = load_panorama(path)
    flaws = round(misexposure(panorama.pixels), 2) + panorama.is_cropped
    return Level(
        levelled(well_exposed(panorama.pixels), panorama.tagged_up),
        flaws,
        sphere_fault(panorama.pixels),
    )


def seen(panoramas: Sequence[Level], predictor: Predictor) -> list[Sight]:
    sights = []
    for level, encoded in zip(
        panoramas, predictor.encode([p.pixels for p in panoramas]), strict=True
    ):
        tops, small = door_tops(level.pixels, encoded.layout), thumbnail(level.pixels)
        layout = replace(encoded.layout, door_tops=tops, thumbnail=small)
        sights.append(Sight(replace(encoded, found=layout), level.flaws, level.fault))
    return sights


def picture_jpeg(level: Level) -> bytes:
    """Pixels alone: nothing of the original's tags comes along."""
    colours = cv2.cvtColor(level.pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", colours, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def jpeg_thumbnail(jpeg: bytes) -> Pixels:
    """Of a level picture that we wrote."""
    return thumbnail(np.asarray(Image.open(io.BytesIO(jpeg))))
