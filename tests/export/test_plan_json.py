"""plan.json: its fields, its schema, and loading it again."""

import json
import shutil
import subprocess
import sys

import jsonschema
import numpy as np
import pytest
from shapely import Polygon

import floorplan
from floorplan import FloorPlan, FloorplanError
from floorplan.core.choices import formats_named
from floorplan.export.plan_json import plan_json
from tests.support.commands import CLI, ROOT, succeed
from tests.support.homes import LIVING, iou
from tests.support.plans import named, plan_of

SCHEMA = json.loads((ROOT / "docs" / "plan.schema.json").read_text())


def test_json_has_the_promised_fields():
    document = json.loads(plan_json(plan_of()))
    [floor] = document["floors"]
    assert document["format"] == 1
    assert document["scale"] == {
        "camera_height": 1.5,
        "source": "given",
        "uncertainty": None,
        "cues": [],
    }
    assert document["unplaced"] == [{"file": "garden.jpg", "reason": "blank"}]
    camera = {"file": "2.jpg", "position": [3.6, 4.0], "heading": 296.97, "height": 1.5}
    assert floor["cameras"][2] == camera | {"confidence": 1, "digest": None}
    living = floor["rooms"][0]
    assert iou(Polygon(living["polygon"], living["holes"]), LIVING) > 0.99
    assert living["area"] == pytest.approx(LIVING.area, rel=0.005)
    assert np.shape([door["ends"] for door in floor["doors"]]) == (2, 2, 2)


def test_the_published_schema_is_current_and_holds_a_real_plan(reconstructed):
    assert json.loads(succeed("schema").stdout) == SCHEMA
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    document = json.loads((reconstructed / "floorplan" / "plan.json").read_bytes())
    jsonschema.validate(document, SCHEMA)
    del document["floors"][0]["rooms"][0]["polygon"]
    with pytest.raises(jsonschema.ValidationError, match="polygon"):
        jsonschema.validate(document, SCHEMA)


def test_the_api_gives_the_commands_plan_which_saves_loads_and_exports(tour, tmp_path):
    plan = floorplan.reconstruct(str(tour), camera_height=1.5, cache=tour / "floorplan")
    plan.save(tmp_path / "mine.json")
    assert FloorPlan.load(tmp_path / "mine.json") == plan
    written = plan.export(tmp_path / "out")
    assert len(written.files) == 4
    for file in written.files:
        assert file.read_bytes() == (tour / "floorplan" / file.name).read_bytes()


def test_a_name_of_stray_bytes_loads_equal(tmp_path):
    (plan := named("caf\udce9")).save(tmp_path / "plan.json")
    assert FloorPlan.load(tmp_path / "plan.json") == plan


def test_a_plan_without_swings_or_digests_opens_whole(tmp_path):
    stored = json.loads((ROOT / "tests" / "stored" / "plan-format-1.json").read_bytes())
    shutil.copy(ROOT / "tests" / "stored" / "plan-format-1.json", tmp_path / "plan.json")
    again = json.loads(plan_json(FloorPlan.load(tmp_path / "plan.json")))
    for floor in again["floors"]:
        assert not any(camera.pop("digest") for camera in floor["cameras"])
        assert not any(door.pop("swings") for door in floor["doors"])
    assert again == stored
    result = succeed("export", tmp_path, "--format", "all")
    assert "lacks the pictures of 11 panoramas" in result.stdout


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda plan: plan.update(format=2), "needs a newer floorplan"),
        (lambda plan: plan.update(floors=[]), r"length >= 1 - at `\$.floors`"),
        (lambda plan: plan["floors"][0]["rooms"][1].update(name=7), r"rooms\[1\].name"),
        (lambda plan: plan["floors"][0]["cameras"][0].update(position=[1e9, 0]), "position"),
        (lambda plan: plan["floors"][0]["doors"][0].update(ends=[[1, 1], [1, 1]]), "no width"),
        (
            lambda plan: plan["floors"][0]["rooms"][1].update(
                polygon=[[0, 0], [2, 2], [2, 0], [0, 3]]
            ),
            r"floors\[0\], Floor 1, rooms\[1\] is no simple polygon: Self-intersection",
        ),
        (
            lambda plan: plan["floors"][0]["walls"].append(
                {"polygon": [[0, 0], [2, 2], [2, 0], [0, 2]]}
            ),
            r"walls\[2\] is no simple polygon",
        ),
        (
            lambda plan: (rooms := plan["floors"][0]["rooms"]).append(rooms[1]),
            r"rooms\[1\], Bedroom, and rooms\[2\], Bedroom, cover the same floor",
        ),
        (
            lambda plan: plan["floors"][0]["doors"][1].update(ends=[[60, 0], [60, 1]]),
            r"doors\[1\] ends 49.8 m from the nearest wall",
        ),
        (
            lambda plan: plan["floors"][0].update(
                stairs=[{"polygon": [[20, 0], [21, 0], [21, 1]]}]
            ),
            r"stairs\[0\] lies 10.0 m from the nearest room",
        ),
        (
            lambda plan: (cameras := plan["floors"][0]["cameras"]).append(cameras[0]),
            "the camera 0.jpg is listed twice",
        ),
    ],
)
def test_a_spoiled_plan_gets_its_cause(tmp_path, spoil, message):
    spoil(document := json.loads(plan_json(plan_of())))
    (tmp_path / "plan.json").write_text(json.dumps(document))
    with pytest.raises(FloorplanError, match=message):
        FloorPlan.load(tmp_path / "plan.json")


def test_an_area_that_the_polygon_contradicts_is_reported(tmp_path):
    document = json.loads(plan_json(plan_of()))
    drawn, document["floors"][0]["rooms"][1]["area"] = document["floors"][0]["rooms"][1]["area"], 20
    (tmp_path / "plan.json").write_text(json.dumps(document))
    result = subprocess.run([*CLI, "export", tmp_path], capture_output=True, text=True, check=True)
    [line] = result.stderr.splitlines()
    assert f"rooms[1], Bedroom, has an `area` of 20 m², but its polygon has {drawn:.2f}" in line


def test_export_redraws_every_format_without_torch(tour, tmp_path):
    arguments = ["export", str(tour / "floorplan" / "plan.json"), "-f", "all", "-o", str(tmp_path)]
    code = f"""
import sys
from floorplan.commands.app import app
app({arguments!r}, standalone_mode=False)
sys.exit("torch" in sys.modules or "openvino" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
    suffixes = {file.suffix[1:] for file in tmp_path.glob("[!.]*.*")}
    assert suffixes == {*formats_named("all"), "mtl"} - {"schedule"}
    for name in "plan.svg", "plan.json", "model.glb", "report.html":
        assert (tmp_path / name).read_bytes() == (tour / "floorplan" / name).read_bytes()
