"""Generated shoots: what homes contain, their labels, and their pictures."""

import math
import pickle
import random
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from types import SimpleNamespace

import numba
import numpy as np
import pytest
import torch

from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Pose, column_bearings, direction, length_of
from floorplan.core.observations import ROOM_KINDS, Role, SceneClass
from floorplan.datasets.generated import cpu, shoots
from floorplan.datasets.generated.home import build_home, draw_plans
from floorplan.datasets.generated.labels import corners_of, label, seen_from
from floorplan.datasets.generated.photography import photograph
from floorplan.datasets.generated.plan import Gap, Kind
from floorplan.datasets.generated.portable import portable
from floorplan.datasets.generated.rendering import render
from floorplan.datasets.generated.rng import Rng
from floorplan.datasets.generated.scene import (
    Box,
    Camera,
    Daylight,
    Light,
    Material,
    Scene,
    Shape,
    Texture,
    Zone,
    index_boxes,
    records,
)
from floorplan.datasets.generated.shading import Film
from floorplan.datasets.generated.shoots import training_shoot
from floorplan.datasets.generated.style import Style
from floorplan.datasets.generated.tripods import CameraSampler, clearance, doorways, first_clear
from floorplan.datasets.shots import FARTHEST, Outline
from tests.support.commands import needs

CPU = torch.device("cpu")
DIPS = np.linspace(-1.2, 1.2, 32)
BEARINGS = column_bearings(256)


@pytest.fixture(scope="module")
def many():
    return [training_shoot(seed, 10) for seed in range(60)]


def home_of(seed, floors=1, **changes):
    rng = Rng(seed)
    style = replace(Style.random(rng), **changes)
    return build_home(rng, style, draw_plans(rng, style, floors), False, False)


def cameras_of(shoot):
    return [(take.scene, camera) for take in shoot.takes for camera in take.cameras]


def blank_film():
    size = 1, 1, len(BEARINGS)
    return Film(*(np.zeros(size if n == "offset" else (*size, 3), "f4") for n in Film._fields))


def traced_depth(scene, camera, dip):
    """The tracer's level distance to what each column sees, with every mirror dulled."""
    materials = scene.materials.copy()
    materials["gloss"] = 0
    film = blank_film()
    cpu.expose(scene._replace(materials=materials), camera[None], np.array([dip], "f4"), film)
    rays = np.c_[direction(BEARINGS + camera["heading"]), np.full(len(BEARINGS), -math.tan(dip))]
    slant = (film.normal[0, 0] * rays).sum(1)
    return np.divide(film.offset[0, 0], slant, out=np.full(len(slant), np.inf), where=slant != 0)


def test_a_seed_gives_one_shoot_and_leaves_global_chance_alone():
    state = random.getstate(), torch.get_rng_state()
    seed = 2**63 - 1
    first, again = training_shoot(seed, 2), pickle.loads(pickle.dumps(training_shoot(seed, 2)))
    pictures = photograph(first, DIPS, 64, CPU)
    assert torch.equal(pictures, photograph(again, DIPS, 64, CPU))
    assert np.array_equal(first.shots[1].room.sides, again.shots[1].room.sides)
    assert not torch.equal(pictures, photograph(training_shoot(seed - 1, 2), DIPS, 64, CPU))
    assert random.getstate() == state[0]
    assert torch.equal(torch.get_rng_state(), state[1])


def test_pictures_are_in_range_and_show_something(many):
    for shoot in many[:6]:
        pictures = photograph(shoot, DIPS, 64, CPU)
        assert pictures.shape == (10, 3, 32, 64)
        assert 0 <= pictures.min() <= pictures.max() <= 1
        assert pictures.flatten(1).std(1).min() > 0.01
        assert 0.2 < pictures.mean() < 0.8


