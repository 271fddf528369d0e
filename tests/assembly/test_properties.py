"""What holds of any plan. Each case is drawn from its own seed."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
import shapely
import trimesh

import floorplan
from floorplan import FloorPlan
from floorplan.core.geometry import Pose
from floorplan.core.observations import Boundary
from floorplan.export.plan_json import as_stored
from floorplan.pipeline import assemble
from tests.support import homes
from tests.support.homes import HEIGHT, all_matches, layout_at, observed
from tests.support.pictures import pixels_of, save
from tests.support.plans import assert_same_plan, scene_of

SEEDS = range(8)


def random_cameras(rng):
    near = [Pose(*(pose.position + rng.uniform(-0.3, 0.3, 2))) for pose in homes.CAMERAS]
    return [replace(pose, heading=rng.uniform(-3, 3)) for pose in near]


def drawn(cameras, layouts=None):
    layouts = layouts or list(map(layout_at, cameras))
    return as_stored(assemble(observed(layouts, all_matches(cameras)), HEIGHT))


@cache
def noisy_plan(seed):
    """Of the known home, with floor lines that wander by up to 8%, and uses at random."""
    rng = np.random.default_rng(seed)

    def wandering(layout):
        knots = rng.normal(0, 0.005 * (1 + seed), 12)
        factor = np.exp(np.interp(range(256), np.arange(12) * 256 / 12, knots, period=256))
        room = Boundary(layout.room.depth * factor, np.full(256, 0.02))
        uses = 5 * rng.normal(size=(2, 12)).repeat(32, 0)
        return replace(layout, room=room, uses=uses)

    cameras = random_cameras(rng)
    return drawn(cameras, [wandering(layout_at(pose)) for pose in cameras])


@pytest.fixture(params=[*SEEDS, "photographs"])
def plan(request):
    if request.param in SEEDS:
        return noisy_plan(request.param)
    return FloorPlan.load(request.getfixturevalue("reconstructed") / "floorplan" / "plan.json")


def test_rooms_are_valid_and_overlap_neither_each_other_nor_walls(plan):
    for floor in plan.floors:
        shapes = [floor.walls, *(room.outline for room in floor.rooms)]
        assert shapely.is_valid(shapes).all()
        assert all(a.intersection(b).area < 0.005 for a, b in combinations(shapes, 2))


def test_walls_enclose_every_room_and_are_watertight(plan):
    for floor in plan.floors:
        assert all(floor.walls.buffer(0.005).contains(space.boundary) for space in floor.spaces())
    for mesh in scene_of(plan).geometry.values():
        assert trimesh.Trimesh(mesh.vertices, mesh.faces).is_volume


def test_a_saved_plan_loads_equal(plan, tmp_path):
    plan.save(tmp_path / "plan.json")
    assert FloorPlan.load(tmp_path / "plan.json") == plan


@pytest.mark.parametrize("seed", SEEDS)
def test_turning_and_reordering_cameras_moves_no_wall(seed):
    rng = np.random.default_rng(seed)
    cameras = random_cameras(rng)
    order, turns = rng.permutation(len(cameras)), rng.uniform(-3, 3, len(cameras))
    plan = drawn([cameras[k] @ Pose(heading=turns[k]) for k in order])
    files = {f"{new}.jpg": f"{old}.jpg" for new, old in enumerate(order)}
    assert_same_plan(turned_back(plan, turns[order]), drawn(cameras), files, 0.03, 0.98)


@pytest.mark.parametrize("seed", [0, 1])
def test_turning_mirroring_and_renaming_photographs(reconstructed, tmp_path, seed):
    rng, mirrored = np.random.default_rng(seed), bool(seed)
    order, shifts = rng.permutation(11), rng.integers(1536, size=11)
    for new, (old, shift) in enumerate(zip(order, shifts, strict=True)):
        pixels = np.roll(pixels_of(f"{old:02}.jpg"), -shift, 1)
        save(pixels[:, ::-1] if mirrored else pixels, tmp_path / f"x{new:02}.jpg")
    plan = floorplan.reconstruct(tmp_path, camera_height=1.5)
    plan = turned_back(mirror_image(plan) if mirrored else plan, shifts / 1536 * 2 * np.pi)
    files = {f"x{new:02}.jpg": f"{old:02}.jpg" for new, old in enumerate(order)}
    assert_same_plan(plan, FloorPlan.load(reconstructed / "floorplan" / "plan.json"), files)


def turned_back(plan, turns):
    [floor] = plan.floors
    cameras = tuple(
        replace(camera, floor_from_camera=camera.floor_from_camera @ Pose(heading=-turn))
        for camera, turn in zip(floor.cameras, turns, strict=True)
    )
    return replace(plan, floors=(replace(floor, cameras=cameras),))


def mirror_image(plan):
    """Of its cameras and its rooms."""
    [floor] = plan.floors
    poses = (Pose(*(c.floor_from_camera.vector * [-1, 1, -1])) for c in floor.cameras)
    cameras = (replace(c, floor_from_camera=p) for c, p in zip(floor.cameras, poses, strict=True))
    rooms = (
        replace(r, outline=shapely.transform(r.outline, lambda xy: xy * [-1, 1]))
        for r in floor.rooms
    )
    return replace(plan, floors=(replace(floor, cameras=tuple(cameras), rooms=tuple(rooms)),))
