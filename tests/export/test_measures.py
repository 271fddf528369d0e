"""Areas, rooms' sizes, and the tables that list them."""

from dataclasses import astuple, replace

import pytest
import shapely
from shapely import Polygon, box

from floorplan import Room, Units
from floorplan.core.geometry import Pose
from floorplan.export.areas import area_table, floor_areas
from floorplan.export.sizes import main_size
from tests.support.plans import files_of, fitted, home, plan_of, rows_of

PAIR = Room("Den", box(0, 0, 4, 3), 2.4), Room("Study", box(4.1, 0, 6, 3), 2.4)
GARAGE = Room("Workshop", box(6.2, 0, 9.2, 6), 2.4, kind="garage")
BALCONY = Room("Balcony 2", box(0, -1.2, 3, -0.2), 2.4)
L_SHAPE = box(0, 0, 3.2, 3.8) | box(3, 0, 5.8, 0.9)


def areas(*rooms):
    return astuple(floor_areas(replace(home(), rooms=rooms)))


def test_gross_area_has_the_inner_walls_and_lists_garages_and_balconies_apart():
    assert areas(*PAIR) == pytest.approx((18, 6.32 * 3.32, 0, 0))
    assert areas(*PAIR, GARAGE, BALCONY) == pytest.approx((18, 6.32 * 3.32, 18, 3))
    assert areas(GARAGE) == pytest.approx((0, 0, 18, 0))
    assert areas(replace(GARAGE, name="Garage entry", kind=None))[0] == pytest.approx(18)


@pytest.mark.parametrize(("side", "internal"), [(1.5, 80), (4, 64)], ids=["shaft", "courtyard"])
def test_a_shaft_counts_and_a_courtyard_does_not(side, internal):
    ring = box(0, 0, 10, 8) - box(2, 2, 2 + side, 2 + side)
    assert areas(Room("Hall", ring, 2.4))[0] == pytest.approx(internal)


@pytest.mark.parametrize(
    ("outline", "size"),
    [
        (L_SHAPE, (3.2, 3.8)),
        (shapely.transform(L_SHAPE, Pose(3, 1, 0.4).apply), (3.2, 3.8)),
        (box(0, 0, 5, 4) - box(0, 0, 0.4, 1), (5, 4)),
        (box(0, 0, 5, 4) - box(1, 1, 3, 3), (5, 4)),
        (Polygon([(0, 0), (6, 0), (6, 3), (3, 3)]), (3, 3)),
    ],
    ids=["L", "slanted L", "chimney", "island", "sloping wall"],
)
def test_a_room_shows_the_size_of_its_main_part(outline, size):
    assert main_size(Room("", outline, 2.4)) == pytest.approx(size, abs=0.005)


def test_areas_are_listed_for_each_floor_and_the_whole_home():
    lower, upper = replace(home(), rooms=(*PAIR, GARAGE)), replace(home(), name="Loft", rooms=PAIR)
    plan = plan_of(lower, upper)
    assert area_table(plan, Units.METRIC) == [
        ["Area", "Gross internal", "To outer faces", "Garage"],
        ["Floor 1", "18.0 m²", "21.0 m²", "18.0 m²"],
        ["Loft", "18.0 m²", "21.0 m²", ""],
        ["Whole home", "36.0 m²", "42.0 m²", "18.0 m²"],
    ]
    *_, whole = rows_of(files_of(plan, "csv", Units.IMPERIAL)["areas.csv"])
    assert (whole["Floor"], whole["Gross internal (sq ft)"]) == ("Whole home", "387.50")
    assert "not certified" in whole["Method"]


def test_the_table_of_rooms_has_main_parts_and_marks_a_presumed_name():
    rooms = Room("Bedroom", L_SHAPE, 2.4, kind="bedroom", presumed=True), GARAGE
    first, second, _ = rows_of(files_of(plan_of(replace(home(), rooms=rooms)), "csv")["rooms.csv"])
    assert (first["Width (m)"], first["Main width (m)"]) == ("5.80", "3.20")
    assert (first["Presumed"], second["Presumed"]) == ("yes", "")


def test_the_schedule_lists_doors_and_windows():
    plan = plan_of(fitted())
    rows = rows_of(files_of(plan, "schedule")["schedule.csv"])
    assert [",".join(row.values()) for row in rows] == [
        "D1.01,Floor 1,Door,hinged,,Room,Bedroom,0.90,2.05,0.00,0.12,assumed",
        "D1.02,Floor 1,Door,sliding,yes,Room,,1.00,2.20,0.00,0.16,measured",
        "W1.01,Floor 1,Window,,,Room,,1.50,1.10,0.30,0.16,measured",
        "W1.02,Floor 1,Window,,,Bedroom,,1.20,1.15,0.90,0.16,assumed",
    ]
    first, *_ = rows_of(files_of(plan, "schedule", Units.IMPERIAL)["schedule.csv"])
    assert (first["Width (in)"], first["Height (in)"]) == ("35", "81")
