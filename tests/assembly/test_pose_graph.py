import math
from dataclasses import replace
from itertools import combinations

import numpy as np
from shapely import box

from floorplan.assembly.alignment.layouts import align_layouts
from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.poses.free_space import FreeSpace
from floorplan.assembly.poses.merging import merge_components
from floorplan.assembly.poses.optimisation import optimised_poses
from floorplan.assembly.poses.pose_graph import PoseGraph, relative_poses
from floorplan.assembly.poses.relative_pose import PairPose, position_sigma
from floorplan.core.calibration import Calibration
from floorplan.core.geometry import Pose
from floorplan.core.observations import Role
from tests.support.homes import CAMERAS, HEIGHT, all_matches, assert_close, layout_at, observed

PARAMS = DEFAULTS.poses
LAYOUTS = [layout_at(pose) for pose in CAMERAS]
POSES = [pose.scaled(1 / HEIGHT) for pose in CAMERAS]
CUPBOARD = layout_at(Pose(20.3, 20.4), box(20, 20, 21, 21.3))


def pair(a, b, a_from_b=None, score=5.0, precision=1e3):
    a_from_b, information = a_from_b or POSES[a].inverse() @ POSES[b], precision * np.eye(3)
    return PairPose(
        a, b, a_from_b, information, score, position_sigma(a_from_b, information, PARAMS)
    )


def join(layouts, pairs, overlap=None):
    overlap = np.zeros((len(layouts), len(layouts))) if overlap is None else overlap
    return [
        group.poses
        for group in merge_components(PoseGraph(layouts, pairs, overlap, PARAMS), Calibration())
    ]


def assert_true_poses(group):
    for camera in range(len(POSES)):
        expected = POSES[0].inverse() @ POSES[camera]
        assert_close(group[0].inverse() @ group[camera], expected, 0.02, 0.3)


def test_places_a_home_square_to_its_frame():
    tour = observed(LAYOUTS, all_matches())
    [group] = join(LAYOUTS, relative_poses(LAYOUTS, tour.matches, PARAMS), tour.overlap)
    assert_true_poses(group)
    assert abs(math.remainder(group[0].heading - CAMERAS[0].heading, math.pi)) < 0.005


def test_cycles_outvote_a_stronger_false_pair():
    false = POSES[0].inverse() @ POSES[3] @ Pose(1.2, -0.9)
    pairs = [pair(0, 1, score=7), pair(1, 2, score=7), pair(0, 4, score=7), pair(0, 3, false, 4)]
    [group] = join(LAYOUTS, [*pairs, pair(1, 3, score=3), pair(2, 3, score=3)])
    assert_true_poses(group)


def test_a_room_is_not_put_in_anothers_free_space():
    groups = join([LAYOUTS[1], CUPBOARD], [pair(0, 1, Pose(0.2, 0.3), score=7)])
    assert [list(group) for group in groups] == [[0], [1]]


def test_look_alike_rooms_stay_apart_if_the_network_saw_no_overlap():
    overlap = np.array([[0, 6, 6], [6, 0, -6], [6, -6, 0]])
    pairs = [pair(0, 1, Pose(), score=7), pair(0, 2, Pose(), score=3)]
    groups = join([LAYOUTS[3]] * 3, pairs, overlap)
    assert [list(group) for group in groups] == [[0, 1], [2]]


def test_pairs_that_were_never_matched_cost_a_true_join_little():
    overlap = np.full((5, 5), np.nan)
    chain = [pair(0, 4, score=7), pair(4, 2, score=7), pair(2, 1, score=7), pair(1, 3, score=7)]
    for each in chain:
        overlap[each.a, each.b] = overlap[each.b, each.a] = 6
    [group] = join(LAYOUTS, chain, overlap)
    assert_true_poses(group)


def test_unmatched_pairs_side_with_the_matched_ones_against_a_look_alike():
    """Cameras 0 to 3 share a room. Camera 4 is in its twin, and camera 0 confuses the two."""
    true = [pair(a, b, Pose(), score=7) for a, b in combinations(range(4), 2)]
    counts = []
    for denied in 6, -6:
        overlap = np.full((5, 5), 6.0)
        overlap[4, :4] = overlap[:4, 4] = 6, denied, np.nan, np.nan
        counts.append(len(join([LAYOUTS[3]] * 5, [*true, pair(0, 4, Pose(), score=7)], overlap)))
    assert counts == [1, 2]


