import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree as ET

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image
from shapely import Polygon, box

from floorplan.errors import FloorplanError
from floorplan.export.arrange import offsets
from floorplan.export.labels import room_label
from floorplan.export.mesh import plan_glb
from floorplan.export.overlay import COLOURS, overlay_jpeg
from floorplan.export.plan_json import plan_json
from floorplan.export.svg import plan_svg
from floorplan.observations import Role
from floorplan.output import write_files
from floorplan.photos import Panorama
from floorplan.plan import FloorPlan, Room, Scale, Unplaced
from floorplan.units import Units
from tests.homes import BEDROOM, CAMERAS, CEILING, HEIGHT, LIVING, fused, iou, layout_at


@pytest.fixture(scope="module")
def plan():
    return FloorPlan((fused(),), (Unplaced("garden.jpg", "blank"),), Scale(HEIGHT, "given"))


@pytest.fixture(scope="module")
def meshes(plan):
    return trimesh.load_scene(io.BytesIO(plan_glb(plan)), "glb").geometry


def paths(svg, layer):
    """The first ring of each path in a layer, in millimetres on the page."""
    for path in svg.find(f".//*[@id='{layer}']").iterfind("{*}path"):
        yield np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d").split("Z")[0]), float)


def texts(svg):
    return [text.text for text in svg.iterfind(".//{*}text")]


def holds(mesh, point):
    """Whether a point is inside closed surfaces, by its winding number."""
    a, b, c = (
        trimesh.unitize((mesh.triangles - point).reshape(-1, 3)).reshape(-1, 3, 3).swapaxes(0, 1)
    )
    spread = 1 + (a * b + b * c + c * a).sum(1)
    return np.arctan2((a * np.cross(b, c)).sum(1), spread).sum() / (2 * np.pi) > 0.5


def test_json_has_the_promised_fields(plan):
    document = json.loads(plan_json(plan))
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
    assert floor["cameras"][2] == camera | {"confidence": 1}
    living = floor["rooms"][0]
    assert iou(Polygon(living["polygon"], living["holes"]), LIVING) > 0.99
    assert living["area"] == pytest.approx(LIVING.area, rel=0.005)
    assert np.shape([door["ends"] for door in floor["doors"]]) == (2, 2, 2)


def test_svg_is_to_scale_and_not_mirrored(plan):
    svg = ET.fromstring(plan_svg(plan))
    assert svg.get("width") == svg.get("viewBox").split()[2] + "mm"
    # At 1:100 a metre is 10 mm, and down the page is south.
    living, bedroom = (Polygon(ring / [10, -10]) for ring in paths(svg, "floor-1-rooms"))
    assert iou(living, Polygon(LIVING.exterior)) > 0.99
    assert iou(bedroom, BEDROOM) > 0.99
    assert np.ptp(np.vstack(list(paths(svg, "scale-bar")))[:, 0]) == pytest.approx(50)
    assert {"5 m", "Bedroom", "11.8 m²"} <= set(texts(svg))


def test_svg_in_feet(plan):
    svg = ET.fromstring(plan_svg(plan, Units.IMPERIAL))
    assert {"15 ft", "127 sq ft"} <= set(texts(svg))
    assert np.ptp(np.vstack(list(paths(svg, "scale-bar")))[:, 0]) == pytest.approx(45.72)


def test_names_stay_text(plan):
    named = replace(plan, floors=(replace(plan.floors[0], name="<b>&厨房\x1b\udcff"),))
    assert "<b>&厨房\ufffd\ufffd" in texts(ET.fromstring(plan_svg(named)))


def test_a_tiny_room_keeps_its_area():
    label = room_label(Room("Living room", box(0, 0, 0.5, 0.6), 2.4), Units.METRIC)
    assert " ".join(label.lines) == "0.3 m²"


def test_a_label_keeps_off_the_stairs():
    label = room_label(Room("Hall", box(0, 0, 2, 6), 2.4), Units.METRIC, [box(0, 1.5, 2, 6)])
    assert label.centre[1] < 1.2


def test_groups_are_drawn_apart(plan):
    floors = plan.floors * 5
    boxes = [
        box(*np.add(floor.walls.bounds, np.tile(move, 2)))
        for floor, move in zip(floors, offsets(floors), strict=True)
    ]
    assert min(one.distance(other) for k, one in enumerate(boxes) for other in boxes[:k]) > 2


def test_mesh_is_upright_in_metres_and_not_mirrored(meshes):
    walls, floor = meshes["Floor 1: walls"], meshes["Floor 1: floor"]
    assert walls.bounds[:, 1] == pytest.approx([0, CEILING])
    # From above, a glTF viewer shows x to the right and z downwards.
    top = floor.triangles[floor.face_normals[:, 1] > 0.99]
    ground = shapely.union_all(shapely.polygons(top[..., [0, 2]] * [1, -1]))
    assert abs(top[..., 1]).max() < 1e-6
    assert iou(ground, shapely.union_all([LIVING, BEDROOM]).buffer(0.16)) > 0.98
    assert floor.is_volume


@pytest.mark.parametrize(
    ("x", "y", "solid_at"),
    [
        (6.06, 2.5, [0.4, 1.5, 2.3]),
        (2.66, 2.0, [0.4, 1.5, 2.3]),
        (6.06, 1.0, [2.3]),
        (1.5, -0.08, [0.4, 2.3]),
        (4.0, 2.0, []),
    ],
    ids=["wall", "free-standing wall", "door", "window", "room"],
)
def test_mesh_has_holes_for_doors_and_windows(meshes, x, y, solid_at):
    walls = meshes["Floor 1: walls"]
    assert [z for z in (0.4, 1.5, 2.3) if holds(walls, [x, z, -y])] == solid_at


def test_overlay_lines_lie_on_the_floor_and_ceiling():
    layout = layout_at(replace(CAMERAS[3], heading=0))  # the wall ahead is 2.2 m off
    picture = overlay_jpeg(Panorama(np.zeros((1024, 2048, 3), np.uint8)), layout)
    ahead = np.asarray(Image.open(io.BytesIO(picture)), int)[:, 1024]
    for drop in HEIGHT, HEIGHT - CEILING:
        row = int(1024 * (0.5 + np.arctan2(drop, 2.2) / np.pi))
        assert ahead[row] == pytest.approx(COLOURS[Role.WALL], abs=60)


def test_a_failed_write_leaves_earlier_results_whole(tmp_path):
    write_files(tmp_path, {"plan.svg": b"old"})
    with pytest.raises(FloorplanError, match="Cannot write"):
        write_files(tmp_path, {"plan.svg": b"new", "no such folder/plan.json": b"new"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"plan.svg": b"old"}


def test_assembly_and_exporters_do_without_torch(pytestconfig):
    modules = "app pipeline export.mesh export.overlay export.svg"
    imports = ", ".join(f"floorplan.{module}" for module in modules.split())
    code = f"import sys, {imports}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=pytestconfig.rootpath).returncode == 0
