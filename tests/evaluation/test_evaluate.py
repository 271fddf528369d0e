"""`generate`, `crops` and `evaluate`, with the shipped weights, on a home that they never saw."""

import json
import shutil

import pytest

from floorplan.datasets import EXAMPLE
from tests.support.commands import figures, run, succeed
from tests.support.zind_homes import write_corner_lists


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    succeed("generate", folder, "--seed", 5, "--width", 1024)
    return folder


def test_layouts(home):
    tables = figures("layout", "--data", home)
    assert tables["skipped"] == {}
    assert tables["layout"]["all"]["iou_2d"] > 0.9
    assert tables["layout_manhattan"]["4 corners"]["corner_error_pct"] < 0.6


def test_panocontext_and_stanford_are_reported_apart(tmp_path):
    small, huge = ([(-r, -r), (-r, r), (r, r), (r, -r)] for r in (1.5, 30))
    write_corner_lists(tmp_path, [small, small, huge], ["pano_a", "pano_b", "camera_c"])
    tables = figures("layout", "--data", tmp_path, "--cuboid")
    for rows in tables["layout"], tables["layout_manhattan"]:
        counts = {name: row["panoramas"] for name, row in rows.items()}
        assert counts == {"4 corners": 3, "PanoContext": 2, "Stanford 2D-3D": 1, "all": 3}
        pano, stanford, both = (row["iou_2d"] for row in list(rows.values())[1:])
        assert stanford < 0.02 < 0.1 < pano
        assert both == pytest.approx((2 * pano + stanford) / 3)


def test_poses_within_rooms_and_through_doors(home):
    tables = figures("pose", "--data", home)
    ransac = tables["pose_ransac"]
    within, through = ransac["within a room"]["pairs"], ransac["through doors"]["pairs"]
    assert within > through > 0
    assert within + through == ransac["all"]["pairs"]
    assert ransac["all"]["translation_m_median"] < 0.05
    assert tables["pose_direct"]["all"]["rotation_deg_median"] < 1
    assert tables["confidence"]["all"]["precision"] > 0.8
    assert tables["confidence"]["all"]["recall"] > 0.8


def test_plans(home, tmp_path):
    for name in "05.jpg", "07.jpg":
        shutil.copy(EXAMPLE / "panos" / name, tmp_path)
    tables = figures("plan", "--data", home, "--sparse", 3, "--strangers", tmp_path)
    [sparse], [strangers] = tables["sparse"].values(), tables["strangers"].values()
    assert (sparse["tours"], sparse["right"] > 0.6, sparse["wrong_tours"]) == (3, True, 0)
    assert strangers == {"tours": 2, "joined": 0}
    mean = tables["plan"]["mean"]
    assert (mean["right"] > 0.8, mean["wrong"], mean["room_f1"] > 0.7) == (True, 0, True)
    assert (mean["area_pct"] < 3, abs(mean["scale_pct"]) < 1.5) == (True, True)


def test_the_shipped_classifier_tells_open_doors(home, tmp_path):
    succeed("crops", home, "-o", tmp_path)
    doors = figures("doors", "--data", tmp_path)["doors"]
    # At this width, far doors are a blur.
    assert min(doors["open"]["accuracy"], doors["closed"]["accuracy"]) > 0.7


def test_tables_name_what_was_skipped(home, tmp_path):
    document = json.loads((shutil.copytree(home, tmp_path / "h") / "zind_data.json").read_text())
    floor, rooms = next(iter(document["merger"].items()))
    document["merger"] = {floor: rooms}
    for room in list(rooms)[3:]:
        del rooms[room]
    panos = (item for room in rooms.values() for part in room.values() for item in part.items())
    key, pano = next((key, pano) for key, pano in panos if pano["is_inside"])
    (tmp_path / "h" / pano["image_path"]).write_bytes(b"not a picture")
    (tmp_path / "h" / "zind_data.json").write_text(json.dumps(document))
    result = succeed("evaluate", "layout", "--data", tmp_path / "h")
    assert "after the Manhattan step" in result.stdout
    assert f"h/{key}: not a readable picture" in result.stderr


@pytest.mark.parametrize(
    ("command", "form"),
    [("layout", "DIR/img/NAME.png"), ("pose", "DIR/NNNN/panos"), ("plan", "DIR/truth.json")],
)
def test_a_wrong_folder_is_shown_the_right_form(command, form):
    result = run("evaluate", command, "--data", EXAMPLE / "panos")
    assert result.exit_code == 1
    assert form in result.stderr


def test_generate_overwrites_nothing(home):
    assert "is not empty" in run("generate", home).stderr