def test_two_equal_hypotheses_leave_a_room_apart():
    layouts = [*LAYOUTS[:2], CUPBOARD]
    here, there = pair(0, 2, Pose(20, 0)), pair(1, 2, Pose(0, -30))
    assert len(join(layouts, [pair(0, 1), here])) == 1
    assert len(join(layouts, [pair(0, 1), here, there])) == 2


def test_an_early_mistake_is_undone_when_later_cameras_contradict_it():
    # Camera 1 cannot see behind the screen, so nothing stops the cupboard from being put there.
    hidden = Pose(1.6, 2.9).scaled(1 / HEIGHT)
    layouts, false = [*LAYOUTS, CUPBOARD], pair(1, 5, POSES[1].inverse() @ hidden, score=7)
    assert [1, 5] in map(list, join(layouts, [false]))
    # Each of these is weaker, so it comes later. Together they are stronger.
    true = [pair(a, b, score=3.4) for a, b in combinations([0, 1, 2, 4], 2)]
    assert [list(group) for group in join(layouts, [false, *true])] == [[0, 1, 2, 4], [3], [5]]


def test_a_contradicted_pair_does_not_come_back_by_layout_alignment():
    graph = PoseGraph(
        [LAYOUTS[1], CUPBOARD], [pair(0, 1, Pose(0.2, 0.3), 9)], np.zeros((2, 2)), PARAMS
    )
    groups, gaps = align_layouts(
        merge_components(graph, Calibration()), graph, HEIGHT, {}, DEFAULTS
    )
    assert [gaps[group].places for group in groups] == [0, 0]


def test_a_far_and_vague_pair_joins_nothing():
    vague = pair(0, 1, Pose(20, 0), score=7, precision=10)
    assert len(join([LAYOUTS[1], CUPBOARD], [vague])) == 2


def test_cameras_on_floors_of_different_names_never_share_a_group():
    overlap = np.zeros((3, 3))
    overlap[0, 2] = overlap[2, 0] = -np.inf
    groups = join(LAYOUTS[:3], [pair(0, 1, score=7), pair(1, 2)], overlap)
    assert [list(group) for group in groups] == [[0, 1], [2]]


def test_confidence_falls_along_a_chain_of_weak_joins():
    pairs = [pair(0, 1, score=7), pair(0, 4, score=7), pair(1, 4, score=7), pair(1, 3, score=3.2)]
    group, _ = merge_components(PoseGraph(LAYOUTS, pairs, np.zeros((5, 5)), PARAMS), Calibration())
    assert 0.9 < group.confidence[3] < 0.99 < group.confidence[0]


def test_a_walls_two_faces_are_not_an_overlap():
    cameras = [Pose(21, 21), Pose(23, 21)]
    rooms = [box(20, 20, 22, 22), box(22.1, 20, 24, 22)]
    space = FreeSpace(list(map(layout_at, cameras, rooms, strict=True)), PARAMS)
    poses = np.array([pose.scaled(1 / HEIGHT).vector for pose in cameras])
    assert space.compare([0], [1], poses).shared.item() < 0.02


def test_a_door_since_opened_is_no_conflict():
    poses = np.array([[0, 0, 0], [0.2, 0.3, 0]])
    shut = replace(CUPBOARD, roles=np.tile(np.eye(len(Role))[Role.CLOSED_DOOR], (256, 1)))
    assert (
        FreeSpace([LAYOUTS[1], CUPBOARD], PARAMS).compare([0], [1], poses).seen_through.item() > 0.3
    )
    assert FreeSpace([LAYOUTS[1], shut], PARAMS).compare([0], [1], poses).seen_through.item() < 0.02


def test_refining_closes_a_loop():
    noise = np.random.default_rng(0).normal(0, [0.1, 0.1, 0.02], (5, 3))
    poses = np.array([pose.vector for pose in POSES]) + noise
    loop = [pair(camera, (camera + 1) % 5) for camera in range(5)]
    axes = -np.array([pose.heading for pose in POSES])
    assert_true_poses(
        [Pose(*vector) for vector in optimised_poses([*range(5)], loop, poses, axes, PARAMS)]
    )
