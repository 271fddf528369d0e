"""Where fixtures are put, given the detector's boxes around known things."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import LineString, MultiPolygon, box

from floorplan.assembly.rooms.naming import used_as
from floorplan.core.geometry import Pose
from floorplan.core.plan import Camera, Fixture, Floor, Opening, Room
from floorplan.core.shapes import grown
from floorplan.looks.alcoves import alcoves_of
from floorplan.looks.bands import band_for
from floorplan.looks.counters import counters, insets
from floorplan.looks.fitting import BASIN, BATH, TOILET, fitted
from floorplan.looks.places import Site
from floorplan.looks.sights import Sight
from floorplan.looks.viewpoints import cameras_for
from floorplan.models.owl.prompts import THINGS

BATHROOM, KITCHEN = box(0, 0, 3, 1.7), box(0, 0, 4, 3)


def camera(x, y, heading=2.5):
    return Camera(f"{x} {y}.jpg", Pose(x, y, heading), 1.5, digest=f"{x} {y}")


def floor_of(outline, kind, *cameras, doors=()):
    walls = MultiPolygon([grown(outline, 0.1) - outline])
    return Floor("", True, cameras, (used_as(Room("", outline, 2.5), kind),), walls, doors, ())


def detected(seen_from, thing, bounds, heights, chance=0.4):
    """The box around an upright block, as the detector gives it."""
    points = shapely.get_coordinates(box(*bounds).segmentize(0.02))
    x, y = seen_from.floor_from_camera.inverse().apply(points).T
    bearings = np.unwrap(np.arctan2(x, y))
    dips = np.arctan2(seen_from.height - np.array(heights)[:, None], np.hypot(x, y))
    middle = [(each.min() + each.max()) / 2 for each in (bearings, dips)]
    return [*middle, np.ptp(bearings), np.ptp(dips), *(chance * (t == thing) for t in THINGS)]


def site_of(floor, *things):
    shape = -1, 4 + len(THINGS)
    found = {c: np.reshape([detected(c, *each) for each in things], shape) for c in floor.cameras}
    return Site(floor.rooms[0], floor, [Sight.of(c, own) for c, own in found.items()])


def bounds_of(fixtures):
    return {each.kind: pytest.approx(each.outline.bounds, abs=0.12) for each in fixtures}


@pytest.mark.parametrize("heading", [0, 2.5, -2])
def test_a_bathrooms_fixtures_are_put_where_their_boxes_show_them(heading):
    toilet, basin, bath = (1.4, 0, 1.8, 0.65), (0.4, 0, 1, 0.45), (2.25, 0, 3, 1.7)
    things = ("toilet", toilet, (0, 0.78)), ("sink", basin, (0.7, 0.88)), ("bath", bath, (0, 0.55))
    site = site_of(floor_of(BATHROOM, "bath", camera(1.1, 1.2, heading)), *things)
    found = fitted([TOILET, BASIN, BATH], site, [])
    assert bounds_of(found) == {"toilet": toilet, "basin": basin, "bath": bath}
    assert len(found) == 3


@pytest.mark.parametrize(
    "things",
    [
        [],
        [("toilet", (1.4, 0, 1.8, 0.65), (0, 0.78), 0.08)],
        [("toilet", (1.4, 0, 1.8, 0.05), (1.2, 1.8))],  # in a mirror
    ],
)
def test_what_is_not_sure_is_not_drawn(things):
    site = site_of(floor_of(BATHROOM, "bath", camera(1.1, 1.2)), *things)
    assert fitted([TOILET, BASIN, BATH], site, []) == alcoves_of(site, []) == []


@pytest.mark.parametrize(("spot", "kind"), [((1.1, 1.2), "bath"), ((2.6, 0.5), "shower")])
def test_a_shower_head_proposes_its_alcove(spot, kind):
    head = "shower", (2.8, 1.1, 3, 1.3), (1.8, 2)
    site = site_of(floor_of(BATHROOM, "bath", camera(*spot)), head)
    assert bounds_of(alcoves_of(site, [])) == {kind: (2.22, 0, 3, 1.7)}


def test_counters_turn_a_corner_and_hold_the_sink_and_the_hob():
    long, short = (0, 0, 3, 0.6), (0, 0.6, 0.6, 2)
    sink, hob = (1.5, 0.06, 2.3, 0.54), (0.06, 1.1, 0.54, 1.7)
    site = site_of(
        floor_of(KITCHEN, "kitchen", camera(2, 1.7), camera(3.3, 2.3)),
        *(("counter", run, (0, 0.9)) for run in (long, short)),
        ("cabinet", (1, 2.65, 3, 3), (1.4, 2.2)),  # on the wall
        ("sink", sink, (0.88, 0.95)),
        ("hob", hob, (0.88, 0.95)),
    )
    first, second = runs = counters(site, [])
    assert first.outline.bounds == pytest.approx(long, abs=0.15)
    assert second.outline.bounds == pytest.approx(short, abs=0.15)
    assert bounds_of(insets(runs, site)) == {"sink": sink, "hob": hob}


def test_a_wall_that_is_the_front_of_cupboards_gets_no_counter():
    site = site_of(
        floor_of(KITCHEN, "kitchen", camera(2, 1.7)), ("cabinet", (1, 0, 3, 0.6), (0, 1))
    )
    assert len(counters(site, [])) == 1
    assert counters(site, [Opening(LineString([(1, -0.05), (2, -0.05)]), 0.1)]) == []


def test_a_counter_stops_at_a_door():
    door = Opening(LineString([(2, -0.05), (2.9, -0.05)]), 0.1, entrance=True)
    floor = floor_of(KITCHEN, "kitchen", camera(2, 1.7), doors=(door,))
    [run] = counters(site_of(floor, ("cabinet", (0.5, 0, 2.6, 0.6), (0, 0.9))), [])
    assert run.outline.bounds[2] == pytest.approx(2, abs=0.1)


def test_a_fixture_keeps_clear_of_one_that_is_there():
    site = site_of(floor_of(BATHROOM, "bath", camera(1, 1)), ("bath", (2.25, 0, 3, 1.7), (0, 0.55)))
    assert fitted([BATH], site, [Fixture("shower", LineString([(3, 0), (3, 1.7)]), 0.9)]) == []


def test_cameras_are_chosen_to_cover_the_walls_and_never_from_behind_one():
    west, beside, east, outside = camera(1.5, 1.5), camera(1, 0.4), camera(7, 1.5), camera(4, 3.3)
    floor = floor_of(box(0, 0, 8.5, 3), "kitchen", outside, beside, west, east)
    assert set(cameras_for(floor.rooms[0], floor, 2)) == {west, east}
    assert cameras_for(floor.rooms[0], replace(floor, cameras=(outside,)), 2) == []


def test_a_bands_seam_runs_through_the_door():
    door = Opening(LineString([(3.05, 0.6), (3.05, 1.4)]), 0.1)
    floor = floor_of(BATHROOM, "bath", own := camera(1, 1, heading=0.5), doors=(door,))
    floor = replace(floor, rooms=(*floor.rooms, Room("", box(3.1, 0, 5, 2), 2.5)))
    assert band_for(own, floor.rooms[0], floor).seam == pytest.approx(np.pi / 2 - 0.5, abs=0.1)
