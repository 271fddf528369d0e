"""Reads a photograph's pixels, as a whole sphere."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from floorplan.core.errors import FloorplanError, is_out_of_memory
from floorplan.core.geometry import Floats, Pixels
from floorplan.photos.finding import OVERLAY, UNSTITCHED
from floorplan.photos.gpano import Crop, Tags

FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF", "BMP")
WIDTH = 2048  # larger panoramas are reduced to this
LEAST_DRAFT = 1300  # a JPEG may decode this small: still more than the networks take in
MIN_WIDTH = 512  # pixels; half of what the networks take in
MAX_PIXELS = 16384 * 8192  # the largest 360° cameras give about half of this
TOO_LARGE = f"larger than {MAX_PIXELS // 10**6} megapixels"
NOT_STITCHED = "not stitched: export it as a 360° JPEG from the camera's own app"
NOT_FULL = "not a full 360° panorama"
ASPECT_SLACK = 0.01  # of 2:1; phones come a few pixels short
MIN_BELOW, MIN_ABOVE = 35, 20  # degrees from the horizon; with less, a room's lines are cut off
MIN_CONTRAST = 2.0  # grey levels of deviation; less is a lens cap or a burnt-out frame
SIDEWAYS = {5, 6, 7, 8}  # EXIF orientations

register_heif_opener(thumbnails=False)
# Pillow warns from 89 megapixels on, where we stop at MAX_PIXELS, and of tags that it skips.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


@dataclass(frozen=True, eq=False)
class Panorama:
    pixels: Pixels  # [height, about twice that, 3], RGB, equirectangular
    tagged_up: Floats | None = None  # [3], the zenith as its tags have it
    is_cropped: bool = False  # its top or its bottom is filled in


class UnusablePhoto(FloorplanError):
    """The message is the reason alone: it goes into plan.json, so it holds no path."""


def check_header(path: Path) -> None:
    """Without decoding it, so that a folder of ordinary photographs is refused quickly."""
    with _opened(path):
        pass


def has_panorama_header(path: Path) -> bool:
    try:
        check_header(path)
    except UnusablePhoto:
        return False
    return True


def load_panorama(path: Path) -> Panorama:
    with _opened(path) as (image, tags, crop):
        width, height = (side * LEAST_DRAFT // max(image.size) for side in image.size)
        image.draft("RGB", (width, height))
        ImageOps.exif_transpose(image, in_place=True)
        pixels = _reduced(image)
    if pixels[::8, ::8].std((0, 1)).max() < MIN_CONTRAST:
        raise UnusablePhoto("blank")
    return Panorama(_on_sphere(pixels, crop) if crop else pixels, tags.up, crop is not None)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Image.Image, Tags, Crop | None]]:
    if path.suffix.lower() in UNSTITCHED:
        raise UnusablePhoto(NOT_STITCHED)
    if OVERLAY.fullmatch(path.name):
        raise UnusablePhoto("named as a picture from `layout`: rename it if it is a photograph")
    try:
        if not path.stat().st_size:
            raise UnusablePhoto("an empty file")
        with Image.open(path, formats=FORMATS) as image:
            if image.info.get("Software") == "floorplan":
                raise UnusablePhoto("a drawing by floorplan")
            tags = Tags(image.info.get("xmp") or b"")
            yield image, tags, _crop(image, tags)
    except Image.DecompressionBombError as error:
        raise UnusablePhoto(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise UnusablePhoto("not a readable picture: damaged, or of another kind") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        if is_out_of_memory(error):  # no fault of the picture's
            raise MemoryError from error
        raise UnusablePhoto(getattr(error, "strerror", None) or "damaged or cut off") from error


def _crop(image: Image.Image, tags: Tags) -> Crop | None:
    """None for a whole sphere."""
    short, long = sorted(image.size)
    if short * long > MAX_PIXELS:
        raise UnusablePhoto(TOO_LARGE)
    if long < MIN_WIDTH:
        raise UnusablePhoto(f"too small: under {MIN_WIDTH} pixels wide")
    crop = tags.crop(long, short)
    if crop and crop.width < 1 - ASPECT_SLACK:
        raise UnusablePhoto(f"{NOT_FULL}: it covers {360 * crop.width:.0f}° of the circle")
    if abs(long / short / 2 - 1) <= ASPECT_SLACK:
        crop = None
    elif crop is None:
        sweep = "; a sweep needs GPano tags that place it on the sphere" * (long > 2 * short)
        raise UnusablePhoto(f"{NOT_FULL}: {image.width} x {image.height} is not 2:1{sweep}")
    elif 180 * (crop.top + crop.height) - 90 < MIN_BELOW or 90 - 180 * crop.top < MIN_ABOVE:
        raise UnusablePhoto("too narrow a strip: it shows too little of the floor or the ceiling")
    is_tall = image.height > image.width
    if is_tall and image.getexif().get(ExifTags.Base.Orientation) not in SIDEWAYS:
        raise UnusablePhoto(f"{NOT_FULL}: it is taller than wide")
    return crop


def _reduced(image: Image.Image) -> Pixels:
    if image.width < image.height:
        raise UnusablePhoto(f"{NOT_FULL}: it is taller than wide")
    if image.mode.startswith("I"):  # Pillow would clip 16-bit greys, where it scales colours
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    colours = image if image.mode == "RGB" else image.convert("RGB")
    factor = colours.width // WIDTH
    pixels = np.asarray(colours.reduce(factor) if factor > 1 else colours)
    if pixels.shape[1] <= WIDTH:
        return pixels
    size = WIDTH, round(WIDTH * image.height / image.width)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), np.uint8)


def _on_sphere(pixels: Pixels, crop: Crop) -> Pixels:
    """What was cut off fades to one colour, as a camera's own patch over a tripod does."""
    rows = round(len(pixels) / crop.height)
    above = min(round(crop.top * rows), rows - len(pixels))

    def cap(edge: Pixels, count: int) -> Pixels:
        row = edge.mean(0, keepdims=True, dtype=np.float32)
        smooth = cv2.blur(row, (len(row[0]) // 32, 1))
        fade = np.exp(-np.arange(count, dtype=np.float32) * math.tau / max(count, 1))[:, None, None]
        return (fade * smooth + (1 - fade) * row.mean((0, 1))).astype(np.uint8)

    caps = cap(pixels[:3], above)[::-1], cap(pixels[-3:], rows - len(pixels) - above)
    return np.concatenate([caps[0], pixels, caps[1]])
