"""Walls, openings and areas that the second look mends, given what the models say."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import MultiPolygon, box

from floorplan.assembly.rooms.naming import used_as
from floorplan.core.plan import Flight, Floor, Room
from floorplan.core.shapes import grown, polygons_of
from floorplan.looks.entrances import with_missed_entrance
from floorplan.looks.halls import with_halls
from floorplan.looks.looker import Looker
from floorplan.looks.niches import blocks_of, fronts_of, with_niches, with_wardrobes
from floorplan.looks.openings import with_openings
from floorplan.looks.stubs import stubs_of, without_stubs
from floorplan.models.siglip.prompts import OPENINGS, WET
from tests.looks.test_fixtures import camera, detected
from tests.looks.test_rules import opening, said

ARMED = box(0, 0, 5, 4) | box(5, 0, 8, 1.4)


def floor_of(*doors, **rooms):
    whole = shapely.union_all(list(rooms.values()))
    named = tuple(used_as(Room("", outline, 2.5), kind) for kind, outline in rooms.items())
    walls = MultiPolygon(polygons_of(grown(whole, 0.16) - whole))
    return Floor("", True, (), named, walls, doors, ())


def areas(floor):
    return {room.kind: pytest.approx(room.area, abs=0.05) for room in floor.rooms}


def test_an_arm_that_leads_to_doors_is_a_hall():
    doors = opening(6, -0.05, 6.8, -0.05), opening(6, 1.45, 6.8, 1.45)
    assert areas(with_halls(floor_of(*doors, kitchen=ARMED))) == {"kitchen": 20, "hall": 4.2}
    assert areas(with_halls(floor_of(doors[0], kitchen=ARMED))) == {"kitchen": 24.2}
    assert areas(with_halls(floor_of(*doors, bedroom=ARMED))) == {"bedroom": 24.2}


def test_stairs_are_parted_from_their_hall_with_the_sliver_beside_them():
    floor = replace(floor_of(hall=box(0, 0, 2, 5)), stairs=(Flight(box(1, 2, 1.9, 5)),))
    assert areas(with_halls(floor)) == {"hall": 7, "stairs": 3}


@pytest.mark.parametrize("way", [1, -1])
def test_a_fitted_wardrobe_is_a_fixture_and_no_gap_in_the_wall(way):
    front = opening(*[(1, 3.05), (3.5, 3.05)][::way])
    before = floor_of(front, bedroom=box(0, 0, 4, 3))
    seen = {front.line: said(OPENINGS, wardrobe=0.65, folding=0.35)}
    floor = with_openings(before, seen, {})
    floor = with_niches(floor, fronts_of(floor, before.doors), seen, {})
    [wardrobe] = floor.fixtures
    assert (floor.doors, wardrobe.kind) == ((), "wardrobe")
    assert wardrobe.outline.bounds == pytest.approx((1, 3, 3.5, 3.6))
    assert wardrobe.back.centroid.y == pytest.approx(3.6)
    assert areas(floor) == {"bedroom": 13.5}
    assert floor.walls.covers(floor.rooms[0].outline.buffer(0.05).exterior)


def test_a_wardrobe_takes_nothing_from_the_next_room():
    front = opening(1, 3.05, 3.5, 3.05)
    floor = floor_of(bedroom=box(0, 0, 4, 3), office=box(0, 3.3, 4, 6))
    assert with_niches(floor, [front], {front.line: said(OPENINGS, wardrobe=1)}, {}) == floor


@pytest.mark.parametrize(
    ("looks", "area"), [({"sliding": 0.8, "wardrobe": 0.2}, 12), ({"wall": 1}, 11.1)]
)
def test_a_wardrobe_that_was_taken_for_masonry_is_a_fixture(looks, area):
    floor = floor_of(bedroom=box(0, 0, 4, 3) - (block := box(3.4, 0, 4, 1.5)))
    [face] = blocks = blocks_of(floor)
    floor = with_wardrobes(floor, blocks, {face.line: said(OPENINGS, **looks)})
    assert areas(floor) == {"bedroom": area}
    expected = [pytest.approx(block.bounds)] * (area == 12)
    assert [each.outline.bounds for each in floor.fixtures] == expected


def test_a_bath_is_found_behind_its_curtain():
    front, floor = opening(0.5, 2.05, 1.7, 2.05), floor_of(bath=box(0, 0, 2, 2))
    seen, wet = {front.line: said(OPENINGS, shower=1)}, {front.line: said(WET, bath=1)}
    [bath] = with_niches(floor, [front], seen, wet).fixtures
    assert (bath.kind, bath.outline.bounds) == ("bath", pytest.approx((0.4, 2, 1.8, 2.75)))


def test_the_panes_of_a_sliding_door_are_one_door():
    panes = opening(1, -0.05, 1.7, -0.05), opening(2, -0.05, 2.8, -0.05)
    seen = {pane.line: said(OPENINGS, sliding=0.7, window=0.3) for pane in panes}
    [door] = with_openings(floor_of(*panes, living=ARMED), seen, {}).doors
    assert (door.kind, door.line.length) == ("sliding", pytest.approx(1.8))


def test_a_cupboard_between_two_rooms_is_dropped_only_if_there_is_another_way():
    cupboard, door = opening(3.05, 0.3, 3.05, 1), opening(3.05, 2, 3.05, 2.8)
    seen = {cupboard.line: said(OPENINGS, wardrobe=0.95, hinged=0.05)}
    rooms = {"bedroom": box(0, 0, 3, 3), "office": box(3.1, 0, 6, 3)}
    assert with_openings(floor_of(cupboard, door, **rooms), seen, {}).doors == (door,)
    assert with_openings(floor_of(cupboard, **rooms), seen, {}).doors == (cupboard,)


@pytest.mark.parametrize(
    ("stray", "looks", "stays"),
    [
        (box(2, 0, 2.08, 1.5), "cabinet", False),
        (box(2, 0, 2.08, 1.5), "wall", True),
        (box(2, 1, 2.08, 1.8), "wall", False),  # a leaf, standing free
        (box(2, 1, 2.3, 1.3), "cabinet", True),  # a pillar
    ],
)
def test_a_stray_wall_is_taken_out(stray, looks, stays):
    floor = floor_of(kitchen=box(0, 0, 4, 3) - stray)
    stubs = stubs_of(floor)
    floor = without_stubs(floor, stubs, {s.line: said(OPENINGS, **{looks: 1}) for s in stubs})
    assert floor.walls.contains(stray.centroid) == stays
    assert floor.rooms[0].outline.contains(stray.centroid) != stays


@pytest.mark.parametrize("chance", [0.8, 0.1])
def test_a_front_door_that_was_taken_for_wall_is_found(chance, monkeypatch):
    floor = replace(floor_of(living=ARMED), cameras=(own := camera(6.5, 0.7),))
    leaf = np.array([detected(own, "door", (8, 0.4, 8.01, 1.3), (0, 2.03))])
    monkeypatch.setattr(Looker, "look", lambda *_: None)
    monkeypatch.setattr(Looker, "found", lambda *_: leaf)
    monkeypatch.setattr(Looker, "answer", lambda *_: said(OPENINGS, entrance=chance))
    [floor] = with_missed_entrance([floor], object.__new__(Looker))
    expected = [(True, pytest.approx((8.08, 0.4, 8.08, 1.3), abs=0.05))] * (chance > 0.5)
    assert [(door.entrance, door.line.bounds) for door in floor.doors] == expected
