import math

import numpy as np
import pytest

from floorplan.core.geometry import Pose, column_at, column_bearings, direction, turned
from floorplan.core.units import Units


def test_headings_run_clockwise_from_up():
    ahead = np.array([0.0, 1.0])
    assert Pose(2, 3, math.pi / 2).apply(ahead) == pytest.approx([3, 3])
    assert turned(ahead, math.pi / 2) == pytest.approx([1, 0])


def test_columns_right_of_centre_look_right():
    bearings = column_bearings(4)
    assert np.degrees(bearings) == pytest.approx([-135, -45, 45, 135])
    assert (direction(bearings[2]) > 0).all()
    assert column_at(bearings + math.tau, 4).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("seed", range(5))
def test_poses_compose_and_invert(seed):
    random = np.random.default_rng(seed)
    world_from_a, a_from_b = (Pose(*random.uniform(-3, 3, 3)) for _ in range(2))
    points = random.normal(size=(4, 2))
    assert (world_from_a @ a_from_b).apply(points) == pytest.approx(
        world_from_a.apply(a_from_b.apply(points))
    )
    assert (world_from_a.inverse() @ world_from_a).vector == pytest.approx([0, 0, 0])


def test_inches_carry_into_feet():
    assert Units.IMPERIAL.length(3.65) == "12' 0\""
    assert Units.IMPERIAL.area(10) == "108 sq ft"
