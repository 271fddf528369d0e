"""Lines that point, on the known home. Its living room and bedroom meet at x = 6 to 6.12."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shapely
from shapely import LineString, Point

from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Pose
from floorplan.core.observations import Role
from floorplan.corrections.pointing.forms import SLOT, WORDS, Form, Pointed
from floorplan.corrections.pointing.groups import places_for
from floorplan.corrections.pointing.spots import Spot, locate, spot_at
from floorplan.corrections.reading import parse_corrections
from floorplan.corrections.writing import text_of
from floorplan.export.areas import floor_areas
from floorplan.photos.finding import TourFolder
from floorplan.pipeline import finish
from tests.support.homes import BEDROOM, LIVING, fused, layout_at
from tests.support.plans import home, plan_of

FILES = [*(f"{k}.jpg" for k in range(5)), "shed (old), 2.jpg", "up.jpg"]
FOLDER = TourFolder(None, dict.fromkeys(FILES), [])
SHED = shapely.box(0, 0, 3, 2.5)


def edited(*lines, plan=None):
    """A line is its text, and a point of the first floor for each {}. Gives it and the misfits."""
    plan, misfits = plan or plan_of(), []
    texts = (t.format(*(spot_at(home(), np.array(p)) for p in points)) for t, *points in lines)
    said = parse_corrections("\n".join(texts), FOLDER)
    return finish(plan, said, lambda line, cause: misfits.append((line.number, cause))), misfits


def floor_after(*lines):
    plan, misfits = edited(*lines)
    assert misfits == []
    [floor] = plan.floors
    rooms = shapely.union_all([room.outline for room in floor.rooms])
    assert floor.walls.intersection(rooms).area < 0.02
    assert (rooms.buffer(0.05) - rooms - floor.walls).area < 0.03  # walls stand all round
    return floor


def areas(floor):
    return pytest.approx([room.area for room in floor.rooms], abs=0.12)


def middle(opening):
    return pytest.approx(opening.line.centroid.coords[0], abs=0.06)


@pytest.mark.parametrize("form", Form)
def test_each_form_reads_back_as_it_was_written(form):
    typical = {
        "SPOT": Spot(FILES[5], -40.25, 25.5),
        "LENGTH": 3.5,
        "NAME": 'Den # 2; "leave out 1"',
    }
    values = tuple(typical.get(slot) or WORDS[slot][-1] for slot in SLOT.findall(form.value))
    line = Pointed(1, form, values)
    assert parse_corrections(text_of(line), FOLDER) == [line]


def test_a_line_may_be_typed_loosely():
    [line] = parse_corrections("Delete Door at 1 (40; 25,5).  # the fridge", FOLDER)
    assert line == Pointed(1, Form.DELETE_OPENING, ("door", Spot("1.jpg", 40, 25.5)))


@pytest.mark.parametrize(
    ("text", "message"),
    [("delete the door", 'write it as "delete OPENING'), ("delete wall at 1 (0, -20)", "no point")],
)
def test_a_faulty_line_names_its_cause(text, message):
    with pytest.raises(FloorplanError, match=f"line 1: .*{message}"):
        parse_corrections(text, FOLDER)


def test_a_spot_holds_when_the_plan_turns_and_grows():
    turn, point = Pose(3, -2, np.pi / 2), np.array([8.5, 3.0])
    _, found = locate(plan_of(home().moved(turn, 1.1)), spot_at(home(), point))
    assert found == pytest.approx(turn.apply(1.1 * point), abs=0.01)


def test_doors_and_windows_are_added_moved_changed_and_deleted():
    floor = floor_after(
        ("add door from {} to {}", (6, 2.2), (6, 3.0)),
        ("hang door at {} from {} towards {}", (6.06, 2.6), (6, 3), (7, 2.6)),
        ("move door at {} between {} and {}", (6.06, 2.6), (6, 3.2), (6, 2.3)),
        ("delete door at {}", (6.06, 1.05)),
        ("make window at {} sliding", (1.55, 0)),
        ("make door at {} the entrance", (4.45, 5)),
    )
    front, new, patio = floor.doors
    assert (front.entrance, patio.kind, len(floor.windows)) == (True, "sliding", 1)
    assert (middle(new), new.line.length) == ((6.06, 2.75), pytest.approx(0.9, abs=0.02))
    hinge, [tip] = new.leaf_ends(new.swings[0], np.array([np.pi / 2]), 1)
    assert np.array([hinge, tip]) == pytest.approx(np.array([[6.12, 3.2], [7.02, 3.2]]), abs=0.05)


@pytest.mark.parametrize("shift", [0.5, -0.5])
def test_a_moved_wall_takes_its_door_along_and_the_room_behind_follows(shift):
    floor = floor_after(("move wall at {} to {}", (6.15, 2.5), (6.12 - shift, 2.5)))
    assert areas(floor) == [
        LIVING.area - 3.4 * shift - 0.07 * (shift > 0),
        BEDROOM.area + 3.4 * shift,
    ]
    assert (6.06 - shift, 1.05) in map(middle, floor.doors)


def test_a_typed_length_moves_the_wall_at_the_nearer_end():
    floor = floor_after(("wall at {} is 4.5 m long", (9.5, 0.03)))
    assert floor.rooms[1].outline.bounds == pytest.approx((6.12, 0, 10.62, 3.4), abs=0.03)


def test_a_stray_wall_goes_and_a_new_one_parts_a_room():
    assert areas(floor_after(("delete wall at {}", (2.57, 2.3)))) == [
        LIVING.area + 0.2,
        BEDROOM.area,
    ]
    floor = floor_after(("add wall from {} to {}", (8, 0.1), (8, 3.3)))
    assert len(floor.spaces()) == 3
    assert [room.area for room in floor.rooms[1:]] == pytest.approx([6.19, 5.2], abs=0.12)


def test_a_deleted_wall_leaves_an_open_plan_without_its_door():
    floor = floor_after(('call room at {} "Den"', (4, 2)), ("delete wall at {}", (5.97, 2.5)))
    assert (len(floor.rooms), len(floor.spaces()), len(floor.doors)) == (2, 1, 1)


def test_deleting_an_added_wall_gives_the_room_back():
    floor = floor_after(
        ("add wall from {} to {}", (8, 0), (8, 3.4)), ("delete wall at {}", (8.08, 1))
    )
    assert [room.name for room in floor.rooms] == [room.name for room in home().rooms]
    assert areas(floor) == [LIVING.area, BEDROOM.area]


def test_rooms_are_merged_split_named_and_left_out_of_the_totals():
    merged = floor_after(("merge rooms at {} and {}", (4, 2), (7, 2)))
    assert (merged.rooms[0].name, areas(merged)) == ("Bedroom", [home().area + 0.41])
    floor = floor_after(
        ("split room from {} to {}", (4, 1), (4, 2)),
        ('call room at {} "Dining room"', (5, 2)),
        ("do not count room at {}", (7, 2)),
    )
    assert (floor.rooms[1].kind, floor.rooms[1].area) == ("dining", pytest.approx(10, abs=0.1))
    assert floor.area == pytest.approx(LIVING.area, abs=0.1)
    assert floor_areas(floor).internal == pytest.approx(LIVING.area + 0.2, abs=0.15)


def test_stairs_and_fixtures_come_and_go():
    lines = [("add stairs down from {} to {}", (5.5, 2), (5.5, 4.5))]
    lines += [
        ("add toilet from {} to {}", (9.3, 0), (10, 0.4)),
        ("add bath from {} to {}", (6.12, 2.7), (7.8, 3.4)),
    ]
    floor = floor_after(*lines)
    assert (floor.stairs[0].direction, floor.stairs[0].path.coords[0]) == (
        "down",
        pytest.approx((5.5, 4.5), abs=0.01),
    )
    backs = np.array([fixture.back.centroid.coords[0] for fixture in floor.fixtures])
    assert backs == pytest.approx(np.array([[10, 0.2], [6.96, 3.4]]), abs=0.02)
    assert floor.fixtures[1].outline.contains(Point(7, 3))
    floor = floor_after(*lines, ("delete stairs at {}", (5.5, 3)), ("delete fixture at {}", (7, 3)))
    assert (floor.stairs, [fixture.kind for fixture in floor.fixtures]) == ((), ["toilet"])


def test_a_taped_distance_sets_the_scale_before_typed_lengths():
    plan, misfits = edited(
        ("wall at {} is 4.5 m long", (9.5, 0.03)),
        ("distance from {} to {} is 6.3 m", (0, 1), (6, 1)),
    )
    assert (misfits, plan.scale.source) == ([], "measured")
    assert plan.scale.camera_height == pytest.approx(1.575, abs=0.003)
    assert plan.floors[0].rooms[1].size[0] == pytest.approx(4.5, abs=0.01)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (("delete door at {}", (6.06, 2.0)), "no door is drawn there"),
        (("delete wall at {}", (9, 0.03)), "no room lies behind"),
        (("add window from {} to {}", (1, 0), (2, 0)), "is drawn there already"),
        (("move wall at {} to {}", (6.15, 2.5), (11, 2.5)), "close a room"),
        (("distance from {} to {} is 6 ft", (0, 1), (6, 1)), "check the unit"),
        (("delete stairs at gone.jpg (0, 30)",), "gone.jpg is not on the plan"),
    ],
)
def test_a_line_that_does_not_fit_is_reported_and_changes_nothing(line, cause):
    plan, [(number, said)] = edited(line, ('call room at {} "Den"', (7, 2)))
    assert (number, cause in said) == (1, True)
    assert plan == edited(('call room at {} "Den"', (7, 2)))[0]


@cache
def with_shed():
    pose, door = Pose(1, 1, 0.5), (Role.CLOSED_DOOR, LineString([(3, 0.8), (3, 1.7)]))
    shed = fused([pose], [layout_at(pose, SHED, [door])])
    cameras = (replace(shed.cameras[0], file=FILES[5]),)
    return plan_of(home(), replace(shed, name="Unjoined group 1", joined=False, cameras=cameras))


def test_a_loose_group_is_offered_its_places_and_set_against_a_door():
    [place] = places_for(with_shed(), 1)
    assert (place.host, middle(place.host_door)) == (0, (4.45, 5.08))
    own = spot_at(with_shed().floors[1], np.array([3.08, 1.25]))
    plan, misfits = edited(
        (f"attach door at {own} to door at {{}}", (4.45, 5.08)), plan=with_shed()
    )
    [floor] = plan.floors
    assert (misfits, len(floor.cameras), len(floor.doors)) == ([], 6, 2)
    assert floor.rooms[2].outline.bounds == pytest.approx((3.2, 5.12, 5.7, 8.12), abs=0.06)
    assert floor.walls.contains(Point(3.15, 7))


def test_storeys_are_put_in_order():
    cameras = (replace(home().cameras[0], file="up.jpg"),)
    storeys = (
        replace(home(), elevation=0.0),
        replace(home(), name="Floor 2", cameras=cameras, elevation=2.9),
    )
    plan, _ = edited(("stack floors of up, 1",), plan=plan_of(*storeys))
    found = [(floor.name, floor.cameras[0].file, floor.elevation) for floor in plan.floors]
    assert found == [("Floor 1", "up.jpg", 0), ("Floor 2", "0.jpg", pytest.approx(2.8, abs=0.01))]
