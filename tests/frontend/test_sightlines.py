import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from scipy import ndimage

from floorplan.core.geometry import Pose, column_bearings, direction, turned_level, wrap
from floorplan.core.observations import FloorMarks
from floorplan.core.plan import Unplaced
from floorplan.core.tour import ON_STAIRS
from floorplan.frontend import sightlines, two_view
from floorplan.frontend.blobs import find_blobs, root_sift
from floorplan.frontend.cache import Cache
from floorplan.frontend.keypoints import find_keypoints
from floorplan.frontend.two_view import find_sightline
from tests.support.homes import CAMERAS, all_matches, layout_at, observed

HALL = np.array([4.0, 6.0, 5.5])  # two storeys high
FOOT, HALFWAY = (Pose(1.2, 1.5, 0.7), 1.5), (Pose(2.0, 3.0, -2.1), 2.6)


@cache
def photograph(pose, height, seed=0):
    """Of a hall that is tiled in greys."""
    dips = column_bearings(1024)[:, None, None] / 2
    level = direction(column_bearings(2048) + pose.heading) * np.cos(dips)
    rays = np.dstack([level, -np.sin(dips) * np.ones((1, 2048, 1))])
    lens = np.array([pose.x, pose.y, height])
    points = lens + rays * (((rays > 0) * HALL - lens) / rays).min(2, keepdims=True)
    tiles = np.random.default_rng(seed).integers(30, 230, (24, 24, 24))
    grey = ndimage.map_coordinates(tiles, np.moveaxis(points, 2, 0) / 0.3 + 0.2, order=0)
    return cv2.imencode(".jpg", cv2.GaussianBlur(grey.astype(np.uint8), (0, 0), 1))[1].tobytes()


@pytest.mark.parametrize("radius", [1.5, 3, 6])
def test_a_blob_is_found_at_its_place_and_size(radius):
    y, x = np.indices((120, 160))
    spot = 200 - 150 * np.exp(-((x - 70.3) ** 2 + (y - 50.6) ** 2) / (2 * radius**2))
    blobs = find_blobs(spot.round().astype(np.uint8), 1)
    assert blobs.places[0] == pytest.approx([70.3, 50.6], abs=0.05 * radius)
    assert blobs.sizes[0] == pytest.approx(1.8 * radius, rel=0.1)
    assert np.linalg.norm(root_sift(blobs.descriptors)[0]) == pytest.approx(1)


@pytest.mark.parametrize("contrast", [-100, 100])
def test_dark_blobs_are_told_from_bright_ones(contrast):
    y, x = np.indices((120, 160))
    spot = 128 + contrast * np.exp(-((x - 50) ** 2 + (y - 60) ** 2) / 18)
    assert find_blobs(spot.round().astype(np.uint8), 1).is_dark.tolist() == [contrast < 0]


def test_keypoints_give_the_line_between_cameras_at_two_elevations():
    (a, low), (b, high) = FOOT, HALFWAY
    line = find_sightline(find_keypoints(photograph(*FOOT)), find_keypoints(photograph(*HALFWAY)))
    step = turned_level(np.array([b.x - a.x, b.y - a.y, high - low]), -a.heading)
    assert line.direction == pytest.approx(step / np.linalg.norm(step), abs=0.01)
    assert wrap(line.heading - b.heading + a.heading) == pytest.approx(0, abs=math.radians(0.3))
    assert line.support > 100


def test_a_blank_picture_has_no_sightline():
    blank = cv2.imencode(".jpg", np.full((512, 1024, 3), 128, np.uint8))[1].tobytes()
    assert find_sightline(find_keypoints(blank), find_keypoints(photograph(*FOOT))) is None


def test_a_tour_that_the_network_joins_costs_no_keypoints():
    tour = observed([layout_at(pose) for pose in CAMERAS], all_matches())
    joined = replace(tour, overlap=np.full((5, 5), 9.0), unplaced=[Unplaced("x.jpg", "blank")])
    assert sightlines.with_sightlines(joined, {}, Cache()).sightlines == {}


def test_a_rerun_takes_its_sightlines_from_the_cache(tmp_path, monkeypatch):
    files = {"0.jpg": photograph(*FOOT), "1.jpg": photograph(*HALFWAY)}
    tour = observed([layout_at(pose) for pose in CAMERAS[:2]], [])
    digests = {file: f"{k:016x}" for k, file in enumerate(files)}
    pictures = {digests[file]: jpeg for file, jpeg in files.items()}
    tour = replace(tour, overlap=1 - np.eye(2), digests=digests, pictures=pictures)
    first = sightlines.with_sightlines(tour, {}, kept := Cache(tmp_path))
    kept.save(tour)
    monkeypatch.setattr(sightlines, "find_keypoints", None)
    again = sightlines.with_sightlines(tour, {}, Cache(tmp_path))
    [(files, line)] = again.sightlines.items()
    assert line.direction.tolist() == first.sightlines[files].direction.tolist()


def test_a_floor_that_no_shot_on_stairs_sights_is_tried_under_every_heading(monkeypatch):
    files = {"0.jpg": photograph(*FOOT), "flight.jpg": photograph(*HALFWAY)}
    flight = FloorMarks(np.arange(12, 0, -1.0), np.ones((12, 64)))
    tour = replace(
        observed([replace(layout_at(CAMERAS[0]), stairs=flight)], []),
        unplaced=[Unplaced("flight.jpg", ON_STAIRS)],
        digests={file: file for file in files},
        pictures=files,
    )
    monkeypatch.setattr(two_view, "_likeliest", lambda a, b: [])
    found = sightlines.with_sightlines(tour, dict.fromkeys(files, np.ones((2, 2))), Cache())
    assert found.sightlines["0.jpg", "flight.jpg"].support > 100
