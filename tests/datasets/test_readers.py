"""ZInD and corner lists, against a home whose every wall is known."""

import json

import numpy as np
import pytest
from shapely import Polygon

from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Pose, column_bearings
from floorplan.datasets.choices import Layout, Split
from floorplan.datasets.corner_lists import read_corners
from floorplan.datasets.folders import open_dataset
from floorplan.datasets.ground_truth import zind_ground_truth
from floorplan.datasets.tours import Broken
from floorplan.datasets.zind.tours import is_simple
from tests.support import homes
from tests.support.zind_homes import corner_lines, write_corner_lists, write_home

ROOM = [(-1, -2), (-1, 1), (0.5, 1), (0.5, 0.4), (3, 0.4), (3, -2)]


def read(folder, layout=Layout.COMPLETE, simple=False, split=Split.TEST):
    dataset = open_dataset(folder, split, layout, simple, None)
    tours = list(dataset.walk(dataset.homes))
    return {shot.name: shot for tour in tours for shot in tour.shots}, dataset.skipped


def test_zind_comes_out_in_our_frame_and_in_metres(tmp_path):
    shots, skipped = read(write_home(tmp_path / "h"))
    assert (len(shots), skipped) == (5, {})
    for number, pose in enumerate(homes.CAMERAS):
        shot = shots[f"h/pano_{number}"]
        homes.assert_close(shot.frame_from_camera, pose, 1e-9, 1e-9)
        assert (shot.height, shot.ceiling, shot.metric) == (pytest.approx(1.5), 2.5, True)
        depth, _ = shot.room.cast(column_bearings(256))
        assert depth == pytest.approx(homes.layout_at(pose).room.depth * homes.HEIGHT)
        assert [door.top for door in shot.doors] == pytest.approx([2.1] * len(shot.doors))


def test_the_raw_layout_lacks_the_free_standing_wall(tmp_path):
    shot = read(write_home(tmp_path / "h"), Layout.RAW)[0]["h/pano_0"]
    expected = homes.depths(Polygon(homes.LIVING.exterior), homes.CAMERAS[0])
    assert shot.room.cast(column_bearings(256))[0] == pytest.approx(expected)


def test_a_camera_in_a_doorway_has_both_rooms_and_no_raw_layout(tmp_path):
    cameras = [*homes.CAMERAS, Pose(6.08, 1.0, 0.7)]
    folder = write_home(tmp_path / "h", cameras)
    depth, _ = read(folder)[0]["h/pano_5"].room.cast(column_bearings(256))
    assert depth == pytest.approx(homes.depths(homes.OPEN_FLOOR, cameras[5]))
    shots, skipped = read(folder, Layout.RAW)
    assert ("h/pano_5" in shots, skipped) == (False, {})


def test_a_floor_with_no_scale_keeps_its_shape(tmp_path):
    def edit(panos, document):
        document["scale_meters_per_coordinate"]["floor_01"] = None

    shot = read(write_home(tmp_path / "h", edit=edit))[0]["h/pano_3"]
    assert not shot.metric
    assert shot.frame_from_camera.x / shot.height == pytest.approx(7.6 / homes.HEIGHT)


@pytest.mark.parametrize(
    ("key", "value", "fault"),
    [
        ("layout_raw", {"vertices": [[-1, -1], [1, 1], [1, -1], [-1, 1]]}, "crosses itself"),
        ("layout_raw", {"vertices": [[1, 1], [2, 1], [2, 2]]}, "camera is outside"),
        ("layout_raw", {"vertices": [[1, 1], [2, None], [2, 2]]}, "not a number"),
        ("layout_raw", {"vertices": [[1, 1]]}, "malformed"),
        ("layout_raw", {}, "no vertices"),
        ("floor_plan_transformation", None, "malformed"),
        ("ceiling_height", 0.5, "ceiling"),
        ("image_path", "panos/gone.jpg", "panos/gone.jpg is missing"),
    ],
)
def test_a_broken_annotation_is_skipped_and_named(tmp_path, key, value, fault):
    write_home(tmp_path / "a", edit=lambda panos, _: panos[1].update({key: value}))
    (write_home(tmp_path / "b") / "zind_data.json").write_text('{"merger": {')
    shots, skipped = read(tmp_path, Layout.RAW)
    assert len(shots) == 4
    assert sorted(skipped) == ["a/pano_1", "b"]
    assert fault in skipped["a/pano_1"]


