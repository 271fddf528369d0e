"""Rooms' names, the areas of an open plan, and doors' swings, from faultless networks. Metres."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import LineString, box

from floorplan import FloorPlan
from floorplan.core.geometry import Pose, column_bearings, direction
from floorplan.core.observations import ROOM_KINDS, Role
from tests.support import homes
from tests.support.homes import BEDROOM, CAMERAS, boundary, depths, fused, iou, layout_at


def seeing(pose, room, kinds, openings=(), strength=6):
    """`kinds` says what stands in which part of the room."""
    ends = pose.apply((depths(room, pose, 64) - 0.1)[:, None] * direction(column_bearings(64)))
    uses = np.zeros((64, len(ROOM_KINDS)))
    for kind, part in kinds.items():
        uses[shapely.contains_xy(part, *ends.T), ROOM_KINDS.index(kind)] = strength
    return replace(layout_at(pose, room, openings), uses=uses, kinds=None)


def rooms_of(room, poses, kinds, openings=(), **more):
    return fused(poses, [seeing(pose, room, kinds, openings, **more) for pose in poses]).rooms


def door(*ends):
    return Role.CLOSED_DOOR, LineString(ends)


@pytest.mark.parametrize(
    ("kind", "size", "strength", "name"),
    [
        ("bedroom", (3, 4), 6, "Bedroom"),
        ("garage", (5, 6), 6, "Garage"),
        ("bath", (1.6, 2.2), 6, "Bathroom"),
        ("bedroom", (3, 4), 2, "Room"),
        ("empty", (3, 4), 6, "Room"),
        ("bedroom", (1.6, 2.2), 6, "Room"),
        ("bath", (0.7, 1.6), 6, "Closet"),
    ],
)
def test_a_name_needs_sure_pictures_and_a_fitting_shape(kind, size, strength, name):
    room, entrance = box(0, 0, *size), door((0, 0.5), (0, 1.3))
    poses = [Pose(size[0] * 0.55, size[1] / 2)]
    [found] = rooms_of(room, poses, {kind: room}, [entrance], strength=strength)
    assert found.name == name


def test_an_open_plan_is_divided_where_its_use_changes():
    kitchen, living = box(0, 0, 3.5, 4), box(3.5, 0, 9, 4)
    poses = [Pose(1.8, 2), Pose(6.5, 2.2, 1)]
    rooms = rooms_of(kitchen | living, poses, {"kitchen": kitchen, "living": living})
    assert [room.name for room in rooms] == ["Living room", "Kitchen"]
    assert iou(rooms[1].outline, kitchen) > 0.85
    assert rooms[0].outline.distance(rooms[1].outline) == 0


def test_a_bedroom_with_a_desk_is_one_room():
    desk, bed = box(0, 0, 2, 4), box(2, 0, 6, 4)
    assert len(rooms_of(desk | bed, [Pose(3, 2)], {"office": desk, "bedroom": bed})) == 1


def test_a_corridor_off_an_empty_room_is_a_hall():
    corridor = box(5, 0, 10, 1.1)
    room = box(0, 0, 5, 4) | corridor
    doors = [door((x, 1.1), (x + 0.8, 1.1)) for x in (5.6, 7.2, 8.8)]
    found = rooms_of(room, [Pose(2.5, 2), Pose(6.5, 0.5), Pose(8.5, 0.5)], {"empty": room}, doors)
    assert [room.name for room in found] == ["Room", "Hall"]
    assert iou(found[1].outline, corridor) > 0.95


def test_a_swing_is_known_where_the_leaf_was_seen():
    assert not any(door.swings for door in fused().doors)
    leaf = LineString([(6.12, 1.5), (7.0, 1.7)]).buffer(0.02, cap_style="flat")
    layouts = list(map(layout_at, CAMERAS))
    layouts[3] = replace(layouts[3], far=boundary(depths(homes.OPEN_FLOOR - leaf, CAMERAS[3])))
    [hung] = [door for door in fused(layouts=layouts).doors if door.swings]
    hinge, [tip] = hung.leaf_ends(hung.swings[0], np.array([np.pi / 2]), 1)
    assert hinge == pytest.approx([6.12, 1.5], abs=0.06)
    assert shapely.contains_xy(BEDROOM, *tip)


def test_the_bundled_tours_rooms_are_named_from_its_photographs(reconstructed):
    [floor] = FloorPlan.load(reconstructed / "floorplan" / "plan.json").floors
    names = {camera.file[:2]: floor.room_of(camera).name for camera in floor.cameras}
    expected = {"00": "Hall", "01": "Bedroom", "10": "Kitchen"}
    assert {names["04"], names["07"]} == {"Bathroom 1", "Bathroom 2"}
    assert expected.items() < names.items()
    assert {names[file] for file in ("02", "03", "08", "09")} <= {"Living room", "Room"}
