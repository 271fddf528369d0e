from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import Polygon, box
from shapely.affinity import rotate

from floorplan.assembly.dimensions import MIN_THICKNESS
from floorplan.assembly.openings.partitions import close_beside_doors
from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.walls.faces import slab
from floorplan.core.geometry import Pose
from floorplan.core.observations import Boundary, Role, RoomLayout
from tests.support import homes
from tests.support.homes import BEDROOM, CAMERAS, LIVING, SCREEN, fused, iou, layout_at


@pytest.fixture(scope="module")
def floor():
    return fused()


def test_each_room_once_with_its_own_corners(floor):
    living, bedroom = floor.rooms
    assert iou(living.outline, LIVING) > 0.99
    assert iou(bedroom.outline, BEDROOM) > 0.99
    assert [len(room.outline.exterior.coords) - 1 for room in floor.rooms] == [5, 6]
    assert [room.name for room in floor.rooms] == ["Room", "Bedroom"]
    assert living.ceiling == pytest.approx(homes.CEILING)


def test_a_free_standing_wall_stays(floor):
    [hole] = floor.rooms[0].outline.interiors
    assert iou(Polygon(hole), SCREEN) > 0.85
    assert floor.walls.contains(SCREEN.centroid)


def test_walls_have_their_thickness(floor):
    living, bedroom = floor.rooms
    assert living.outline.distance(bedroom.outline) == pytest.approx(0.12, abs=0.01)
    assert floor.walls.intersection(living.outline).area < 1e-6


def test_each_opening_once_and_in_its_wall(floor):
    doors = [homes.INNER_DOOR, homes.FRONT_DOOR]
    for found, expected in (floor.doors, doors), (floor.windows, homes.WINDOWS):
        assert len(found) == len(expected)
        for line in expected:
            assert min(opening.line.hausdorff_distance(line) for opening in found) < 0.13
        assert all(floor.walls.contains(opening.line) for opening in found)


@pytest.mark.parametrize("seed", range(8))
def test_noise_leaves_the_rooms_whole_and_apart(seed):
    random = np.random.default_rng(seed)
    layouts = []
    for layout in map(layout_at, CAMERAS):
        error = random.normal(0, 0.01) + random.normal(0, 0.005, 256)
        layouts.append(
            replace(layout, room=replace(layout.room, depth=layout.room.depth * (1 + error)))
        )
    cameras = [pose @ Pose(*random.normal(0, [0.025, 0.025, 0.003])) for pose in CAMERAS]
    floor = fused(cameras, layouts)
    living, bedroom = (room.outline for room in floor.rooms)
    assert iou(living, LIVING) > 0.94
    assert iou(bedroom, BEDROOM) > 0.92
    assert living.distance(bedroom) > MIN_THICKNESS - 0.01
    assert len(floor.doors) == len(floor.windows) == 2


def test_a_wall_seen_from_one_side_still_parts_two_rooms():
    rooms, cameras = [box(20, 20, 24, 23), box(23.9, 20, 27, 23)], [Pose(23, 21), Pose(26, 22)]
    sure, vague = map(layout_at, cameras, rooms, strict=True)
    vague = replace(vague, room=replace(vague.room, spread=np.full(256, 0.1)))
    first, second = fused(cameras, [sure, vague]).rooms
    assert iou(first.outline, rooms[0]) > 0.98
    assert first.outline.distance(second.outline) > MIN_THICKNESS - 0.01


def test_a_wall_put_too_far_off_leaves_no_ghost():
    room, cameras = box(20, 20, 26, 24), [Pose(25, 22), Pose(21, 22)]
    layouts = [layout_at(cameras[0], room), layout_at(cameras[1], box(20, 20, 26.6, 24))]
    [found] = fused(cameras, layouts).rooms
    assert iou(found.outline, room) > 0.98