def test_the_partition_picks_the_homes(tmp_path):
    for name in "0001", "0002":
        write_home(tmp_path / name, homes.CAMERAS[:1])
    assert [list(read(tmp_path, split=split)[0]) for split in Split] == [
        ["0002/pano_0"],
        ["0001/pano_0"],
        ["0001/pano_0", "0002/pano_0"],
    ]
    partition = {"train": ["0001", "0009"], "val": ["0002"], "test": ["0003"]}
    (tmp_path / "zind_partition.json").write_text(json.dumps(partition))
    shots, skipped = read(tmp_path, split=Split.TRAIN)
    assert (list(shots), list(skipped)) == (["0001/pano_0"], ["0009"])
    with pytest.raises(FloorplanError, match="none of the test homes"):
        read(tmp_path)


def test_simple_rooms_hide_no_two_neighbouring_corners(tmp_path):
    def ell(x, y):
        return Polygon(np.array([(0, 0), (6, 0), (6, 2), (2, 2), (2, 6), (0, 6)]) - (x, y))

    assert [is_simple(ell(*at)) for at in [(1, 1), (2.3, 1), (5, 1)]] == [True, True, False]
    write_home(tmp_path / "0001")
    labels = {f"0001_floor_01_partial_room_00_pano_{k}": k == 2 for k in range(5)}
    (tmp_path / "room_shape_simplicity_labels.json").write_text(json.dumps(labels))
    assert list(read(tmp_path, Layout.RAW, simple=True)[0]) == ["0001/pano_2"]


def test_panoramas_that_share_a_key_are_all_kept(tmp_path):
    def edit(panos, document):
        rooms = document["merger"]["floor_01"]
        rooms["complete_room_0"] = {
            "partial_room_01": {"pano_5": panos[0], "pano_6": panos[1]},
            "partial_room_02": {"pano_5": panos[2]},
        }
        rooms["complete_room_1"] = {"partial_room_02": {"pano_5": panos[3]}}

    write_home(tmp_path / "1348", edit=edit)
    [storey] = open_dataset(tmp_path, Split.TEST, Layout.RAW, False, None).storeys("1348")
    assert {name: file.name for name, file in zind_ground_truth(storey)[1].items()} == {
        "1348/floor_01_partial_room_01_pano_5": "0.jpg",
        "1348/pano_6": "1.jpg",
        "1348/floor_01_complete_room_0_partial_room_02_pano_5": "2.jpg",
        "1348/floor_01_complete_room_1_partial_room_02_pano_5": "3.jpg",
    }
    labels = {f"1348_floor_01_partial_room_0{k}_pano_5": k == 1 for k in (1, 2)}
    (tmp_path / "room_shape_simplicity_labels.json").write_text(json.dumps(labels))
    shots, _ = read(tmp_path, Layout.RAW, simple=True)
    assert list(shots) == ["1348/floor_01_partial_room_01_pano_5"]


def test_a_corner_list_worked_by_hand():
    # A square with its corners 45 degrees below the horizon, and as far above it.
    text = "".join(f"{c} 127.5\n{c} 383.5\n" for c in (127.5, 383.5, 639.5, 895.5))
    polygon, ceiling = read_corners(text)
    assert (polygon.area, ceiling) == pytest.approx((2 * 1.6**2, 3.2))
    with pytest.raises(Broken, match="ceiling, then floor"):
        read_corners("\n".join(reversed(text.splitlines())))


def test_corner_lists_are_read_however_they_were_saved(tmp_path):
    write_corner_lists(tmp_path / "test", [ROOM] * 3)
    saved = "\ufeff" + corner_lines(ROOM).replace(" ", "\t").replace("\n", " \r\n") + "\r\n"
    (tmp_path / "test/label_cor/room.1.txt").write_bytes(saved.encode())
    (tmp_path / "test/label_cor/room.2.txt").write_text("1 2 3")
    shots, skipped = read(tmp_path)
    assert (list(shots), list(skipped)) == (["room.0.jpg", "room.1.jpg"], ["room.2.jpg"])
    for shot in shots.values():
        depth, _ = shot.room.cast(np.radians([0, 90, 180, 270]))
        assert depth / shot.height == pytest.approx([1, 3, 2, 1], abs=1e-3)
        assert shot.ceiling / shot.height == pytest.approx(1.6, abs=1e-3)
