"""Files as they come off cameras and phones, made from the bundled panoramas."""

import math

import cv2
import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial.transform import Rotation

from floorplan.core.geometry import column_bearings
from tests.support.commands import PANOS


def pixels_of(name="00.jpg"):
    with Image.open(PANOS / name) as image:
        return np.asarray(image)


def looked_up(pixels, x, y, z):
    """What a panorama shows in these directions: x right, y ahead and z up."""
    rows, columns = pixels.shape[:2]
    across = (np.arctan2(x, y) / math.tau + 0.5) * columns - 0.5
    down = ((0.5 - np.arctan2(z, np.hypot(x, y)) / math.pi) * rows - 0.5).clip(0, rows - 1)
    maps = across.astype(np.float32), down.astype(np.float32)
    return cv2.remap(pixels, *maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)


def lean(degrees, towards):
    return Rotation.from_rotvec(
        np.radians(degrees) * np.array([np.cos(towards), np.sin(towards), 0])
    )


def tilted(pixels, world_from_camera):
    rows, columns = pixels.shape[:2]
    turn = ((np.arange(columns) + 0.5) / columns - 0.5) * math.tau
    rise = ((0.5 - (np.arange(rows) + 0.5) / rows) * math.pi)[:, None]
    rays = np.broadcast_arrays(
        np.sin(turn) * np.cos(rise), np.cos(turn) * np.cos(rise), np.sin(rise)
    )
    return looked_up(pixels, *np.tensordot(world_from_camera.as_matrix(), rays, 1))


def ordinary(pixels, width=1200, height=600):
    x, z = np.meshgrid(np.linspace(-1, 1, width), np.linspace(1, -1, height) * height / width)
    return looked_up(pixels, x, np.ones_like(x), z)


def two_fisheyes(pixels, size=600):
    u, v = np.meshgrid(*[np.linspace(-1.02, 1.02, size)] * 2)
    radius = np.hypot(u, v)
    out, ahead = np.sin(radius * 1.65) / radius, np.cos(radius * 1.65)
    halves = [looked_up(pixels, side * u * out, side * ahead, -v * out) for side in (1, -1)]
    return np.hstack([half * (radius < 1)[..., None] for half in halves])


def exposed(pixels, stops):
    return (255 * np.minimum((pixels / 255) ** 2.2 * 2.0**stops, 1) ** (1 / 2.2)).astype(np.uint8)


def with_nadir(pixels):
    """A logo, a tripod's legs, and the photographer beside them."""
    image = Image.fromarray(pixels)
    draw, (width, height) = ImageDraw.Draw(image), image.size
    for leg in range(3):
        draw.rectangle([leg * width / 3, 0.8 * height, (leg + 0.1) * width / 3, height], "black")
    draw.ellipse([0.5 * width, 0.68 * height, 0.62 * width, 1.1 * height], "navy")
    draw.rectangle([0, 0.87 * height, width, height], "white")
    draw.text((0, 0.88 * height), "HOMES 360 " * 5, "red", font_size=0.08 * height)
    return np.asarray(image)


def gpano(elements=False, **tags):
    inside = "".join(f"<GPano:{k}>{v}</GPano:{k}>" for k, v in tags.items()) if elements else ""
    beside = "" if elements else "".join(f' GPano:{k}="{v}"' for k, v in tags.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF><rdf:Description '
        f'xmlns:GPano="http://ns.google.com/photos/1.0/panorama/"{beside}>{inside}'
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def save_cropped(pixels, path, top, bottom, across=1.0, elements=False):
    """Shares of the sphere. The tags count the pixels of a larger original."""
    rows, columns = pixels.shape[:2]
    part = pixels[round(top * rows) : round(bottom * rows), : round(across * columns)]
    xmp = gpano(
        elements,
        FullPanoWidthPixels=4 * columns,
        FullPanoHeightPixels=4 * rows,
        CroppedAreaImageWidthPixels=4 * part.shape[1],
        CroppedAreaImageHeightPixels=4 * len(part),
        CroppedAreaLeftPixels=0,
        CroppedAreaTopPixels=4 * round(top * rows),
    )
    save(part, path, xmp=xmp)


def save(pixels, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    quality = {} if "tif" in path.suffix.lower() else {"quality": 92}
    Image.fromarray(pixels).save(path, **quality, **options)


def cylindrical(pixels):
    """In square pixels, and so reaching 57° from the horizon."""
    turn, height = np.meshgrid(column_bearings(pixels.shape[1]), -column_bearings(len(pixels)) / 2)
    return looked_up(pixels, np.sin(turn), np.cos(turn), height)


def cube_faces(pixels, size=512):
    """Front, right, back, left, up and down, as krpano and Marzipano have them."""
    steps = (np.arange(size) + 0.5) / size * 2 - 1
    u, v = np.meshgrid(steps, -steps)
    one = np.ones_like(u)
    rays = (u, one, v), (one, -u, v), (-u, -one, v), (-one, u, v), (u, -v, one), (u, v, -one)
    return [looked_up(pixels, *each) for each in rays]


def save_tiles(pixels, folder):
    """As Marzipano does: by level, face, row and column."""
    for level, count in (1, 1), (2, 2):
        for name, face in zip("frblud", cube_faces(pixels, 256 * count), strict=True):
            for row, column in np.ndindex(count, count):
                tile = face[256 * row :, 256 * column :][:256, :256]
                save(tile, folder / str(level) / name / str(row) / f"{column}.jpg")
    save(np.vstack(cube_faces(pixels, 256)), folder / "preview.jpg")
