"""Decodes a photograph, or the faces of a cube map."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from floorplan.core.errors import FloorplanError, is_out_of_memory
from floorplan.core.geometry import Floats, Pixels
from floorplan.photos.cube_files import UNREADABLE, Face, cube_faces
from floorplan.photos.cubes import equirectangular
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
TALL = f"{NOT_FULL}: it is taller than wide"
ASPECTS = (1.75, 6.6)  # of a full circle: from one squeezed to 16:9 to the narrowest usable strip
FACE = 768  # pixels across a cube's face: as fine as a sphere of WIDTH
MIN_CONTRAST = 2.0  # grey levels of deviation; less is a lens cap or a burnt-out frame
SIDEWAYS = {5, 6, 7, 8}  # EXIF orientations

register_heif_opener(thumbnails=False)
# Pillow warns from 89 megapixels on, where we stop at MAX_PIXELS, and of tags that it skips.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


class UnusablePhoto(FloorplanError):
    """The message is the reason alone: it goes into plan.json, so it holds no path."""


def check_header(path: Path) -> None:
    """Without decoding it, so that a folder of ordinary photographs is refused quickly."""
    if not cube_faces(path):
        with _opened(path) as image:
            _crop(image)


def has_panorama_header(path: Path) -> bool:
    try:
        check_header(path)
    except UnusablePhoto:
        return False
    return True


def load_picture(path: Path) -> tuple[Pixels, Floats | None, Crop | None]:
    """Its RGB pixels, and the zenith and the crop that its tags give."""
    if faces := cube_faces(path):
        pixels = equirectangular(list(map(_face, faces)), WIDTH)
        if pixels is None:
            raise UnusablePhoto("named as a cube map, but its six faces do not meet")
        return pixels, None, Crop(width=1, top=0, height=1)
    with _opened(path) as image:
        up, crop = _tags(image).up, _crop(image)
        reach = min(max(image.size), 2 * min(image.size))
        image.draft(
            "RGB", (image.width * LEAST_DRAFT // reach, image.height * LEAST_DRAFT // reach)
        )
        ImageOps.exif_transpose(image, in_place=True)
        if image.width < image.height:
            raise UnusablePhoto(TALL)
        pixels = _reduced(image)
    if cv2.meanStdDev(pixels[::8, ::8])[1].max() < MIN_CONTRAST:
        raise UnusablePhoto("blank")
    return pixels, up, crop


def is_two_to_one(width: int, height: int) -> bool:
    return abs(width / height / 2 - 1) <= ASPECT_SLACK


def _face(tiles: Face) -> Pixels:
    def tile(path: Path) -> Pixels:
        with _opened(path) as image:
            if len(tiles) == 1:
                image.draft("RGB", (FACE, FACE))
            return _reduced(image)

    try:
        whole = np.vstack([np.hstack(list(map(tile, row))) for row in tiles])
    except ValueError as error:
        raise UnusablePhoto("a cube map whose tiles do not fit together") from error
    way = cv2.INTER_AREA if len(whole) > FACE else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(whole, (FACE, FACE), interpolation=way), np.uint8)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    if path.is_dir():
        raise UnusablePhoto("a folder that holds no whole level of a cube map's tiles")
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
            if image.width * image.height > MAX_PIXELS:
                raise UnusablePhoto(TOO_LARGE)
            yield image
    except Image.DecompressionBombError as error:
        raise UnusablePhoto(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise UnusablePhoto("not a readable picture: damaged, or of another kind") from error
    except UNREADABLE as error:
        if is_out_of_memory(error):  # no fault of the picture's
            raise MemoryError from error
        raise UnusablePhoto(getattr(error, "strerror", None) or "damaged or cut off") from error


def _tags(image: Image.Image) -> Tags:
    return Tags(image.info.get("xmp") or b"")


def _crop(image: Image.Image) -> Crop | None:
    """None unless its tags place it on the sphere. Refuses the shapes that no panorama has."""
    short, long = sorted(image.size)
    if long < MIN_WIDTH:
        raise UnusablePhoto(f"too small: under {MIN_WIDTH} pixels wide")
    crop = _tags(image).crop(long, short)
    if crop and crop.width < 1 - ASPECT_SLACK:
        raise UnusablePhoto(f"{NOT_FULL}: it covers {360 * crop.width:.0f}° of the circle")
    if not (crop or long == short or ASPECTS[0] < long / short < ASPECTS[1]):
        raise UnusablePhoto(f"{NOT_FULL}: {image.width} x {image.height} is not 2:1")
    is_tall = image.height > image.width
    if is_tall and image.getexif().get(ExifTags.Base.Orientation) not in SIDEWAYS:
        raise UnusablePhoto(TALL)
    return None if is_two_to_one(long, short) else crop


def _reduced(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit greys, where it scales colours
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    colours = image if image.mode == "RGB" else image.convert("RGB")
    factor = colours.width // WIDTH
    pixels = np.asarray(colours.reduce(factor) if factor > 1 else colours)
    if pixels.shape[1] <= WIDTH:
        return pixels
    size = WIDTH, round(WIDTH * image.height / image.width)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), np.uint8)
