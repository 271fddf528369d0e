"""Prepares a photograph for the networks, and makes the small pictures that are kept of it."""

import io
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from floorplan.core.geometry import Floats, Pixels
from floorplan.photos.exposure import misexposure, well_exposed
from floorplan.photos.levelling import levelled, rotated, upright
from floorplan.photos.unwrapping import load_panorama

JPEG_QUALITY = 80
THUMBNAIL, BLUR = (256, 128), 0.7  # pixels: as coarse as a pose is exact


@dataclass(frozen=True, eq=False)
class LevelPanorama:
    """A panorama that is ready for the networks."""

    pixels: Pixels
    flaws: float  # of the photograph as it came: among repeats, the one with least is used
    fault: str | None  # why it seems to be no sphere
    source: Pixels  # before it was levelled
    tagged_up: Floats | None

    @cached_property
    def thumbnail(self) -> Pixels:
        return thumbnail(self.pixels)

    def turned(self, up: Floats) -> LevelPanorama:
        """Levelled anew, from this rough zenith [3] of the source."""
        return replace(self, pixels=levelled(rotated(self.source, upright(up))))


def level(path: Path) -> LevelPanorama:
    """Decodes a photograph, corrects its exposure and takes out a tilt."""
    panorama = load_panorama(path)
    flaws = round(misexposure(panorama.pixels), 2) + panorama.is_cropped
    source, up = well_exposed(panorama.pixels), panorama.tagged_up
    edges = panorama.edges if source is panorama.pixels else None
    return LevelPanorama(levelled(source, up, edges), flaws, panorama.fault, source, up)


def picture_jpeg(panorama: LevelPanorama) -> bytes:
    """Pixels alone: nothing of the original's tags comes along."""
    colours = cv2.cvtColor(panorama.pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", colours, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def jpeg_thumbnail(jpeg: bytes) -> Pixels:
    """Of a level picture that we wrote."""
    return thumbnail(np.asarray(Image.open(io.BytesIO(jpeg))))


def thumbnail(panorama: Pixels) -> Pixels:
    small = cv2.resize(panorama, THUMBNAIL, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(small, (0, 0), BLUR), np.uint8)
