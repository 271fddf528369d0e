"""The files that pass between the page and the tour: downloads, thumbnails and the logo."""

import io
from pathlib import Path

from PIL import Image

from floorplan.core.choices import Format
from floorplan.core.digests import digest_of
from floorplan.core.errors import FloorplanError
from floorplan.core.output import write_files, zipped
from floorplan.core.plan import FloorPlan
from floorplan.core.units import Units
from floorplan.corrections.lines import Logo
from floorplan.corrections.presenting import LOGO_PREFIX
from floorplan.editor.intents import Intent
from floorplan.export.drawing.floors import DrawingOptions
from floorplan.export.formats import PlanFiles
from floorplan.export.logo import logo_png
from floorplan.photos.reading import UnusablePhoto, load_picture

THUMBNAIL = 640, 640


def download(plan: FloorPlan, kind: Format, units: Units) -> tuple[str, bytes]:
    """A name and its bytes. A format of several files comes as a zip."""
    files: dict[str, bytes] = getattr(PlanFiles(plan, DrawingOptions(units)), kind)()
    return next(iter(files.items())) if len(files) == 1 else (f"plan-{kind}.zip", zipped(files))


def thumbnail(photo: Path) -> bytes | None:
    try:
        picture = Image.fromarray(load_picture(photo)[0])
    except UnusablePhoto:
        return None
    picture.thumbnail(THUMBNAIL)
    picture.save(jpeg := io.BytesIO(), "JPEG")
    return jpeg.getvalue()


def keep_logo(tour: Path, data: bytes) -> Intent:
    """Under a name by its content, so that it replaces no file. No data withdraws the logo."""
    added = []
    if data:
        try:
            png = logo_png(io.BytesIO(data), "The logo")
        except ValueError as cause:
            raise FloorplanError(f"{cause}.") from None
        [file] = write_files(tour, {f"{LOGO_PREFIX}{digest_of(png)[:8]}.png": png})
        added.append(Logo(0, file.name))
    return Intent(added, lambda old: isinstance(old, Logo))