def test_rooms_are_closed_and_cameras_stand_clear(many):
    for shoot in many:
        for shot, (scene, camera) in zip(shoot.shots, cameras_of(shoot), strict=True):
            assert clearance(scene.boxes, camera["position"].item()) > 0.05
            assert camera["position"].item()[:2] == pytest.approx(shot.frame_from_camera.position)
            if shot.room is not None:
                for outline in shot.room, shot.sight:
                    assert outline.cast(BEARINGS)[0].max() < FARTHEST
                    assert len(outline.sides) < 150
                assert shot.sight.cast(BEARINGS)[0].min() > 0.25
                assert set(shot.room.roles) <= set(Role)
                assert shot.footing is SceneClass.STAIRS or shot.height < shot.ceiling


def test_sight_is_where_the_tracer_finds_walls():
    agreement, mirrored = [], []
    for seed in range(8):
        home = home_of(seed, floors=1 + seed % 2, is_furnished=False)
        storey, rng = home.storeys[-1], Rng(seed)
        room = next(room for room in storey.rooms.values() if room.kind in ("living", "bedroom"))
        tripod = first_clear(partial(CameraSampler(rng, home).in_room, room, 1.5), 100)
        camera = tripod.camera(rng)
        shot = label("", "", tripod, camera, np.array(storey.blocks))
        depth, side = shot.room.cast(BEARINGS)
        sight = shot.sight.cast(BEARINGS)[0]
        traced = traced_depth(home.scene, records([camera])[0], dip=0)
        solid = (shot.room.roles[side] == Role.WALL) | (abs(sight - depth) > 0.01)
        agreement.append(np.mean(abs(traced - sight)[solid] < 0.03 * sight[solid]))
        mirrored.append(np.mean(abs(traced[::-1] - sight)[solid] < 0.03 * sight[solid]))

        # Nearly straight down and up, it finds the floor and the ceiling.
        below, above = (
            np.percentile(traced_depth(home.scene, records([camera])[0], dip), 80) * math.tan(1.3)
            for dip in (1.3, -1.3)
        )
        assert below == pytest.approx(shot.height, abs=0.005)
        assert not shot.level or below + above == pytest.approx(shot.ceiling, abs=0.005)
    assert np.mean(agreement) > 0.85
    assert np.mean(mirrored) < 0.3


def test_culling_changes_no_depth():
    storey = home_of(3).storeys[0]
    blocks, rect = np.array(storey.blocks), storey.plan.cells[0].rect
    pose = Pose(np.mean(rect.span(0)), np.mean(rect.span(1)), 0.7)
    corners = pose.inverse().apply(corners_of(blocks))
    every_side = Outline(np.stack([corners, np.roll(corners, 1, 1)], 2).reshape(-1, 2, 2))
    seen, bearings = seen_from(pose, blocks), column_bearings(2000)
    assert seen.cast(bearings)[0] == pytest.approx(every_side.cast(bearings)[0])
    assert len(seen.sides) < len(every_side.sides) / 8


def test_a_room_stops_at_a_doorway_unless_the_camera_stands_in_it():
    home = home_of(1, is_furnished=False)
    storey, sampler, checked = home.storeys[0], CameraSampler(Rng(0), home), 0
    for door in (door for door in doorways(storey) if door.hole.gap is Gap.OPEN_DOOR):
        tripods = [sampler.at_doorway(storey, door, 1.5, inward) for inward in (0.5, -0.02)]
        if not all(tripods):
            continue
        through = np.array([math.atan2(-door.inward[0], -door.inward[1])])
        before, within = (
            label("", "", tripod, Camera(tripod.eye, 0, 0, 0, 0), np.array(storey.blocks))
            for tripod in tripods
        )
        depth, side = before.room.cast(through)
        assert depth == pytest.approx(0.5, abs=1e-3)
        assert before.room.roles[side] == Role.DOORWAY
        assert before.sight.cast(through)[0] > 0.55
        assert within.room.cast(through)[0] > 0.4
        assert any(d.is_open and length_of(d.ends.mean(0)) < 1.2 for d in before.doors)
        checked += 1
    assert checked >= 3


