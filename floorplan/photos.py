"""Finds a tour's photographs and reads their pixels."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from floorplan.errors import FloorplanError
from floorplan.geometry import Pixels

# Pictures by any of these names are read, or reported. Other files are not photographs.
SUFFIXES = {
    ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".avif", ".bmp",
    ".heic", ".heif", ".insp", ".dng",
}  # fmt: skip
# Pictures that hold something other than a stitched sphere, though they may be 2:1.
UNSTITCHED = {".insp", ".dng"}
OVERLAY_SUFFIX = ".layout.jpg"  # what `layout` draws: our own output, not a photograph

SIZE = (2048, 1024)  # larger panoramas are reduced to this
MIN_WIDTH = 512  # pixels; half of what the networks take in
MAX_PIXELS = 16384 * 8192  # the largest 360° cameras give about half of this
TOO_LARGE = f"larger than {MAX_PIXELS // 10**6} megapixels"
ASPECT_SLACK = 0.01  # of 2:1; phones come a few pixels short
MIN_CONTRAST = 2.0  # grey levels of deviation; less is a lens cap or a burnt-out frame


@dataclass(frozen=True, eq=False)
class Panorama:
    pixels: Pixels  # [height, about twice that, 3], RGB, equirectangular


class UnusablePhoto(FloorplanError):
    """The message is the reason alone: it goes into plan.json, so it holds no path."""


def find_photos(tour: Path) -> dict[str, Path]:
    """The pictures in a folder and its subfolders, by their path within it. Hidden ones are not."""
    if not tour.exists():
        raise FloorplanError(f"There is no folder {tour}.")
    if not tour.is_dir():
        raise FloorplanError(f"{tour} is a file: give its folder, or use `layout` for one room.")
    photos = sorted(
        path
        for path in tour.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and not path.name.endswith(OVERLAY_SUFFIX)
        and not any(part.startswith(".") for part in path.relative_to(tour).parts)
    )
    if not photos:
        raise FloorplanError(f"No photographs in {tour}: expected 360° pictures, such as JPEGs.")
    return {path.relative_to(tour).as_posix(): path for path in photos}


def load_panorama(path: Path) -> Panorama:
    if path.suffix.lower() in UNSTITCHED:
        raise UnusablePhoto("not stitched: export it as a 360° JPEG from the camera's app")
    try:
        with Image.open(path) as image:
            _check_size(image)
            image.draft("RGB", SIZE)  # a large JPEG decodes straight to a small size
            ImageOps.exif_transpose(image, in_place=True)
            upright = image.convert("RGB")
    except Image.DecompressionBombError as error:
        raise UnusablePhoto(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise UnusablePhoto("not a readable picture: save it as a JPEG or PNG") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise UnusablePhoto(getattr(error, "strerror", None) or "damaged or cut off") from error
    if upright.width < upright.height:
        raise UnusablePhoto("not a full 360° panorama: it is taller than wide")
    upright.thumbnail(SIZE)
    pixels = np.asarray(upright)
    if pixels[::8, ::8].std((0, 1)).max() < MIN_CONTRAST:
        raise UnusablePhoto("blank")
    return Panorama(pixels)


def _check_size(image: Image.Image) -> None:
    """From the header alone, so that a folder of ordinary photographs is refused quickly."""
    short, long = sorted(image.size)
    if short * long > MAX_PIXELS:
        raise UnusablePhoto(TOO_LARGE)
    if abs(long / short / 2 - 1) > ASPECT_SLACK:
        raise UnusablePhoto(f"not a full 360° panorama: {image.width} x {image.height} is not 2:1")
    if long < MIN_WIDTH:
        raise UnusablePhoto(f"too small: under {MIN_WIDTH} pixels wide")


# Pillow warns from 89 megapixels on; `load_panorama` holds pictures to MAX_PIXELS instead.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
