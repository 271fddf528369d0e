"""model.glb: its shape, its textures and its stacking."""

import json
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import shapely
import trimesh
from shapely import box

from floorplan.core.geometry import Pose
from floorplan.core.plan import Flight
from floorplan.export.dollhouse.stacking import stands
from tests.support.commands import ROOT, needs
from tests.support.homes import BEDROOM, CAMERAS, CEILING, LIVING, assert_close, iou
from tests.support.plans import fitted, home, photograph, plan_of, scene_of

VALIDATE = """
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes).then((r) => console.log(JSON.stringify(r.issues)));
"""


@pytest.fixture(scope="module")
def meshes():
    return scene_of(plan_of()).geometry


def holds(mesh, point):
    """Whether a point is inside closed surfaces, by its winding number."""
    a, b, c = (
        trimesh.unitize((mesh.triangles - point).reshape(-1, 3)).reshape(-1, 3, 3).swapaxes(0, 1)
    )
    spread = 1 + (a * b + b * c + c * a).sum(1)
    return np.arctan2((a * np.cross(b, c)).sum(1), spread).sum() / (2 * np.pi) > 0.5


def textured(pictures):
    """Points [n, 3] on the rooms' surfaces, and their colours."""
    cameras = tuple(replace(camera, digest=camera.file) for camera in home().cameras)
    plan = replace(plan_of(replace(home(), cameras=cameras)), pictures=pictures)
    found = []
    for mesh in scene_of(plan).geometry.values():
        mesh.visual.material = mesh.visual.material.to_simple()
        points, faces, colours = trimesh.sample.sample_surface(mesh, 4000, None, True, seed=0)
        x, z, minus_y = (points + 0.1 * mesh.face_normals[faces]).T
        inside = shapely.contains_xy((LIVING | BEDROOM).buffer(-0.05), x, -minus_y)
        kept = inside & (z > 0) & (z < CEILING - 0.1)
        found.append((points[kept][:, [0, 2, 1]] * [1, -1, 1], colours[kept, :3]))
    return map(np.concatenate, zip(*found, strict=True))


def test_mesh_is_upright_in_metres_and_not_mirrored(meshes):
    walls, floor = meshes["Floor 1: walls"], meshes["Floor 1: floor"]
    assert walls.bounds[:, 1] == pytest.approx([0, CEILING])
    # From above, a glTF viewer shows x to the right and z downwards.
    top = floor.triangles[floor.face_normals[:, 1] > 0.99]
    ground = shapely.union_all(shapely.polygons(top[..., [0, 2]] * [1, -1]))
    assert abs(top[..., 1]).max() < 1e-6
    assert iou(ground, shapely.union_all([LIVING, BEDROOM]).buffer(0.16)) > 0.98
    assert trimesh.Trimesh(floor.vertices, floor.faces).is_volume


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


def test_holes_have_their_measured_heights():
    walls = scene_of(plan_of(fitted())).geometry["Floor 1: walls"]
    heights = 0.2, 0.4, 1.3, 1.5, 2.15, 2.3
    assert [z for z in heights if holds(walls, [1.5, z, 0.08])] == [0.2, 1.5, 2.15, 2.3]
    assert [z for z in heights if holds(walls, [4.5, z, -5.08])] == [2.3]
    assert trimesh.Trimesh(walls.vertices, walls.faces).is_volume


def test_each_point_gets_the_colour_that_was_photographed_there():
    def colour_at(points):
        return 128 + 100 * np.sin(points * [2, 3, 2.5])

    points, colours = textured(
        {f"{k}.jpg": photograph(p, colour_at) for k, p in enumerate(CAMERAS)}
    )
    assert np.quantile(abs(colours - colour_at(points)).max(1), 0.95) < 12


def test_a_surface_takes_the_view_that_sees_it_best_and_none_through_a_wall():
    def plain(grey):
        return lambda points: np.full(points.shape, grey)

    pictures = {f"{k}.jpg": photograph(pose, plain(40 + 40 * k)) for k, pose in enumerate(CAMERAS)}
    points, colours = textured(pictures)
    owners = np.rint(colours.mean(1) / 40 - 1)
    x, y, _ = points.T
    assert (owners[x > 6.1] == 3).mean() > 0.99  # though camera 1 is nearer to some of it
    assert (owners[(x < 0.01) & (y < 3)] == 0).mean() > 0.9
    assert (owners[(abs(x - 6) < 0.01) & (y < 2)] == 1).mean() > 0.9


def test_floors_are_stacked_by_their_walls_and_stairs():
    lower = replace(home(), stairs=(Flight(box(4.9, 1.8, 6, 4.4)),))
    lost = Pose(-20, 7, np.pi / 2)
    upper = replace(lower, name="Floor 2").moved(lost)
    apart = replace(home(), name="Garage", joined=False)
    _, above, _ = stands([lower, upper, apart])
    assert_close(above.home_from_floor @ lost, Pose(), 0.1, 0.01)
    parts = scene_of(plan_of(lower, upper, apart)).geometry
    first, second, third = (parts[f"{f.name}: walls"].bounds for f in (lower, upper, apart))
    assert second - first == pytest.approx(np.array([[0, CEILING + 0.3, 0]] * 2), abs=0.1)
    assert third[0, 1] == 0
    assert not box(*third[:, ::2].ravel()).intersects(box(*first[:, ::2].ravel()))


def test_the_khronos_validator_passes_it(reconstructed):
    node = needs(shutil.which("node"), "Node.js")
    needs((ROOT / "tests/node_modules/gltf-validator").is_dir(), "npm install --prefix tests")
    model = reconstructed / "floorplan" / "model.glb"
    issues = json.loads(subprocess.check_output([node, "-e", VALIDATE, model], cwd=ROOT / "tests"))
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]