def test_listed_doors_lie_on_the_room_with_their_roles(many):
    seen = Counter()
    for shot in (shot for shoot in many for shot in shoot.shots):
        for door in shot.doors:
            middle = door.ends.mean(0)
            depth, side = shot.room.cast(np.array([math.atan2(*middle)]))
            if abs(depth[0] - length_of(middle)) < 0.01:
                seen[door.is_open, Role(shot.room.roles[side[0]])] += 1
            else:
                seen["stands in it"] += 1
    right = seen[True, Role.DOORWAY], seen[False, Role.CLOSED_DOOR]
    assert min(right) > 100
    assert sum(right) > 0.95 * seen.total()


def test_shoots_go_outdoors_on_stairs_upstairs_and_into_twins(many):
    shots = [shot for shoot in many for shot in shoot.shots]
    off_floor = Counter(shot.kind for shot in shots if shot.footing is not SceneClass.FLOOR)
    assert set(off_floor) == {None, "stairs"}
    assert 0.08 < off_floor.total() / len(shots) < 0.16
    assert {(shot.footing, bool(shot.room), bool(shot.ceiling)) for shot in shots} == {
        (SceneClass.FLOOR, True, True),
        (SceneClass.STAIRS, True, False),
        (SceneClass.STAIRS, False, False),
        (SceneClass.OUTDOORS, False, False),
    }
    assert {shot.kind for shot in shots if shot.room} <= set(ROOM_KINDS)
    assert any({"floor_01", "floor_02"} <= {s.frame[-8:] for s in shoot.shots} for shoot in many)

    twins = [shoot for shoot in many if len(shoot.takes) == 2]
    assert len(twins) > len(many) * shoots.WITH_TWIN / 3
    for shoot in twins:
        first, second = (take.scene for take in shoot.takes)
        assert np.array_equal(first.materials, second.materials[: len(first.materials)])
        assert not np.array_equal(first.boxes[:20], second.boxes[:20])
        count = len(shoot.takes[0].cameras)
        frames = [
            {shot.frame for shot in part} for part in (shoot.shots[:count], shoot.shots[count:])
        ]
        assert frames[0].isdisjoint(frames[1])


def test_homes_have_bays_slanted_walls_glass_mirrors_and_stairwells():
    found = Counter()
    for seed in range(16):
        home = home_of(seed, floors=1 + seed % 2)
        boxes = home.scene.boxes
        walls = [b for storey in home.storeys for b in storey.blocks if b.role == Role.WALL]
        found["bay"] += any(storey.bays for storey in home.storeys)
        found["slant"] += any(abs(b.cos * b.sin) > 0.05 and b.half_length > 0.45 for b in walls)
        found["glass"] += (boxes["shape"] == Shape.PANE).any()
        found["mirror"] += (home.scene.materials["gloss"][boxes["material"]] == 1).any()
        wells = [c.rect for s in home.storeys for c in s.plan.cells if c.kind is Kind.STAIRWELL]
        assert wells == wells[:1] * 2 * (seed % 2)
    assert min(found.values()) >= 3, found


def surface_below(home, tripod):
    camera = records([tripod.camera(Rng(0))])[0]
    return np.median(traced_depth(home.scene, camera, 1.55)) * math.tan(1.55)


def test_a_camera_on_stairs_stands_on_a_tread_and_is_measured_from_the_floor_it_sees():
    found = set()
    for seed in range(10):
        home = home_of(seed, floors=2, is_furnished=False)
        sampler = CameraSampler(Rng(seed), home)
        for tripod in filter(None, (sampler.on_stairs(1.5) for _ in range(6))):
            storey = tripod.room.storey
            shot = label("", "", tripod, tripod.camera(sampler.rng), np.array(storey.blocks))
            assert surface_below(home, tripod) == pytest.approx(1.5, abs=0.01)
            assert shot.height == pytest.approx(tripod.eye[2] - storey.level)
            found.add((tripod.room.cell.has_turn, storey.plan.is_upstairs))
    assert len(found) == 4


