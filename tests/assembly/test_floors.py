from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import box

from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.storeys.building import build_home
from floorplan.core.floor_names import floor_of, floors_by_folder, wording_of
from floorplan.core.geometry import column_bearings, direction
from floorplan.core.observations import FloorMarks
from floorplan.core.plan import Flight, Unplaced
from floorplan.core.tour import ON_STAIRS
from tests.support.homes import CAMERAS, HEIGHT, fused, iou, layout_at, observed
from tests.support.plans import plan_of, svg_of

FLIGHT = box(4.9, 1.8, 6, 4.4)
HOME = fused()


def group(folder, cameras=5, stairs=()):
    own = tuple(replace(c, file=f"{folder}{c.file}") for c in HOME.cameras[:cameras])
    return replace(HOME, cameras=own, stairs=tuple(map(Flight, stairs)))


def names(*groups, shot_on_stairs=False):
    known = floors_by_folder(camera.file for group in groups for camera in group.cameras)
    tour = replace(observed([], []), unplaced=[Unplaced("", ON_STAIRS)] * shot_on_stairs)
    return [floor.name for floor in build_home(groups, tour, known, HEIGHT, DEFAULTS)]


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        *[(f, "Floor 1") for f in ("floor1", "Floor 1", "floor_01", "FLOOR-1", "1st floor", "1F")],
        *[(f, "Floor 2") for f in ("Second Floor", "level two", "03 - floor 2", "2. floor")],
        ("floor -1", "Floor -1"),
        ("basement", "Basement"),
        ("0_Basement", "Basement"),
        ("groundfloor", "Ground floor"),
        ("home/Upstairs/100RICOH", "Upstairs"),
        *[(f, None) for f in ("100RICOH", "DCIM/Camera01", "floorplan", "floor plan", "flooring")],
        *[(f, None) for f in ("2", "main", "kitchen floor", "2027-01-04", ".")],
    ],
)
def test_folders_that_name_a_floor(folder, name):
    found = floor_of(f"{folder}/floor3.jpg")
    assert (found and found.text) == name


@pytest.mark.parametrize(
    ("folder", "wording"),
    [
        *[
            (f, f)
            for f in ("First floor", "Second Floor", "1st floor", "1F", "2. floor", "Floor -1")
        ],
        *[(f, "Floor 1") for f in ("floor1", "floor_01", "floor-1", "floor.1", "03 - floor 1")],
        ("level two", "Level two"),
        ("0_basement", "Basement"),
        ("1. groundfloor/100RICOH", "Ground floor"),
        ("kitchen", None),
    ],
)
def test_a_folders_wording_is_kept(folder, wording):
    assert wording_of(f"{folder}/a.jpg") == wording


def test_named_floors_run_upwards_and_keep_their_loose_rooms():
    groups = group("upstairs/"), group("basement/"), group("upstairs/", 1), group("floor1/", 1)
    assert names(*groups) == ["Basement", "Floor 1", "Upstairs", "Unjoined group 1 (Upstairs)"]


def test_a_second_group_is_a_floor_only_in_a_home_with_stairs():
    assert names(group("a"), group("b")) == ["Floor 1", "Unjoined group 1"]
    assert names(group("a"), group("b"), shot_on_stairs=True) == ["Floor 1", "Floor 2"]
    with_stairs = group("a", stairs=(FLIGHT,))
    assert names(with_stairs, group("b", 1)) == ["Floor 1", "Unjoined group 1"]
    assert names(with_stairs, group("b", 1, (FLIGHT,))) == ["Floor 1", "Floor 2"]


def test_stairs_are_marked_where_the_views_agree():
    ranges = np.geomspace(6, 0.2, 24)
    points = HEIGHT * ranges[:, None, None] * direction(column_bearings(64))

    def seeing(pose, flight):
        chance = shapely.contains(flight, shapely.points(pose.apply(points)))
        return replace(layout_at(pose), stairs=FloorMarks(ranges, 0.9 * chance))

    layouts = [seeing(pose, FLIGHT) for pose in CAMERAS]
    layouts[0] = seeing(CAMERAS[0], FLIGHT | box(0.6, 3, 2.2, 4.2))  # a shelf fools one of them
    floor = fused(layouts=layouts)
    [flight] = floor.stairs
    assert iou(flight.outline, FLIGHT) > 0.75
    svg = svg_of(plan_of(floor))
    treads_and_outline = svg.findall(".//*[@id='floor-1-flight-1']/{*}path")
    assert len(treads_and_outline) in range(9, 12)
