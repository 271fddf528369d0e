"""One room in the forms that people bring, and tours whose scale cannot be."""

import json
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import floorplan
from floorplan.core.geometry import Pose
from tests.support import pictures
from tests.support.commands import PANOS, run, succeed, tour_of
from tests.support.homes import assert_close, iou
from tests.support.pictures import gpano, pixels_of, save, tilted

NAME = "01.jpg"


def only_floor(folder):
    [floor] = floorplan.reconstruct(folder, camera_height=1.5).floors
    return floor


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return only_floor(tour_of(tmp_path_factory.mktemp("clean"), NAME))


def in_camera_frame(floor, turn=0.0):
    pose = floor.cameras[0].floor_from_camera @ Pose(heading=turn)
    [room] = floor.moved(pose.inverse()).rooms
    return room.outline


@pytest.mark.parametrize("columns", [158, 900])
def test_a_turned_picture_gives_the_same_room_at_its_own_heading(clean, tmp_path, columns):
    save(np.roll(pixels_of(NAME), columns, 1), tmp_path / "a.png")
    found = in_camera_frame(only_floor(tmp_path), math.tau * columns / 1536)
    assert iou(found, in_camera_frame(clean)) > 0.995


@pytest.mark.parametrize(
    ("pitch", "roll", "is_tagged"),
    [(17, -121, True), (0, 180, True), (0, 180, False), (6, 172, False), (0, 90, False)],
)
def test_any_way_up_gives_the_upright_room(clean, tmp_path, pitch, roll, is_tagged):
    turned = tilted(pixels_of(NAME), Rotation.from_euler("XY", [pitch, roll], degrees=True))
    tags = {"xmp": gpano(PosePitchDegrees=pitch, PoseRollDegrees=roll)} if is_tagged else {}
    save(turned, tmp_path / "a.jpg", **tags)
    floor = only_floor(tmp_path)
    assert (floor.area, floor.ceiling) == pytest.approx((clean.area, clean.ceiling), rel=0.03)


def test_tags_that_say_upside_down_do_not_turn_an_upright_picture(clean, tmp_path):
    save(pixels_of(NAME), tmp_path / "a.jpg", xmp=gpano(PoseRollDegrees=180))
    assert only_floor(tmp_path).area == pytest.approx(clean.area, rel=0.01)


def test_a_tour_of_mixed_forms_joins_and_takes_corrections(tmp_path):
    pictures.save_tiles(pixels_of("05.jpg"), tmp_path / "tiles" / "0-study")
    save(pixels_of("06.jpg")[50:660], tmp_path / "band.jpg")
    (tmp_path / "corrections.txt").write_text("rename tiles/0-study to Study")
    floor, plain = only_floor(tmp_path), only_floor(tour_of(tmp_path / "plain", "05.jpg", "06.jpg"))
    (band, cube), (five, six) = ([c.floor_from_camera for c in f.cameras] for f in (floor, plain))
    assert_close(cube.inverse() @ band, five.inverse() @ six, 0.08, 1)
    assert floor.room_of(floor.cameras[1]).name == "Study"


def test_a_changed_face_of_a_cube_is_read_again(tmp_path):
    digests = set()
    for name in "01.jpg", "04.jpg":
        for letter, face in zip("frblud", pictures.cube_faces(pixels_of(name)), strict=True):
            if name == "01.jpg" or letter == "u":
                save(face, tmp_path / f"a_{letter}.jpg")
        digests.add(only_floor(tmp_path).cameras[0].digest)
    assert len(digests) == 2


def test_layout_gives_one_room_of_an_open_plan(tmp_path):
    succeed("layout", PANOS / "09.jpg", "-o", tmp_path)
    [floor] = json.loads((tmp_path / "09.layout.json").read_text())["floors"]
    assert len(floor["rooms"]) == 1


@pytest.mark.parametrize(
    ("options", "line", "start"),
    [
        (["--camera-height", 0.9], "", "A camera height of 0.9 m would make the ceilings 1.4"),
        (["--camera-height", 2.4], "", "A camera height of 2.4 m would make the ceilings 3.8"),
        ([], "length of 01.jpg is 2.5 m", "line 1: that length would make the ceilings 1."),
    ],
)
def test_an_impossible_scale_stops_the_run(tour, options, line, start):
    before = (tour / "floorplan" / "plan.json").read_bytes()
    (tour / "corrections.txt").write_text(line)
    result = run("reconstruct", tour, *options)
    assert (result.exit_code, start in result.stderr) == (1, True)
    assert "the photographs suggest a camera at 1." in result.stderr
    assert (tour / "floorplan" / "plan.json").read_bytes() == before


@pytest.mark.parametrize(("height", "is_questioned"), [(1.45, False), (1.8, True)])
def test_an_unlikely_scale_is_used_and_questioned(tour, height, is_questioned):
    summary = succeed("reconstruct", tour, "--camera-height", height).stdout
    assert floorplan.FloorPlan.load(tour / "floorplan/plan.json").scale.camera_height == height
    succeed("export", tour / "floorplan", "-o", tour / "again")
    for text in summary, (tour / "again" / "plan.svg").read_text("utf-8"):
        assert ("Check that" in text) == is_questioned