def test_a_sunken_room_has_its_own_floor_under_the_common_ceiling():
    checked = 0
    for seed in range(12):
        rng = Rng(seed)
        style = replace(Style.random(rng), is_furnished=False)
        home = build_home(rng, style, draw_plans(rng, style, 1), False, False, has_steps=True)
        for room in (room for room in home.storeys[0].rooms.values() if room.drop):
            tripod = first_clear(partial(CameraSampler(rng, home).in_room, room, 1.5), 100)
            assert tripod.eye[2] == pytest.approx(1.5 - room.drop)
            assert surface_below(home, tripod) == pytest.approx(1.5, abs=0.005)
            assert room.ceiling == pytest.approx(style.ceiling + room.drop)
            checked += 1
    assert checked >= 2


def test_a_mirror_reflects_and_a_pane_tints():
    """A red lamp stands west of the camera. To the east is a sheet, with a green lamp behind."""

    def look_east_and_west(shape, colour, gloss):
        lamp = Box(8, 10, 1, 0.1, 1, 1, 1, 0, 0, Shape.BLOCK, 0, 0)
        green_lamp = lamp._replace(x=13, material=1)
        boxes = records([lamp, green_lamp, lamp._replace(x=12, shape=shape, material=2)])
        plain = Material(Texture.PAINT, (1, 0, 0), (0, 0, 0), 1, 1, gloss=0, glow=1, seed=0)
        sheet = plain._replace(colour=colour, gloss=gloss, glow=0)
        tables = (
            [plain, plain._replace(colour=(0, 1, 0)), sheet],
            [Light((0, 0, 0), 0, (0, 0, 0), 0)],
            [Zone((0, 0, 0), 0, 0)],
            [Daylight((0, 0, 1), 0, 0, 0)],
        )
        scene = Scene(boxes, *map(records, tables), *index_boxes(boxes))
        camera = Camera((10, 10, 1), 0, 0, 0, 0)
        image = render(scene, records([camera]), np.zeros(1), 64, CPU)[0, :, 0].numpy()
        return image[:, 48], image[:, 16]

    east, west = look_east_and_west(Shape.BLOCK, (1, 1, 1), gloss=1)
    assert west == pytest.approx([1, 0, 0], abs=0.06)
    assert east == pytest.approx([1, 0, 0], abs=0.06)
    east, _ = look_east_and_west(Shape.PANE, (1, 0.5, 1), gloss=0.9)
    assert east == pytest.approx([0.07, 0.46, 0], abs=0.03)


def test_portable_code_stays_in_single_precision():
    @portable
    def halves(x):
        return 0.5 * x + 1.0, (0.25, 0.75)[1] * x

    halves.compile((numba.float32,))
    assert halves.nopython_signatures[0].return_type == numba.types.UniTuple(numba.float32, 2)


def test_a_gpu_without_numba_cuda_is_refused_in_one_line(many, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba_cuda", None)
    with pytest.raises(FloorplanError, match=r"^[^\n]*numba-cuda[^\n]*$"):
        photograph(many[0], DIPS, 64, torch.device("cuda"))


def test_the_tracer_compiles_for_a_gpu_in_single_precision(monkeypatch):
    needs(find_spec("numba_cuda"), "the extra gpu")
    from floorplan.datasets.generated import gpu

    hopper = SimpleNamespace(compute_capability=(9, 0))
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: hopper)
    (take,), film = training_shoot(1, 1).takes, blank_film()
    launches = {
        gpu.expose_kernel: (take.scene, take.cameras, np.zeros(1, "f4"), film),
        gpu.smooth_kernel: (film, 0, 1),
    }
    for kernel, arguments in launches.items():
        types = tuple(map(numba.typeof, arguments))
        ptx, _ = gpu.cuda.compile_ptx(kernel.py_func, types, cc=(9, 0), fastmath=True)
        assert (".entry" in ptx, ".f32" in ptx, ".f64" in ptx) == (True, True, False)


@pytest.mark.skipif(
    not torch.cuda.is_available() or find_spec("numba_cuda") is None, reason="needs a GPU"
)
def test_the_gpu_renders_what_the_cpu_does():
    (take,) = training_shoot(1, 1).takes
    on_cpu, on_gpu = (
        render(take.scene, take.cameras, DIPS, 100, device).cpu()
        for device in (CPU, torch.device("cuda"))
    )
    assert (on_gpu - on_cpu).abs().median() < 0.01 * on_cpu.median()
