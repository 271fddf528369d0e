"""Whole turns of a few panoramas, in which the detector finds things. Lengths are in metres."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from floorplan.core.geometry import (
    Floats,
    Pixels,
    bearing_of,
    cast,
    column_bearings,
    direction,
    runs_around,
)
from floorplan.core.plan import Camera, Floor, Room
from floorplan.core.sampling import sample
from floorplan.core.shapes import sides_of
from floorplan.looks.neighbours import rooms_at
from floorplan.models.owl.prompts import chances
from floorplan.models.siglip.eye import BAND, Eye

STEP = math.tau / BAND[1]  # radians a pixel
TOP = -0.65  # radians of dip; the band then reaches down to the tripod
BOTTOM = TOP + STEP * BAND[0]
MIN_CHANCE = 0.04  # a fainter box is not kept
SEAMS = column_bearings(64)


@dataclass(frozen=True)
class Band:
    digest: str
    seam: float  # radians: the bearing of its two edges, rounded for the cache


def detect(band: Band, picture: Pixels, eye: Eye) -> Floats:
    """[boxes, 4 + THINGS]: the middle's bearing and dip, the width and height, and the chances."""
    rows, columns = (STEP * (np.arange(2 * count) + 0.5) / 2 for count in BAND)
    fine = sample(picture, band.seam + columns, TOP + rows[:, None])
    pixels = np.asarray(cv2.resize(fine, BAND[::-1], interpolation=cv2.INTER_AREA), np.uint8)
    found = eye.detect(pixels)
    boxes = found["boxes"] * STEP + [band.seam, TOP, 0, 0]
    own = chances(found["weights"], found["biases"])
    return np.c_[boxes, own][own.max(1) > MIN_CHANCE].astype(np.float16)


def band_for(camera: Camera, room: Room, floor: Floor) -> Band:
    """Its seam cuts through a way out of the room, where no fixture stands."""
    pose = camera.floor_from_camera
    reach = cast(sides_of(room.outline) - pose.position, SEAMS).min(1)
    ends = pose.position + direction(SEAMS) * np.where(np.isfinite(reach), reach + 0.04, 0)[:, None]
    inner = [door for door in floor.doors if len(rooms_at(door, floor)) > 1]
    doors = shapely.union_all([shapely.Polygon(), *(door.footprint(0.05) for door in inner)])
    is_out = ~shapely.contains_xy(floor.walls - doors, *ends.T) | np.isinf(reach)
    if is_out.all() or not is_out.any():
        seam = bearing_of(pose.position - shapely.get_coordinates(room.outline.centroid)[0])
    else:
        widest = max(runs_around(is_out), key=len)
        seam = SEAMS[widest[len(widest) // 2]]
    return Band(camera.digest or "", round(math.remainder(seam - pose.heading, math.tau), 1))
