"""What becomes of a small flat, given what the model says of it."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import LineString, MultiPolygon, box

from floorplan.assembly.rooms.naming import used_as, with_numbers
from floorplan.core.plan import Floor, FloorPlan, Opening, Room, Scale
from floorplan.core.shapes import grown
from floorplan.looks.heights import edges
from floorplan.looks.names import with_names, with_presumed
from floorplan.looks.openings import with_entrances, with_openings
from floorplan.looks.showers import with_showers_joined
from floorplan.models.siglip.prompts import OPENINGS, ROOMS

LOUNGE, SPARE, COOKING = box(0, 0, 6, 5), box(6.1, 0, 9.5, 3), box(0, -3.1, 3, -0.1)
BATH, STALL = box(6.1, 3.1, 8.4, 5), box(8.5, 3.1, 9.5, 5)


def opening(*ends):
    return Opening(LineString(np.reshape(ends, (2, 2))), 0.1)


SCREEN, FRONT = opening(8.45, 3.5, 8.45, 4.3), opening(1, 5.05, 1.9, 5.05)
FRIDGE, PATIO = opening(-0.05, -2, -0.05, -1.3), opening(-0.05, 1, -0.05, 3.4)
INNER = opening(6.05, 1, 6.05, 1.8), opening(6.05, 4, 6.05, 4.7), opening(1, -0.05, 2.4, -0.05)
SPARE_WINDOW = opening(7, -0.05, 8.4, -0.05)
OUTLINES = LOUNGE, SPARE, COOKING, BATH, STALL
FLAT = Floor(
    "Floor 1",
    True,
    (),
    tuple(Room("Room", outline, 2.5) for outline in OUTLINES),
    MultiPolygon([grown(shapely.union_all(OUTLINES), 0.1) - shapely.union_all(OUTLINES)]),
    (*INNER, SCREEN, FRONT, FRIDGE),
    (SPARE_WINDOW, PATIO),
)


def said(question, **chances):
    return dict.fromkeys(question, 0.0) | chances


OF_ROOMS = {
    LOUNGE: said(ROOMS, empty=0.9, hall=0.1),
    SPARE: said(ROOMS, empty=0.8, bedroom=0.2),
    COOKING: said(ROOMS, kitchen=0.9, utility=0.1),
    BATH: said(ROOMS, bath=0.9, shower=0.1),
    STALL: said(ROOMS, bath=0.6, shower=0.4),
}
OF_OPENINGS = {
    SCREEN.line: said(OPENINGS, shower=0.9, doorway=0.1),
    FRONT.line: said(OPENINGS, entrance=0.4, hinged=0.6),
    FRIDGE.line: said(OPENINGS, cabinet=0.9, hinged=0.1),
    PATIO.line: said(OPENINGS, sliding=0.7, window=0.3),
    INNER[2].line: said(OPENINGS, doorway=0.9, cabinet=0.1),
    INNER[0].line: said(OPENINGS, wall=0.9, doorway=0.1),
}
NAMED = with_names(FLAT, OF_ROOMS, OF_OPENINGS)


def test_rooms_are_named_as_far_as_their_shapes_allow():
    assert [room.kind for room in NAMED.rooms] == [None, None, "kitchen", "bath", "bath"]
    seen = {BATH: said(ROOMS, garage=0.9, empty=0.1), LOUNGE: said(ROOMS, closet=0.95, living=0.05)}
    assert [r.name for r in with_names(FLAT, seen, {}).rooms][::3] == ["Room", "Utility"]


def test_the_layouts_vote_breaks_a_tie():
    floor = replace(FLAT, rooms=(used_as(FLAT.rooms[0], "dining"),))
    [room] = with_names(floor, {LOUNGE: said(ROOMS, living=0.55, dining=0.45)}, {}).rooms
    assert room.name == "Dining room"


def test_a_shower_is_part_of_its_bathroom():
    floor = with_showers_joined(NAMED, OF_ROOMS, OF_OPENINGS, {})
    [bath] = (room for room in floor.rooms if room.kind == "bath")
    assert bath.area == pytest.approx(3.4 * 1.9, abs=0.01)
    assert SCREEN not in floor.doors
    assert not floor.walls.intersects(SCREEN.line)
    [shower] = floor.fixtures
    assert (shower.kind, shower.outline.equals(STALL)) == ("shower", True)


def test_openings_are_dropped_or_given_their_kinds():
    heights = {SPARE_WINDOW.line: np.array([0.85, 2.1, np.nan])}
    [floor] = with_entrances([with_openings(NAMED, OF_OPENINGS, heights)], OF_OPENINGS)
    doors = {door.line: (door.kind, door.entrance) for door in floor.doors}
    assert FRIDGE.line not in doors
    assert doors[INNER[0].line] == (None, False)  # disputed, but it joins two rooms
    assert doors[INNER[2].line] == ("cased", False)
    assert doors[PATIO.line] == ("sliding", False)
    assert doors[FRONT.line] == ("hinged", True)
    assert [(window.sill, window.top) for window in floor.windows] == [(0.85, 2.1)]


def test_empty_rooms_are_presumed_by_their_place():
    [floor] = with_presumed([NAMED], OF_ROOMS)
    assert [(r.name, r.presumed) for r in floor.rooms[:3]] == [
        ("Living room", True),
        ("Bedroom", True),
        ("Kitchen", False),
    ]
    [dark] = with_presumed([replace(NAMED, windows=())], OF_ROOMS)
    assert dark.rooms[1].name == "Room"


def test_a_way_through_from_the_kitchen_is_no_bedroom():
    rooms = used_as(NAMED.rooms[0], "kitchen"), *NAMED.rooms[1:]
    onward = opening(9.55, 1, 9.55, 1.8)
    [floor] = with_presumed([replace(NAMED, rooms=rooms, doors=(*NAMED.doors, onward))], OF_ROOMS)
    assert floor.rooms[1].name == "Room"


def test_repeated_names_are_numbered():
    [floor] = with_numbers(FloorPlan((NAMED,), (), Scale(1.5, "given"))).floors
    assert [r.name for r in floor.rooms] == ["Room", "Room", "Kitchen", "Bathroom 1", "Bathroom 2"]


def test_a_windows_sill_and_top_are_measured():
    across, heights = np.linspace(-0.9, 0.9, 200), np.linspace(3, 0, 200)
    wall = np.full((200, 200, 3), 150, np.uint8)
    assert np.isnan(edges(wall, across, heights, 1.2)).all()
    wall[np.ix_((heights > 0.8) & (heights < 2.15), abs(across) < 0.6)] = 250
    assert edges(wall, across, heights, 1.2)[:2] == pytest.approx([0.8, 2.15], abs=0.03)
