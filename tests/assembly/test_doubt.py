"""Thin evidence: what is not drawn, what is refused, and what the reader is told. Metres."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from shapely import LineString, box, union_all

from floorplan import FloorplanError, Units
from floorplan.assembly.poses.heights import rescaled_layout
from floorplan.commands.terminal import print_summary
from floorplan.core.constraints import Constraints
from floorplan.core.geometry import Pose
from floorplan.core.observations import Boundary, FloorMarks, Role, SceneClass
from floorplan.core.plan import Unplaced
from floorplan.models.projection import RING_RANGES
from floorplan.pipeline import assemble
from floorplan.store.results import Written
from tests.support.homes import CAMERAS, CEILING, HEIGHT, all_matches, fused, layout_at, observed
from tests.support.plans import home, plan_of, svg_of, texts

LAYOUTS = [layout_at(pose) for pose in CAMERAS]
LOOSE = layout_at(Pose(21.2, 21.6), box(20, 20, 23, 23.4), [])


def with_spread(layout, spread):
    return replace(layout, room=Boundary(layout.room.depth, spread + 0 * layout.room.depth))


def shut(*ends):
    return Role.CLOSED_DOOR, LineString(ends)


def joined(layouts, *pairs):
    joins = {(f"{a}.jpg", f"{b}.jpg"): f"line {k}" for k, (a, b) in enumerate(pairs, 1)}
    return assemble(observed(layouts, []), HEIGHT, Constraints(joins=joins))


@pytest.mark.parametrize("far_spread", [0.01, 0.06, 0.25])
def test_space_beyond_a_gap_is_not_drawn_however_sure_its_far_wall(far_spread):
    shape = union_all([box(0, 0, 4, 3.6), box(2, 3.5, 3.2, 3.8), box(-2, 3.72, 8, 8)])
    layout = layout_at(pose := Pose(2.2, 1.5), shape, [])
    spread = np.where(layout.room.depth * HEIGHT > 4, far_spread, 0.01)
    assert fused([pose], [with_spread(layout, spread)]).area == pytest.approx(14.4, rel=0.03)


def test_a_room_whose_walls_are_all_guesses_is_left_out():
    dark = with_spread(layout_at(Pose(24, 23), box(20, 20, 29, 27), []), 0.3)
    plan = assemble(observed([*LAYOUTS, dark], all_matches()), HEIGHT)
    assert (len(plan.floors), plan.unplaced) == (1, (Unplaced("5.jpg", "no room found in it"),))


@pytest.mark.parametrize("has_doors", [False, True])
def test_a_loose_shot_from_half_the_height_keeps_its_true_size(has_doors):
    layouts = [replace(each, door_tops=(1.4,) * has_doors) for each in (*LAYOUTS, LOOSE)]
    # The network guesses too high for so low a camera.
    layouts[-1] = replace(rescaled_layout(layouts[-1], 2), camera_height=0.85)
    _, loose = assemble(observed(layouts, all_matches()), HEIGHT).floors
    found = loose.area, loose.ceiling, loose.cameras[0].height
    assert found == pytest.approx((3 * 3.4, CEILING, 0.75), rel=0.02)


def test_a_loose_room_under_a_high_ceiling_is_not_shrunk():
    tall = replace(LOOSE, ceiling=3.8 / HEIGHT, camera_height=0.9 * HEIGHT)
    _, loose = assemble(observed([*LAYOUTS, tall], all_matches()), HEIGHT).floors
    assert (loose.area, loose.ceiling) == pytest.approx((3 * 3.4, 3.8), rel=0.02)


@pytest.mark.parametrize(("flights", "scene"), [(0.3, SceneClass.FLOOR), (0.95, SceneClass.STAIRS)])
def test_a_shot_is_on_stairs_only_where_stairs_are_seen(flights, scene):
    stairs = FloorMarks(RING_RANGES, np.full((len(RING_RANGES), 64), flights))
    unsure = replace(LOOSE, scene_classes=np.array([0.05, 0.9, 0.05]), stairs=stairs)
    assert unsure.scene_class is scene


HALL, NEAR_DOOR, FAR_DOOR = (
    box(0, 0, 1.4, 9),
    shut((1.46, 1), (1.46, 1.8)),
    shut((1.46, 7), (1.46, 7.8)),
)
SMALL = layout_at(Pose(3, 1.6), box(1.52, 0.4, 4.3, 3), [NEAR_DOOR])
LARGE = layout_at(Pose(3, 7), box(1.52, 5.2, 5, 8.4), [FAR_DOOR])


def test_forced_joins_give_one_plan_in_any_order():
    hall = layout_at(Pose(0.7, 2.5), HALL, [NEAR_DOOR, FAR_DOOR])
    plans = [joined([hall, SMALL, LARGE], *order) for order in permutations([(0, 1), (2, 0)])]
    assert plans[0] == plans[1]
    [floor] = plans[0].floors
    assert floor.area == pytest.approx(1.4 * 9 + 2.78 * 2.6 + 3.48 * 3.2, rel=0.02)


def test_a_forced_join_that_fits_two_doors_alike_is_refused():
    doors = shut((1.46, 2.6), (1.46, 3.4)), shut((-0.06, 6.4), (-0.06, 5.6))
    with pytest.raises(FloorplanError, match="line 1: they fit together in several ways"):
        joined([layout_at(Pose(0.7, 4.5), HALL, doors), SMALL], (0, 1))


def test_a_forced_join_never_lays_one_room_over_another():
    door = shut((1.46, 3), (1.46, 3.8))
    hook = union_all([box(0, 0, 1.4, 6), box(0, 0, 6, 2.4)])
    room = layout_at(Pose(3, 3), box(1.52, 1, 4.3, 4), [door])
    with pytest.raises(FloorplanError, match=r"line 1: .* without the rooms overlapping"):
        joined([layout_at(Pose(0.6, 2), hook, [door]), room], (0, 1))


def test_a_group_that_may_be_a_storey_is_offered_a_name_and_no_doorway():
    stairs = FloorMarks(RING_RANGES, np.full((len(RING_RANGES), 64), 0.9))
    tour = observed([*LAYOUTS, replace(LOOSE, stairs=stairs), SMALL], all_matches())
    _, landing, room = assemble(tour, HEIGHT).floors
    assert landing.advice == (
        "if it is a storey, write `rename floor of 5.jpg to NAME` in corrections.txt",
    )
    assert "`join " in room.advice[0]


def test_a_partly_guessed_room_is_marked_and_named(capsys):
    living, bedroom = home().rooms
    plan = plan_of(replace(home(), rooms=(living, replace(bedroom, confidence=0.6))))
    drawn = texts(svg_of(plan))
    assert {"Room", "Bedroom*"} <= set(drawn)
    assert any(text.startswith("* Partly guessed") for text in drawn)
    assert not any("*" in text for text in texts(svg_of(plan_of())))
    print_summary(plan, Units.METRIC, Written([], {}, [], []))
    assert "Partly guessed: Bedroom (11.8 m²)" in capsys.readouterr().out
