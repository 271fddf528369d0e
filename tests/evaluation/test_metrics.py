"""Every metric, on cases worked out by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest
from shapely import Polygon, box
from shapely.affinity import rotate, scale

from floorplan.core.geometry import Pose, column_bearings, direction
from floorplan.core.observations import Boundary, RoomLayout
from floorplan.core.plan import Camera
from floorplan.datasets.ground_truth import GroundTruth
from floorplan.datasets.shots import Shot
from floorplan.evaluation.layout import Prism, compare, corner_error, layout_tables, score_layout
from floorplan.evaluation.manhattan import manhattan
from floorplan.evaluation.plan import score_home, score_plan
from floorplan.evaluation.pose import PairScore, PoseError, pose_tables, score_pair
from tests.support import homes

ELL = Polygon([(-2, -1), (3, -1), (3, 0.5), (1, 0.5), (1, 2), (-2, 2)])


def drum(radius, ceiling):
    return Prism(Polygon(radius * direction(column_bearings(1024) + 0.001)), ceiling)


def test_ious():
    row = compare(Prism(box(-1, -1, 2, 1), 2), Prism(box(-2, -1, 1, 1), 3), False)
    assert row["iou_2d"] == pytest.approx(4 / 8)
    assert row["iou_3d"] == pytest.approx(8 / (12 + 18 - 8))


def test_pixel_error_and_delta_in_round_rooms():
    # Both lines lie 45 degrees from the horizon in one, and 30 degrees in the other.
    row = compare(drum(1, 2), drum(math.sqrt(3), 2), False)
    assert row["pixel_error_pct"] == pytest.approx(100 * 30 / 180, abs=0.3)
    # Depths agree to 1.25 where 1 / sin(dip) < 1.25 / cos(dip).
    assert row["delta_1"] == pytest.approx(1 - math.atan(0.8) / (math.pi / 2), abs=0.005)


def test_rmse_is_in_metres_for_a_camera_at_1_6():
    # Rooms so narrow that all but the poles is wall: the error is 0.001 / cos(dip).
    dips = math.pi * ((np.arange(512) + 0.5) / 512 - 0.5)
    expected = 1.6 * 0.001 * math.sqrt(np.mean(np.cos(dips) ** -2.0))
    assert compare(drum(0.001, 2), drum(0.002, 2), False)["rmse_m"] == pytest.approx(expected, 1e-3)


def test_corner_error_wraps_round_the_seam():
    truth = Prism(rotate(box(-1, -1, 1, 1), 44, origin=(0, 0)), 1.7)
    turned = Prism(rotate(truth.polygon, 360 * 8 / 1024, origin=(0, 0)), 1.7)
    assert corner_error(turned, truth) == pytest.approx(100 * 8 / math.hypot(1024, 512))
    assert corner_error(Prism(ELL, 1.7), truth) is None


@pytest.mark.parametrize("degrees", [0, 20, -71])
def test_the_manhattan_step_straightens_a_noisy_room(degrees):
    room = rotate(ELL, degrees, origin=(0, 0))
    depth = homes.depths(room, Pose()) * np.random.default_rng(0).normal(1, 0.01, 256)
    line = Boundary(depth, np.zeros(256))
    assert len(manhattan(line).exterior.coords) - 1 == 6
    assert homes.iou(manhattan(line), room) > 0.98
    cuboid = manhattan(line, cuboid=True)
    assert len(cuboid.exterior.coords) - 1 == 4
    assert homes.iou(cuboid, room) == pytest.approx(12 / 15, abs=0.02)


def test_layouts_are_grouped_by_their_true_corners():
    found = RoomLayout(Boundary(homes.depths(ELL, Pose()), np.zeros(256)), 1.7)
    truths = [ELL, box(-2, -1, 3, 2), Polygon([(-2, -1), (3, -1), (0, 2)])]
    table = layout_tables(score_layout(found, Prism(room, 1.7), False) for room in truths)
    squared = table["layout_manhattan"]
    assert list(squared) == ["4 corners", "6 corners", "odd", "all"]
    assert squared["4 corners"]["iou_2d"] == pytest.approx(0.8, abs=0.005)
    assert (squared["all"]["panoramas"], squared["all"]["same_corners"]) == (3, 1)
    assert table["layout"]["6 corners"]["corner_error_pct"] is None


def test_pose_error():
    error = PoseError.between(Pose(0, 2, math.radians(179)), Pose(1, 1, math.radians(-178)))
    assert (error.rotation, error.direction, error.distance) == pytest.approx((3, 45, math.sqrt(2)))


def test_faultless_matches_have_no_pose_error():
    a, b = (Shot("", "", homes.CAMERAS[k], 1.5, True, None, None, space=k) for k in (1, 3))
    score = score_pair(homes.match(1, 3), a, b, overlap=0.2)
    assert not score.same_room
    assert [error.distance for error in score.errors.values()] == pytest.approx([0, 0], abs=0.01)


def test_pose_tables():
    def pair(overlap, estimate, same_room, metres=None, metric=True):
        error = metres and PoseError(10 * metres, 1, metres)
        return PairScore(overlap, estimate, same_room, metric, {"direct": error, "ransac": error})

    tables = pose_tables(
        [
            pair(0.8, 0.7, True, 0.1),
            pair(0.75, 0.9, True, 0.2),
            pair(1.0, 0.9, True, 0.9),
            pair(0.9, 0.9, True, 50, metric=False),
            pair(0.1, 0.05, False),
            pair(0.2, 0.3, False, 0.3),
            pair(0.09, 0.1, False),
            pair(0.0, 0.0, False),
        ]
    )
    near = tables["pose_ransac"]["within a room, 75-100%"]
    assert near["pairs"] == 4
    assert (near["translation_m_mean"], near["translation_m_median"]) == pytest.approx((0.4, 0.2))
    assert (near["translation_m_good"], near["rotation_deg_good"]) == pytest.approx((2 / 3, 2 / 4))
    doors = tables["pose_ransac"]["through doors, 10-25%"]
    assert (doors["pairs"], doors["solved"], doors["translation_m_good"]) == (2, 0.5, 0.5)
    assert tables["pose_direct"]["all, 25-50%"]["rotation_deg_mean"] is None
    assert tables["confidence"]["all"] == pytest.approx(
        {"pairs": 8, "overlapping": 6, "precision": 5 / 6, "recall": 5 / 6}
        | {"false_positive_rate": 1 / 2}
    )


def survey(poses=homes.CAMERAS, rooms=homes.ROOMS, size=1.0, degrees=0.0):
    """The known home, grown and turned."""
    turn = Pose(heading=math.radians(degrees))
    cameras = (Camera(str(k), turn @ p.scaled(size), 1.5) for k, p in enumerate(poses))
    rooms = (rotate(scale(r, size, size, origin=(0, 0)), -degrees, origin=(0, 0)) for r in rooms)
    doors, windows = (
        turn.apply(size * np.array([line.coords for line in lines]))
        for lines in ([homes.INNER_DOOR, homes.FRONT_DOOR], homes.WINDOWS)
    )
    return GroundTruth("", tuple(cameras), tuple(rooms), doors, windows)


def test_a_plan_that_is_only_turned_and_too_large():
    row = score_plan([survey(size=1.1, degrees=70)], survey())
    assert (row["right"], row["wrong"], row["room_f1"], row["door_f1"]) == (1, 0, 1, 1)
    assert (row["scale_pct"], row["area_pct"], row["plan_iou"]) == pytest.approx((10, 21, 1), 1e-4)


def test_a_plan_with_a_wrong_camera_and_a_missing_room():
    found = survey([*homes.CAMERAS[:4], Pose(1.8, 3.9, 1.2 + math.pi)], [homes.LIVING])
    row = score_plan([replace(found, doors=found.doors[:1], windows=found.windows + 1)], survey())
    assert (row["right"], row["wrong"], row["window_f1"]) == (0.8, 1, 0)
    assert (row["room_f1"], row["door_f1"]) == pytest.approx((2 / 3, 2 / 3))
    whole = homes.LIVING.area + homes.BEDROOM.area
    assert row["plan_iou"] == pytest.approx(homes.LIVING.area / whole, 1e-4)


def test_another_floors_camera_is_wrong_only_in_this_floors_frame():
    truth, other = survey(homes.CAMERAS[:4]), replace(survey(), cameras=survey().cameras[4:])
    assert score_plan([survey()], truth)["wrong"] == 1
    assert score_plan([truth, other], truth)["wrong"] == 0


def test_a_fragment_at_a_wild_scale_has_wrong_cameras():
    assert score_plan([survey(size=1.5)], survey())["wrong"] >= 2


def test_a_camera_on_stairs_may_be_right_in_the_other_floors_frame():
    lower, both = survey(), survey([*homes.CAMERAS, Pose(5, 3, 1)])
    upper = replace(both, cameras=both.cameras[5:])
    rows = score_home([both], [lower, upper])
    assert [(row["right"], row["wrong"]) for row in rows] == [(1, 0), (1, 0)]
    astray = survey([*homes.CAMERAS, Pose(3, 3, 1)])
    assert score_home([astray], [lower, upper])[0]["wrong"] == 1


def test_a_mirrored_plan_does_not_fit():
    mirrored = survey([Pose(-p.x, p.y, -p.heading) for p in homes.CAMERAS])
    assert score_plan([mirrored], survey())["right"] <= 0.4
