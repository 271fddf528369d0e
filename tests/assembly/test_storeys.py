"""The known home twice, one over the other, with shots on the flight between them."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shapely
from shapely import box

from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.poses.baselines import combined
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.assembly.storeys.stairwells import with_stairwell, without_railings
from floorplan.core.constraints import Constraints
from floorplan.core.floor_names import floor_named
from floorplan.core.geometry import Pose, column_bearings, direction, turned_level
from floorplan.core.observations import FloorMarks, Role, Sightline
from floorplan.core.plan import FloorPlan, Unplaced
from floorplan.core.tour import ON_STAIRS
from floorplan.export.plan_json import as_stored
from floorplan.pipeline import assemble
from tests.support import homes
from tests.support.homes import CAMERAS, HEIGHT, LIVING, assert_close, layout_at
from tests.support.plans import scene_of, svg_of, texts

RISE = 2.9
# The flight rises along +y at x = 5.5, from y = 1.6, and turns left at the top.
SHOTS = {"a.jpg": (Pose(5.5, 2.6, 1.0), 0.8), "b.jpg": (Pose(5.5, 4.2, -2.0), 2.1)}
UPSTAIRS = [CAMERAS[k] for k in (0, 2, 3, 4)]
LENSES = {f"{k}.jpg": (pose, HEIGHT) for k, pose in enumerate(CAMERAS)}
LENSES |= {f"{5 + k}.jpg": (pose, RISE + HEIGHT) for k, pose in enumerate(UPSTAIRS)}
LENSES |= {file: (pose, step + HEIGHT) for file, (pose, step) in SHOTS.items()}


def wall_points(file):
    """[n, 3]: what a camera on a floor sees of its walls."""
    pose, lens = LENSES[file]
    level = homes.depths(LIVING, pose, 40)[:, None] * direction(column_bearings(40) + pose.heading)
    return np.c_[pose.position + level, lens + np.linspace(-1, 0.8, 40)]


def sightline(a, b, points, lenses=LENSES):
    def rays(file, targets):
        pose, lens = lenses[file]
        steps = turned_level(targets - [pose.x, pose.y, lens], -pose.heading)
        return steps / np.linalg.norm(steps, axis=-1, keepdims=True)

    (first, _), (second, lens) = lenses[a], lenses[b]
    towards = rays(a, np.array([second.x, second.y, lens]))
    return Sightline(second.heading - first.heading, towards, rays(a, points), rays(b, points), 30)


def two_storeys(lower=homes.OPENINGS, upper=homes.OPENINGS):
    layouts = [layout_at(pose, openings=lower) for pose in CAMERAS]
    layouts += [layout_at(pose, openings=upper) for pose in UPSTAIRS]
    above = [replace(m, a=m.a + 5, b=m.b + 5) for m in homes.all_matches(UPSTAIRS)]
    tour = homes.observed(layouts, homes.all_matches() + above)
    tour.overlap[:5, 5:] = tour.overlap[5:, :5] = -8
    pairs = [("1.jpg", "a.jpg", "1.jpg"), ("a.jpg", "b.jpg", "1.jpg"), ("6.jpg", "b.jpg", "6.jpg")]
    lines = {(a, b): sightline(a, b, wall_points(seen)) for a, b, seen in pairs}
    return replace(tour, unplaced=[Unplaced(file, ON_STAIRS) for file in SHOTS], sightlines=lines)


@cache
def tied():
    return as_stored(assemble(two_storeys(), HEIGHT))


def assert_in_one_frame(plan, metres):
    cameras = {c.file: c.floor_from_camera for floor in plan.floors for c in floor.cameras}
    home_from_plan = LENSES["0.jpg"][0] @ cameras["0.jpg"].inverse()
    for file, pose in cameras.items():
        assert_close(home_from_plan @ pose, LENSES[file][0], metres, 1)
    return home_from_plan


def test_shots_on_stairs_tie_the_storeys_into_one_frame():
    lower, upper = (plan := tied()).floors
    assert plan.unplaced == ()
    assert [(f.name, f.stacked_by) for f in plan.floors] == [(f"Floor {k}", "stairs") for k in "12"]
    assert (lower.elevation, upper.elevation) == pytest.approx((0, RISE), abs=0.06)
    assert_in_one_frame(plan, 0.06)
    heights = [{c.file: c.height for c in f.cameras if c.on_stairs} for f in plan.floors]
    assert heights == [
        {"a.jpg": pytest.approx(2.3, abs=0.05)},
        {"b.jpg": pytest.approx(0.7, abs=0.05)},
    ]


def test_a_storey_lies_over_the_ceiling_below_though_its_sightline_is_too_long():
    tour = two_storeys()
    (pose, lens), points = LENSES["6.jpg"], wall_points("6.jpg")
    before_the_walls = np.array([pose.x, pose.y, lens]) * 0.3 + points * 0.7
    tour.sightlines["6.jpg", "b.jpg"] = sightline("6.jpg", "b.jpg", before_the_walls)
    lower, upper = assemble(tour, HEIGHT).floors
    assert upper.stacked_by == "stairs"
    assert upper.elevation - lower.elevation == pytest.approx(RISE, abs=0.2)


@pytest.mark.parametrize(("length", "heading", "expected"), [(2, 0, 1), (1.2, 0, 1.2), (2, 1, 2)])
def test_a_gross_length_gives_way_to_the_networks(length, heading, expected):
    sighted = PairPose(0, 1, Pose(0, length, heading), np.eye(3), 14, 0.1, has_step=True)
    matched = PairPose(0, 1, Pose(0, 1, 0), np.eye(3), 3, 0.1)
    found = combined(sighted, matched, DEFAULTS.poses)
    assert (found.a_from_b.y, found.score) == pytest.approx((expected, 14))


def test_the_flight_has_its_run_turn_and_direction_on_both_storeys():
    plan = tied()
    home_from_plan = assert_in_one_frame(plan, 0.06)
    [up], [down] = (floor.stairs for floor in plan.floors)
    assert (up.direction, down.direction, up.path) == ("up", "down", down.path)
    path = home_from_plan.apply(np.array(up.path.coords))
    assert path == pytest.approx(np.array([[5.5, 1.6], [5.5, 4.2], [4.5, 4.2]]), abs=0.12)
    assert {"UP", "DN"} <= set(texts(svg_of(plan)))


def test_the_model_has_steps_that_rise_through_a_well():
    plan = tied()
    meshes = scene_of(plan).geometry
    below, above = (meshes[f"{floor.name}: floor"] for floor in plan.floors)
    level = below.face_normals[:, 1] > 0.99
    steps = np.unique(below.triangles[level, :, 1].round(3))
    assert np.diff(steps) == pytest.approx(np.full(15, RISE / 15), abs=0.01)
    assert above.bounds[1, 1] == pytest.approx(plan.floors[1].elevation, abs=0.002)
    slab = shapely.union_all(shapely.polygons(above.triangles[..., ::2] * [1, -1]))
    assert not slab.contains(plan.floors[1].stairs[0].outline.representative_point())


def test_storeys_and_flights_are_saved_whole(tmp_path):
    tied().save(tmp_path / "plan.json")
    assert FloorPlan.load(tmp_path / "plan.json") == tied()


def test_a_lower_storey_without_windows_is_the_basement():
    doors = [each for each in homes.OPENINGS if each[0] is not Role.WINDOW]
    plan = assemble(two_storeys(lower=doors), HEIGHT)
    assert [(f.name, f.cameras[0].file) for f in plan.floors] == [
        ("Basement", "0.jpg"),
        ("Floor 1", "5.jpg"),
    ]
    attic = assemble(two_storeys(upper=doors), HEIGHT)
    assert [(f.name, f.cameras[0].file) for f in attic.floors] == [
        ("Floor 1", "0.jpg"),
        ("Floor 2", "5.jpg"),
    ]


def test_one_named_storey_keeps_its_measured_place():
    named = Constraints(floors={"5.jpg": floor_named("floor 1")})
    lower, upper = assemble(two_storeys(), HEIGHT, named).floors
    assert (upper.name, upper.cameras[0].file) == ("Floor 1", "5.jpg")
    assert upper.elevation - lower.elevation == pytest.approx(RISE, abs=0.06)


def test_a_faint_sightline_places_nothing():
    tour = two_storeys()
    faint = {files: replace(line, support=8) for files, line in tour.sightlines.items()}
    plan = assemble(replace(tour, sightlines=faint), HEIGHT)
    assert [entry.reason for entry in plan.unplaced] == [ON_STAIRS] * 2
    assert [floor.stacked_by for floor in plan.floors] == ["walls"] * 2
    assert_in_one_frame(plan, 0.06)


def test_without_shots_on_them_stairs_rise_from_their_free_end():
    ranges = np.geomspace(6, 0.2, 24)
    points = HEIGHT * ranges[:, None, None] * direction(column_bearings(64))
    flights = [box(5.1, 1.6, 6, 3.8)] * 5 + [box(5.1, 2.6, 6, 4.4)] * 4
    tour = two_storeys()
    layouts = [
        replace(layout, stairs=FloorMarks(ranges, 0.9 * shapely.contains_xy(flight, *seen.T).T))
        for file, layout, flight in zip(tour.files, tour.layouts, flights, strict=True)
        for seen in [LENSES[file][0].apply(points)]
    ]
    plan = assemble(replace(tour, layouts=layouts, unplaced=[], sightlines={}), HEIGHT)
    [up], [down] = (floor.stairs for floor in plan.floors)
    foot, head = assert_in_one_frame(plan, 0.15).apply(np.array(up.path.coords))
    assert (up.direction, down.direction) == ("up", "down")
    assert head - foot == pytest.approx([0, 2.8], abs=0.35)


def test_a_room_a_few_steps_down_is_joined_by_its_sightline():
    tour = homes.observed([layout_at(pose) for pose in CAMERAS], homes.all_matches())
    tour = replace(tour, matches=[m for m in tour.matches if 3 not in (m.a, m.b)])
    lenses = LENSES | {"3.jpg": (CAMERAS[3], HEIGHT - 0.55)}
    line = sightline("1.jpg", "3.jpg", wall_points("1.jpg"), lenses)
    [floor] = assemble(replace(tour, sightlines={("1.jpg", "3.jpg"): line}), HEIGHT).floors
    cameras = {camera.file: camera for camera in floor.cameras}
    assert min(camera.confidence for camera in floor.cameras) > 0.99
    apart = cameras["1.jpg"].point.distance(cameras["3.jpg"].point)
    assert apart == pytest.approx(math.dist(CAMERAS[1].position, CAMERAS[3].position), abs=0.08)


def test_a_railing_over_a_flight_is_no_wall():
    floor = without_railings(tied().floors[0], box(-99, -99, 99, 99))
    assert not any(room.outline.interiors for room in floor.rooms)
    assert floor.area - tied().floors[0].area == pytest.approx(homes.SCREEN.area, abs=0.08)
    assert floor.walls.intersection(shapely.union_all(floor.spaces())).area < 0.01


def test_a_flight_outside_all_rooms_gets_its_own_walls():
    floor = homes.fused()
    path = shapely.LineString([(3.5, 6.5), (3.5, 4.5)])
    strip = path.buffer(0.43, cap_style="flat")
    mended = with_stairwell(floor, strip, path, DEFAULTS.storeys)
    assert (mended.rooms[-1].kind, mended.rooms[-1].area) == (
        "stairs",
        pytest.approx(1.29, abs=0.05),
    )
    assert mended.walls.contains(shapely.Point(3.5, 6.55))
    assert not mended.walls.intersects(path.interpolate(1.45))
