"""The real commands, with the shipped weights, on the bundled tour."""

import json
import math
import shutil
import subprocess
import sys
from itertools import count

import numpy as np
import pytest
import shapely
import torch
import trimesh
from PIL import Image
from shapely import LineString, Polygon

from floorplan import FloorPlan
from floorplan.core.geometry import Pose
from floorplan.core.observations import SceneClass
from floorplan.datasets import EXAMPLE
from floorplan.datasets.generated.photography import photograph
from floorplan.datasets.generated.shoots import training_shoot
from floorplan.models.devices import as_pixels
from floorplan.models.files import SHIPPED
from floorplan.models.projection import EQUIRECTANGULAR
from tests.support.commands import PANOS, run, tour_of
from tests.support.homes import assert_close

FILES = ["model.glb", "plan.json", "plan.svg", "report.html"]


def read(path):
    return json.loads(path.read_text())


def poses(floor):
    return {c["file"]: Pose(*c["position"], math.radians(c["heading"])) for c in floor["cameras"]}


def test_reconstructs_the_bundled_tour(tmp_path, pytestconfig):
    command = [sys.executable, pytestconfig.rootpath / "cli.py", "reconstruct", PANOS]
    options = ["-o", tmp_path, "--camera-height", "1.5"]
    result = subprocess.run([*command, *options], capture_output=True, text=True, check=True)
    assert "Panoramas placed: 11 of 11" in result.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == [".floorplan", *FILES]

    [floor] = read(tmp_path / "plan.json")["floors"]
    found, truth = poses(floor), poses(read(EXAMPLE / "truth.json")["floors"][0])
    for file in truth:  # with no freedom of scale or mirroring
        expected = truth["00.jpg"].inverse() @ truth[file]
        assert_close(found["00.jpg"].inverse() @ found[file], expected, 0.1, 1)

    rooms = FloorPlan.load(tmp_path / "plan.json").floors[0].spaces()
    assert len(rooms) == 5
    assert shapely.contains(
        shapely.union_all(rooms), shapely.points([p.position for p in found.values()])
    ).all()
    walls = shapely.union_all([Polygon(wall["polygon"], wall["holes"]) for wall in floor["walls"]])
    doors = [LineString(door["ends"]) for door in floor["doors"]]
    assert shapely.contains(walls, doors).all()
    assert all(shapely.dwithin(room, doors, 0.2).any() for room in rooms)
    assert 2.3 < trimesh.load_scene(tmp_path / "model.glb").extents[1] < 2.6


def test_the_same_input_gives_the_same_files(tmp_path):
    tour, runs = tour_of(tmp_path, "00.jpg", "03.jpg", "04.jpg"), []
    for _ in range(2):
        assert run("reconstruct", tour).exit_code == 0
        runs.append([(tour / "floorplan" / name).read_bytes() for name in FILES])
        shutil.rmtree(tour / "floorplan")
    assert runs[0] == runs[1]


def test_one_panorama_gives_one_room_at_an_estimated_scale(tmp_path):
    result = run("reconstruct", tour_of(tmp_path, "05.jpg"))
    plan = read(tmp_path / "floorplan" / "plan.json")
    assert [len(floor["rooms"]) for floor in plan["floors"]] == [1]
    scale = plan["scale"]
    assert scale["source"] == "estimated"
    assert scale["camera_height"] == pytest.approx(1.5, rel=0.06)
    assert abs(scale["camera_height"] / 1.5 - 1) < 2 * scale["uncertainty"]
    assert 0.05 < scale["uncertainty"] < 0.1  # one room says less than a tour's 5%
    assert "estimated camera height" in result.stdout
    assert "estimated camera height" in (tmp_path / "floorplan" / "plan.svg").read_text("utf-8")


def test_every_picture_is_placed_drawn_apart_or_named(tmp_path):
    tour = tour_of(tmp_path, "05.jpg", "06.jpg", "07.jpg")
    (tour / "[red]broken.jpg").write_bytes(b"not a picture")
    result = run("reconstruct", tour)
    plan = read(tour / "floorplan" / "plan.json")
    groups = [(floor["name"], floor["joined"], list(poses(floor))) for floor in plan["floors"]]
    assert groups == [
        ("Floor 1", True, ["05.jpg", "06.jpg"]),
        ("Unjoined group 1", False, ["07.jpg"]),
    ]
    assert [entry["file"] for entry in plan["unplaced"]] == ["[red]broken.jpg"]
    assert "Panoramas placed: 2 of 4, 1 drawn apart, 1 left out" in result.stdout
    assert "in corrections.txt" in result.stdout
    assert "[red]broken.jpg (not a readable picture" in result.stdout


