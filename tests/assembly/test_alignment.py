"""Rooms that share no view, or too slim a one for the pose graph. Metres."""

from dataclasses import replace

import pytest
from shapely import LineString, Polygon, box

from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.poses.merging import merge_components
from floorplan.assembly.poses.pose_graph import PoseGraph, relative_poses
from floorplan.core.geometry import Pose
from floorplan.core.observations import Role
from floorplan.pipeline import assemble
from tests.support.homes import CAMERAS, HEIGHT, assert_close, layout_at, match, observed

HALL = Polygon([(0, 0), (7, 0), (7, 2), (3.2, 2), (3.2, 5), (0, 5)])
STUDY = box(3.32, 2.12, 7, 5)  # it fills the hall's corner
DOOR = (Role.CLOSED_DOOR, LineString([(3.26, 2.6), (3.26, 3.45)]))
IN_HALL, IN_STUDY = Pose(1.5, 1.1, 0.4), Pose(5.6, 3.9, -2.0)


def plan_of(*views):
    return assemble(observed([layout_at(*view) for view in views], []), HEIGHT)


def test_a_room_that_fills_its_place_is_joined_across_a_closed_door():
    [floor] = plan_of((IN_HALL, HALL, [DOOR]), (IN_STUDY, STUDY, [DOOR])).floors
    hall, study = (camera.floor_from_camera for camera in floor.cameras)
    assert_close(hall.inverse() @ study, IN_HALL.inverse() @ IN_STUDY, 0.03, 0.3)
    assert floor.rooms[0].outline.distance(floor.rooms[1].outline) == pytest.approx(0.12, abs=0.02)
    assert len(floor.doors) == 1
    assert 0.5 < floor.cameras[1].confidence < floor.cameras[0].confidence


def test_a_door_alone_joins_nothing():
    small = box(3.32, 2.5, 5.9, 4.3)
    _, apart = plan_of((IN_HALL, HALL, [DOOR]), (Pose(4.5, 3.5), small, [DOOR])).floors
    assert not apart.joined
    assert "no clear view" in apart.apart_because
    assert "1.jpg" in apart.advice[0]


def test_no_window_looks_into_a_room():
    window = (Role.WINDOW, LineString([(4.2, 2), (5.4, 2)]))
    assert len(plan_of((IN_HALL, HALL, [DOOR, window]), (IN_STUDY, STUDY, [DOOR])).floors) == 2


def test_doors_of_different_widths_are_not_one():
    wide = (Role.CLOSED_DOOR, LineString([(3.26, 2.3), (3.26, 3.75)]))
    assert len(plan_of((IN_HALL, HALL, [DOOR]), (IN_STUDY, STUDY, [wide])).floors) == 2


def test_two_rooms_that_fit_one_door_both_stay_apart_and_say_why():
    study = (IN_STUDY, STUDY, [DOOR])
    _, *apart = plan_of((IN_HALL, HALL, [DOOR]), study, study).floors
    assert [floor.apart_because for floor in apart] == ["it fits in several places"] * 2
    assert "write `join 0.jpg and 1.jpg`" in apart[0].advice[0]


def test_a_pair_too_weak_for_the_pose_graph_joins_rooms_that_fit():
    cameras = [CAMERAS[1], CAMERAS[3]]  # on both sides of an open door
    layouts = [replace(layout_at(pose), roles=None) for pose in cameras]  # so no door joins them
    tour = observed(layouts, [replace(match(0, 1, cameras), overlap=1.0)])
    pairs = relative_poses(layouts, tour.matches, DEFAULTS.poses)
    graph = PoseGraph(layouts, pairs, tour.overlap, DEFAULTS.poses)
    assert len(merge_components(graph, tour.calibration)) == 2

    [floor] = assemble(tour, HEIGHT).floors
    one, other = (camera.floor_from_camera for camera in floor.cameras)
    assert_close(one.inverse() @ other, cameras[0].inverse() @ cameras[1], 0.05, 0.5)
    assert len(assemble(observed(layouts, []), HEIGHT).floors) == 2
