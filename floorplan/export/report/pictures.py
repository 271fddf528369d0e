"""The panoramas that a report holds. A large tour's are smaller, so that it can still be sent."""

import io
import math

from PIL import Image

from floorplan.core.plan import FloorPlan
from floorplan.core.threads import in_threads

FULL_WIDTH, LEAST_WIDTH = 2048, 1024  # pixels; under the second a door's frame is a blur
AT_FULL_WIDTH = 60  # panoramas, which then take 16 MB: mail servers refuse about 25
WIDTH_STEP = 32  # so that the height, too, is whole JPEG blocks
QUALITY = 72


def report_pictures(plan: FloorPlan) -> dict[str, bytes]:
    """JPEGs by digest."""
    jpegs = {digest: jpeg for digest in plan.photos() if (jpeg := plan.pictures.get(digest))}
    if len(jpegs) <= AT_FULL_WIDTH:
        return jpegs
    width = FULL_WIDTH * math.sqrt(AT_FULL_WIDTH / len(jpegs))
    width = max(LEAST_WIDTH, int(width // WIDTH_STEP) * WIDTH_STEP)
    shrunk = in_threads(lambda jpeg: _shrunk(jpeg, width), jpegs.values())
    return dict(zip(jpegs, shrunk, strict=True))


def _shrunk(jpeg: bytes, width: int) -> bytes:
    with Image.open(io.BytesIO(jpeg)) as picture:
        if picture.width <= width:
            return jpeg
        picture.thumbnail((width, width // 2), Image.Resampling.LANCZOS, reducing_gap=1.0)
        file = io.BytesIO()
        picture.save(file, "JPEG", quality=QUALITY, optimize=True)
    return min(file.getvalue(), jpeg, key=len)