def test_a_camera_on_a_threshold_shows_a_door_and_merges_no_rooms():
    threshold = Pose(6.06, 1.05, 0.4)
    layouts = [replace(layout_at(pose), roles=None) for pose in CAMERAS]
    layouts.append(replace(layout_at(threshold, homes.OPEN_FLOOR), roles=None))
    floor = fused([*CAMERAS, threshold], layouts)
    assert len(floor.rooms) == 2
    [door] = floor.doors
    assert door.line.hausdorff_distance(homes.INNER_DOOR) < 0.13


def test_a_door_does_not_span_a_jump_in_depth():
    camera = Pose(7, 0.8)
    layout = layout_at(camera)
    jump = abs(np.diff(layout.room.depth)).argmax()
    roles = np.tile(np.eye(len(Role))[Role.WALL], (256, 1))
    roles[jump - 14 : jump + 14] = np.eye(len(Role))[Role.CLOSED_DOOR]
    floor = fused([camera], [replace(layout, roles=roles)])
    assert floor.doors
    for door in floor.doors:
        assert np.ptp(door.line.coords, axis=0).min() < 1e-6
        assert floor.walls.contains(door.line)


@pytest.mark.parametrize(
    "room",
    [
        rotate(box(18, 19, 23, 22), 25),
        Polygon([(18, 18), (23, 18), (24, 22), (18, 22)]),
        box(18, 18, 23, 22) | Polygon([(22, 22), (21.3, 22.8), (20, 22.8), (19.3, 22)]),
    ],
    ids=["turned", "trapezium", "bay"],
)
def test_rooms_are_not_forced_into_boxes(room):
    camera = Pose(20.5, 20.5, 1.0)
    [found] = fused([camera], [layout_at(camera, room)]).rooms
    assert shapely.hausdorff_distance(found.outline, room) < 0.06


def test_depth_and_ceiling_alone_are_enough():
    layout = layout_at(CAMERAS[3])
    floor = fused([CAMERAS[3]], [RoomLayout(layout.room, layout.ceiling)])
    assert iou(floor.rooms[0].outline, BEDROOM) > 0.97
    assert (floor.rooms[0].name, floor.doors) == ("Room", ())


def test_noise_is_no_room():
    depth = np.exp(np.random.default_rng(0).normal(0, 1, 256))
    assert fused([Pose()], [RoomLayout(Boundary(depth, np.full(256, 0.01)), 1.7)]) is None


def marked(layout, camera, line, role):
    """The layout, with this role where it meets the line."""
    points = shapely.points(camera.apply(layout.room.points * homes.HEIGHT))
    on_line = shapely.dwithin(line, points, 0.01)[:, None]
    return replace(layout, roles=np.where(on_line, np.eye(len(Role))[role], layout.roles))


def test_a_doorway_that_shows_nothing_beyond_is_no_door():
    camera, wardrobe = CAMERAS[3], shapely.LineString([(7, 3.4), (8, 3.4)])
    for role, doors in (Role.CLOSED_DOOR, 2), (Role.DOORWAY, 1):
        layout = marked(layout_at(camera), camera, wardrobe, role)
        assert len(fused([camera], [layout]).doors) == doors


def test_a_door_is_carried_on_to_a_near_wall_or_else_dropped():
    door = slab(np.array([[0.0, 2.0], [1.0, 2.0]]))
    narrow, wide = (box(0, 0, width, 4).difference(door) for width in (1.5, 4))
    assert len(close_beside_doors(narrow, [door], DEFAULTS.openings).geoms) == 2
    assert close_beside_doors(wide, [door], DEFAULTS.openings).covers(door)


def test_faces_that_cross_are_one_wall():
    rooms, cameras = [box(20, 20, 24.3, 23), box(24, 20, 25, 23)], [Pose(21, 21), Pose(24.7, 22)]
    vague, sure = map(layout_at, cameras, rooms, strict=True)
    vague = replace(vague, room=replace(vague.room, spread=np.full(256, 0.04)))
    _, closet = fused(cameras, [vague, sure]).rooms
    assert iou(closet.outline, rooms[1]) > 0.9
