"""A logo, as a plan holds it: a small PNG without metadata."""

import io
from pathlib import Path

from PIL import Image, ImageOps

MAX_SIDE = 800  # pixels: 300 an inch where it is printed largest
UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


def logo_png(file: Path | io.BytesIO, name: str) -> bytes:
    """Raises a ValueError if the file is no picture."""
    try:
        with Image.open(file) as stored:
            picture = ImageOps.exif_transpose(stored)
            if picture.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
                picture = picture.point(lambda value: value / 257)
            picture = picture.convert("RGBA")
    except UNREADABLE:
        raise ValueError(f"{name} cannot be read as a picture: save it as PNG") from None
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    picture.info.clear()
    picture.save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def logo_picture(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png), formats=["PNG"])


def logo_fault(png: bytes) -> str | None:
    try:
        picture = logo_picture(png)
        if max(picture.size) > MAX_SIDE:
            return f"is larger than {MAX_SIDE} pixels"
        picture.load()
    except UNREADABLE:
        return "is no PNG"
    return None
