"""Brings a picture of any projection that is read onto the whole sphere."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels
from floorplan.photos.edges import Edges
from floorplan.photos.grey import grey_of
from floorplan.photos.horizon import Lines
from floorplan.photos.reading import NOT_FULL, WIDTH, UnusablePhoto, is_two_to_one, load_picture
from floorplan.photos.spheres import TWO_CIRCLES, is_full_circle, is_two_circles, sphere_fault
from floorplan.photos.stereo import stereo_axis

CYLINDER = "a cylindrical panorama: export it as an equirectangular one"
VR180 = f"{NOT_FULL}: it is a stereo pair of half spheres, as VR180 is"
MIN_BELOW, MIN_ABOVE = 35, 20  # degrees from the horizon; with less, a room's lines are cut off
QUICK_EDGES = 2000  # by which every 2:1 picture is checked
RIVAL_HORIZONS = np.radians([-13, -4.5, 4.5, 13])  # that its middle row must beat
QUICK_WIDTH = 640  # at which its lines are checked, if those leave a doubt
# Of `Lines.agreement`. Rooms have 3 to 12, and three quarters of a circle taken for one has 1.4.
MIN_AGREEMENT = 2.5
CLEAR_AGREEMENT = 3.2  # to overrule a 2:1 shape; a bare room can reach 2.8 by chance
PLAIN_AGREEMENT = 4.5  # from which no other projection is tried
# By which a projection must beat the expected one. On real spheres the ratios are under 1.3 and 1.
HORIZON_GAIN, PROJECTION_GAIN = 1.4, 1.15
FLAT = 2.0  # grey levels of deviation in a row of padding


@dataclass(frozen=True, eq=False)
class Panorama:
    pixels: Pixels  # [height, about twice that, 3], RGB, equirectangular
    tagged_up: Floats | None = None  # [3], the zenith as its tags have it
    is_cropped: bool = False  # its top or its bottom is filled in
    fault: str | None = None  # why it seems to be no sphere
    edges: Edges | None = None  # if they were needed to tell


def load_panorama(path: Path) -> Panorama:
    pixels, tagged_up, crop = load_picture(path)
    if crop:
        rows = len(pixels) / crop.height
        return Panorama(_on_sphere(pixels, crop.top * rows, rows), tagged_up, crop.height < 1)
    grey = grey_of(pixels)
    axis = stereo_axis(grey)
    if axis == 0:
        return _checked(_stretched(pixels[: len(pixels) // 2]), tagged_up)
    if axis == 1:
        half = pixels[:, : pixels.shape[1] // 2]
        if is_two_to_one(half.shape[1], len(half)):
            return _checked(half, tagged_up)
        return Panorama(_stretched(pixels), fault=TWO_CIRCLES if is_two_circles(pixels) else VR180)
    if is_two_to_one(pixels.shape[1], len(pixels)):
        return _checked(pixels, tagged_up, grey)
    return _by_its_lines(pixels)


def _checked(pixels: Pixels, tagged_up: Floats | None, grey: Pixels | None = None) -> Panorama:
    """A picture that has a sphere's shape may be a cylinder, or have been padded off its centre."""
    grey = grey_of(pixels) if grey is None else grey
    panorama = Panorama(
        pixels, tagged_up, fault=sphere_fault(grey), edges=(edges := Edges.of(grey))
    )
    if _is_plain_sphere(Lines.along(edges, QUICK_EDGES)):
        return panorama
    lines = Lines.of(grey, QUICK_WIDTH)
    plain = lines.agreement(0)
    if plain < max(PLAIN_AGREEMENT, lines.agreement(0, cylinder=True)) and is_full_circle(grey):
        (_, sphere), (_, cylinder) = lines.best_horizon(), lines.best_horizon(cylinder=True)
        if sphere > max(CLEAR_AGREEMENT, HORIZON_GAIN * plain) and sphere > cylinder:
            return _by_its_lines(pixels)
        if cylinder > max(CLEAR_AGREEMENT, PROJECTION_GAIN * sphere):
            return replace(panorama, fault=CYLINDER)
    return panorama


def _is_plain_sphere(lines: Lines) -> bool:
    rivals = lines.agreement(0, cylinder=True), *map(lines.agreement, RIVAL_HORIZONS.tolist())
    return lines.agreement(0) > max(CLEAR_AGREEMENT, *rivals)


def _by_its_lines(pixels: Pixels) -> Panorama:
    """A whole sphere that was squeezed to another shape, or a band of one in square pixels."""
    rows, columns, _ = pixels.shape
    if rows == columns:
        raise UnusablePhoto(
            f"{NOT_FULL}: it is square, but not stereo or one of a cube's six faces"
        )
    if not is_full_circle(pixels):
        raise UnusablePhoto(f"{NOT_FULL}: it is not 2:1, and its left and right edges do not meet")
    lines = Lines.of(pixels, min(columns, WIDTH))
    (horizon, band), (_, cylinder) = lines.best_horizon(), lines.best_horizon(cylinder=True)
    whole = lines.agreement(0, stretch=columns / 2 / rows)
    if max(whole, band, cylinder) < MIN_AGREEMENT:
        raise UnusablePhoto(f"{NOT_FULL}: it is not 2:1, and its lines show no horizon")
    if cylinder > PROJECTION_GAIN * max(whole, band):
        raise UnusablePhoto(CYLINDER)
    # Only padding could make a band taller than a sphere.
    if whole > band * PROJECTION_GAIN ** (1 if columns >= 2 * rows else -1):
        stretched = _stretched(pixels)
        return Panorama(stretched, fault=sphere_fault(stretched))

    shown = np.flatnonzero(pixels[:, ::8].std(1).max(1) > FLAT)
    horizon_row = rows / 2 + lines.refined(horizon) * columns / math.tau
    top = columns / 4 - horizon_row + shown[0]
    return Panorama(_on_sphere(pixels[shown[0] : shown[-1] + 1], top, columns / 2), is_cropped=True)


def _stretched(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.resize(pixels, (pixels.shape[1], pixels.shape[1] // 2)), np.uint8)


def _on_sphere(band: Pixels, top: float, rows: float) -> Pixels:
    """What was cut off fades to one colour, as a camera's own patch over a tripod does."""
    if 90 - 180 * top / rows < MIN_ABOVE or 180 * (top + len(band)) / rows - 90 < MIN_BELOW:
        raise UnusablePhoto("too narrow a strip: it shows too little of the floor or the ceiling")
    band = band[max(0, -round(top)) : round(rows) - round(top)]
    above = max(0, round(top))

    def cap(edge: Pixels, count: int) -> Pixels:
        row = edge.mean(0, keepdims=True, dtype=np.float32)
        smooth = cv2.blur(row, (len(row[0]) // 32, 1))
        fade = np.exp(-np.arange(count, dtype=np.float32) * math.tau / max(count, 1))[:, None, None]
        return (fade * smooth + (1 - fade) * row.mean((0, 1))).astype(np.uint8)

    caps = cap(band[:3], above)[::-1], cap(band[-3:], round(rows) - len(band) - above)
    return np.concatenate([caps[0], band, caps[1]])
