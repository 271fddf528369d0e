"""Fixtures and uncounted rooms, on the sheet and in the files."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
import shapely
from shapely import LineString, box

from floorplan import FloorPlan, Room
from floorplan.core.errors import FloorplanError
from floorplan.core.plan import Fixture, FixtureKind
from floorplan.export.drawing.fixtures import sign
from floorplan.export.drawing.floors import DrawingOptions, draw_floor
from floorplan.export.drawing.marks import Area, Text
from tests.export.test_drawing import extent
from tests.export.test_dxf import dxf_of
from tests.support.plans import files_of, home, paths, plan_of, rows_of, svg_of, texts

KINDS = get_args(FixtureKind.__value__)
TOILET = Fixture("toilet", LineString([(0, 2.4), (0, 2)]), 0.7)  # at the living room's west wall


def shapes_of(fixture):
    return [m.shape if isinstance(m, Area) else LineString(m.points) for m in sign(fixture)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("width", "depth"), [(1.7, 0.7), (0.4, 1.5), (0.01, 0.01)])
def test_a_sign_fills_its_rectangle_and_stays_in_it(kind, width, depth):
    fixture = Fixture(kind, LineString([(1, 2), (1 + 0.6 * width, 2 + 0.8 * width)]), depth)
    drawn = shapely.GeometryCollection(shapes_of(fixture))
    assert fixture.outline.buffer(1e-6).contains(drawn.convex_hull)
    assert drawn.convex_hull.area > 0.8 * width * depth


def test_each_kind_has_a_sign_of_its_own():
    drawn = {shapely.GeometryCollection(shapes_of(replace(TOILET, kind=k))).wkt for k in KINDS}
    assert len(drawn) == len(KINDS)


def test_a_toilets_cistern_is_at_the_wall_and_a_hob_lies_over_its_counter():
    hob, counter = (replace(TOILET, kind=kind) for kind in ("hob", "counter"))
    svg = svg_of(plan_of(replace(home(), fixtures=(TOILET, hob, counter))))
    *_, cistern = paths(svg, "floor-1-fixture-1")
    assert shapely.MultiPoint(cistern / [10, -10]).bounds == pytest.approx((0, 2, 0.196, 2.4))
    assert [e.get("id")[-1] for e in svg.find(".//*[@id='floor-1-fixtures']")] == ["1", "3", "2"]


def test_like_fixtures_share_a_block():
    turned = replace(TOILET, back=LineString([(2, 0), (2.4, 0)]))
    space = dxf_of(replace(home(), fixtures=(TOILET, turned))).modelspace()
    inserts = space.query("INSERT[layer=='FIXTURES']")
    assert [each.dxf.name for each in inserts] == ["TOILET_1"] * 2
    for each, fixture in zip(inserts, (TOILET, turned), strict=True):
        points = np.vstack([part.get_points("xy") for part in each.virtual_entities()])
        assert shapely.MultiPoint(points).bounds == pytest.approx(fixture.outline.bounds, abs=1e-3)


def test_a_label_keeps_off_fixtures():
    bath = Fixture("bath", LineString([(11, 0), (12.7, 0)]), 1.1)
    floor = replace(home(), rooms=(Room("Bathroom", box(11, 0, 12.7, 2), 2.4),), fixtures=(bath,))
    marks = draw_floor(floor, 1, DrawingOptions()).group.walk()
    label = [m for m, _, layer in marks if isinstance(m, Text) and layer.title == "Labels"]
    assert label[0].text == "Bathroom"
    assert not any(extent(text).intersects(bath.outline) for text in label)


def test_a_room_that_is_not_counted_says_so():
    living, bedroom = home().rooms
    tiny = Room("Shed", box(11, 0, 11.5, 0.5), 2.4, counted=False)
    plan = plan_of(replace(home(), rooms=(living, replace(bedroom, counted=False), tiny)))
    written = texts(svg_of(plan))
    assert written.count("not counted") == 1
    assert "3: Shed, 0.50 × 0.50 m, not counted" in written
    *rooms, total = rows_of(files_of(plan, "csv")["rooms.csv"])
    assert [room["Counted"] for room in rooms] == ["yes", "no", "no"]
    assert total["Area (m2)"] == rooms[0]["Area (m2)"]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"back": LineString([(-5, 2.4), (-5, 2)])}, "reaches 4.8 m outside"),
        ({"back": LineString([(1, 2), (1, 2)])}, "has no width"),
    ],
)
def test_a_stored_fixture_must_lie_in_the_home(tmp_path, change, fault):
    plan_of(replace(home(), fixtures=(TOILET,))).save(file := tmp_path / "plan.json")
    assert FloorPlan.load(file).floors[0].fixtures == (TOILET,)
    plan_of(replace(home(), fixtures=(TOILET, replace(TOILET, **change)))).save(file)
    with pytest.raises(FloorplanError, match=rf"fixtures\[1\], a toilet, {fault}"):
        FloorPlan.load(file)