def test_folders_named_as_floors_are_never_joined(tmp_path):
    for folder, name in ("basement", "05.jpg"), ("Floor 1", "06.jpg"):
        (tmp_path / folder).mkdir()
        tour_of(tmp_path / folder, name)
    assert "Panoramas placed: 2 of 2" in run("reconstruct", tmp_path).stdout
    floors = read(tmp_path / "floorplan" / "plan.json")["floors"]
    assert [floor["name"] for floor in floors] == ["Basement", "Floor 1"]

    (tmp_path / "basement").rename(tmp_path / "100RICOH")
    run("reconstruct", tmp_path)
    [floor] = read(tmp_path / "floorplan" / "plan.json")["floors"]
    assert len(floor["cameras"]) == 2


@pytest.mark.parametrize(
    ("footing", "reason"), [(SceneClass.OUTDOORS, "outdoors"), (SceneClass.STAIRS, "on stairs")]
)
def test_a_shot_off_the_floor_invents_no_room(tmp_path, footing, reason):
    shoots = (training_shoot(seed, 1) for seed in count())
    # From a flight's ends a camera sees across a floor, and may rightly be used.
    shoot = next(s for s in shoots if s.shots[0].footing is footing and s.shots[0].sight is None)
    [pixels] = as_pixels(photograph(shoot, EQUIRECTANGULAR.dips, 1024, torch.device("cpu")))
    Image.fromarray(pixels.numpy()).save(tmp_path / "other.jpg")
    run("reconstruct", tour_of(tmp_path, "05.jpg"))
    plan = read(tmp_path / "floorplan" / "plan.json")
    assert plan["unplaced"] == [{"file": "other.jpg", "reason": reason}]
    assert [len(floor["rooms"]) for floor in plan["floors"]] == [1]
    assert reason in run("layout", tmp_path / "other.jpg").stderr


def test_layout_writes_one_room_at_the_given_scale(tmp_path):
    areas = []
    for height in 1.35, 1.65:
        run("layout", PANOS / "05.jpg", "-o", tmp_path, "--camera-height", height)
        document = read(tmp_path / "05.layout.json")
        [room] = document["floors"][0]["rooms"]
        areas.append(room["area"])
    assert areas[1] / areas[0] == pytest.approx((1.65 / 1.35) ** 2, rel=0.02)
    depth = np.array(document["layout"]["room"]["depth"])
    assert (depth**2).sum() * math.pi / 256 == pytest.approx(areas[1], rel=0.05)
    assert "<svg" in (tmp_path / "05.layout.svg").read_text("utf-8")
    with Image.open(tmp_path / "05.layout.jpg") as picture:
        assert picture.width == 2 * picture.height


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reconstruct", "nowhere"], "There is no folder nowhere"),
        (["reconstruct", "empty"], "No photographs in empty"),
        (["reconstruct", "bad/a.jpg"], "is a file"),
        (["reconstruct", "bad"], "No usable panorama. a.jpg: not a readable picture"),
        (["reconstruct", "bad", "-o", "bad/a.jpg"], "Cannot write"),
        (["reconstruct", "bad", "--camera-height", "150"], "in metres"),
        (["reconstruct", "bad", "--camera-height", "nan"], "in metres"),
        (["reconstruct", "bad", "--camera-height", "-1"], "in metres"),
        (["reconstruct", "bad", "--camera-height", "tall"], "in metres"),
        (["reconstruct", "bad", "--format", "pdf,dwg"], "There is no format dwg"),
        (["export", "nowhere.json"], "Cannot read nowhere.json"),
        (["export", "bad/a.jpg"], "Cannot use bad/a.jpg as a plan"),
        (["reconstruct", "bad", "--weights", "nowhere"], "No weights at nowhere"),
        (["reconstruct", "bad", "--weights", "empty"], "No weights at empty"),
        (["reconstruct", PANOS, "--weights", "bad/a.jpg"], "Cannot read the weights"),
        (["reconstruct", PANOS, "--weights", SHIPPED / "pairs.safetensors"], "is missing"),
        (["layout", "nowhere.jpg"], "Cannot use nowhere.jpg: No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for folder in "empty", "bad":
        (tmp_path / folder).mkdir()
    (tmp_path / "bad" / "a.jpg").write_bytes(b"not a picture")
    result = run(*arguments)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in line
    assert len(list(tmp_path.rglob("*"))) == 3
    assert not (PANOS / "floorplan").exists()


@pytest.mark.parametrize("option", [["--unit", "metric"], ["--units", "feet"], ["--device"]])
def test_a_mistyped_option_shows_no_traceback(option):
    result = run("reconstruct", PANOS, *option)
    assert result.exit_code == 2
    assert option[0] in result.stderr


@pytest.mark.parametrize("typed", ["1,45", "145 cm", "1.45m", "57.1 in"])
def test_a_camera_height_may_have_its_unit(tmp_path, typed):
    run("layout", PANOS / "05.jpg", "-o", tmp_path, "--camera-height", typed)
    assert read(tmp_path / "05.layout.json")["scale"]["camera_height"] == 1.45
