from dataclasses import replace

import numpy as np
import pytest

from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.poses.relative_pose import direct_pose, solve_pair
from tests.support.homes import CAMERAS, HEIGHT, assert_close, match


def truth(a, b):
    return (CAMERAS[a].inverse() @ CAMERAS[b]).scaled(1 / HEIGHT)


@pytest.mark.parametrize("pair", [(1, 2), (0, 4), (1, 3)], ids=["room", "slanted", "open door"])
def test_finds_the_pose(pair):
    assert_close(direct_pose(match(*pair)), truth(*pair), 1e-6, 1e-6)
    found = solve_pair(match(*pair), truth(*pair).heading, DEFAULTS.poses)
    assert_close(found.a_from_b, truth(*pair), 0.02, 0.3)
    assert found.score > 5


def test_outvotes_false_matches_and_a_poor_direct_pose():
    clean, random = match(1, 2), np.random.default_rng(0)
    bearings = np.where(random.random(128) < 0.6, random.uniform(-3, 3, 128), clean.from_a.match)
    spoiled = replace(clean.from_a, match=bearings, distance=clean.from_a.distance * 1.3)
    found = solve_pair(replace(clean, from_a=spoiled), truth(1, 2).heading, DEFAULTS.poses)
    assert_close(found.a_from_b, truth(1, 2), 0.03, 0.5)


def test_distrusts_a_pose_that_the_direct_one_contradicts():
    clean = match(1, 2)
    turned = replace(clean, from_a=replace(clean.from_a, bearing=clean.from_a.bearing + 2))
    assert solve_pair(turned, truth(1, 2).heading, DEFAULTS.poses).score < 0.5


def test_rooms_at_an_angle_keep_it():
    found = solve_pair(match(1, 2), truth(1, 2).heading + 0.5, DEFAULTS.poses)
    assert_close(found.a_from_b, truth(1, 2), 0.02, 0.3)
    assert found.score > 5


def test_no_pose_without_overlap():
    pair = match(1, 2)
    blind = replace(pair.from_a, covisibility=np.zeros(128))
    assert solve_pair(replace(pair, from_a=blind, from_b=blind), 0.0, DEFAULTS.poses) is None
