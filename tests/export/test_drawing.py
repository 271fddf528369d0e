"""The drawing, as SVG."""

import io
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path
from PIL import Image
from shapely import Polygon, box

from floorplan import FloorPlan, Room, Units
from floorplan.core.geometry import Pose
from floorplan.core.observations import Role
from floorplan.core.plan import Swing
from floorplan.export.drawing.arrange import offsets
from floorplan.export.drawing.floors import DrawingOptions
from floorplan.export.drawing.labels import room_label
from floorplan.export.drawing.marks import Text, text_width
from floorplan.export.drawing.sheets import draw_sheets
from floorplan.export.overlay import COLOURS, overlay_jpeg
from tests.support.commands import needs
from tests.support.homes import BEDROOM, CAMERAS, CEILING, HEIGHT, LIVING, iou, layout_at
from tests.support.plans import AWKWARD, files_of, home, named, paths, plan_of, svg_of, texts

INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"


def extent(text):
    half = text.size * text_width(text.text) / 2
    start = {"start": 0, "middle": -half, "end": -2 * half}[text.anchor]
    corners = np.array([[start, -0.22 * text.size], [start + 2 * half, 0.8 * text.size]])
    return box(*Pose(*text.at, 0 if text.upright else -np.pi / 2).apply(corners).ravel())


def words(label):
    return [text.text for text in label.texts]


def test_svg_is_to_scale_and_not_mirrored():
    svg = svg_of(plan_of())
    assert svg.get("width") == svg.get("viewBox").split()[2] + "mm"
    # At 1:100 a metre is 10 mm, and down the page is south.
    living, bedroom = (Polygon(ring / [10, -10]) for ring in paths(svg, "floor-1-rooms"))
    assert iou(living, Polygon(LIVING.exterior)) > 0.99
    assert iou(bedroom, BEDROOM) > 0.99
    assert np.ptp(np.vstack(list(paths(svg, "sheet-1-scale-bar")))[:, 0]) == pytest.approx(50)
    assert {"5 m", "Bedroom", "2.88 × 3.40 m", "11.8 m² in all", "10.32 m", "5.32 m"} <= set(
        texts(svg)
    )
    assert "2 rooms; gross internal area 41.1 m²" in texts(svg)


def test_svg_in_feet():
    svg = svg_of(plan_of(), Units.IMPERIAL)
    assert {"15 ft", "127 sq ft in all", "9' 5\" × 11' 2\""} <= set(texts(svg))
    assert np.ptp(np.vstack(list(paths(svg, "sheet-1-scale-bar")))[:, 0]) == pytest.approx(45.72)


def test_layers_and_rooms_are_named_and_cameras_can_be_hidden():
    svg = svg_of(plan_of(home(), replace(home(), name="Attic")))
    ids = [element.get("id") for element in svg.iter() if element is not svg]
    assert all(ids)
    assert len(set(ids)) == len(ids)
    layers = {e.get(f"{INKSCAPE}label") for e in svg.iter() if e.get(f"{INKSCAPE}groupmode")}
    assert {"Attic", "Walls", "Doors", "Windows", "Stairs", "Labels", "Cameras"} <= layers
    assert svg.find(".//*[@id='floor-2-rooms-2']").get(f"{INKSCAPE}label") == "Bedroom"
    for shown, style in (False, "display:none"), (True, None):
        layer = svg_of(plan_of(), Units.METRIC, shown).find(".//*[@id='floor-1-cameras']")
        assert (layer.get("style"), len(layer)) == (style, len(CAMERAS))


def test_each_floor_has_a_sheet_and_unjoined_groups_share_one():
    apart = replace(home(), name="Unjoined group", joined=False)
    files = files_of(plan_of(home(), replace(home(), name="Attic"), apart, apart), "svg")
    assert list(files) == ["plan.svg", "plan-1.svg", "plan-2.svg", "plan-3.svg"]
    assert [data.count(b">5 m<") for data in files.values()] == [3, 1, 1, 1]
    assert [data.count(b">Bedroom<") for data in files.values()] == [4, 1, 1, 2]


def test_a_swing_is_drawn_only_where_it_is_known():
    door = min(home().doors, key=lambda door: door.line.centroid.y)  # between the two rooms
    door = replace(door, line=shapely.LineString(sorted(door.line.coords, key=lambda end: end[1])))
    hung = replace(door, swings=(Swing(0, "right"),))
    plain, swung = (
        list(paths(svg_of(plan_of(replace(home(), doors=(d,)))), "floor-1-doors"))
        for d in (door, hung)
    )
    assert [len(path) for path in plain] == [2]
    assert swung[0] / [10, -10] == pytest.approx(np.array([[6.12, 0.6], [7.02, 0.6]]), abs=0.07)


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text(name):
    assert texts(svg_of(named(name))).count(name) >= 1


def test_control_codes_in_a_name_are_replaced():
    assert "<b>&厨房\ufffd\ufffd" in texts(svg_of(named("<b>&厨房\x1b\udcff")))


@pytest.mark.parametrize("units", Units)
@pytest.mark.parametrize("cameras", [False, True])
def test_no_text_overlaps_another_or_leaves_its_room_or_its_sheet(reconstructed, units, cameras):
    [floor] = FloorPlan.load(reconstructed / "floorplan" / "plan.json").floors
    long = [replace(room, name="Grandmother's sewing and reading room") for room in floor.rooms]
    for rooms in floor.rooms, tuple(long):
        [sheet] = draw_sheets(plan_of(replace(floor, rooms=rooms)), DrawingOptions(units, cameras))
        marks = [
            (m, layer) for m, _, layer in sheet.stating("1:100").group.walk() if isinstance(m, Text)
        ]
        assert not any(extent(a).intersects(extent(b)) for (a, _), (b, _) in combinations(marks, 2))
        assert all(box(*sheet.bounds).contains(extent(mark)) for mark, _ in marks)
        labels = [extent(mark) for mark, layer in marks if layer.title == "Labels"]
        held = shapely.contains([[room.outline] for room in rooms], labels)
        assert held.any(0).all()
        assert held.any(1).all()


def test_text_is_no_wider_than_planned():
    font = FontProperties(family="Liberation Sans", weight="bold", size=100)
    needs(any(each.name == "Liberation Sans" for each in fontManager.ttflist), "Liberation Sans")
    for text in "Bathroom", "Dining room", "WWW MMM", "12' 10\" × 8' 0\"", "Гостиная", "10.5 m²":
        width, _, _ = text_to_path.get_text_width_height_descent(text, font, False)
        assert 0.6 < width / 100 / text_width(text) < 1.03


@pytest.mark.parametrize(
    ("name", "width", "expected"),
    [
        ("Closet", 1.4, ["Closet", "1.40 × 1.40 m", "2.0 m²"]),
        ("Closet", 0.7, ["Closet", "0.5 m²"]),
        ("Closet", 0.4, ["CL"]),
        ("Schuhkammer", 0.5, ["7"]),
    ],
)
def test_a_tiny_room_gets_a_short_label(name, width, expected):
    assert (
        words(room_label(Room(name, box(0, 0, width, width), 2.4), Units.METRIC, "7")) == expected
    )


def test_a_name_that_does_not_fit_is_listed_under_the_drawing():
    rooms = (*home().rooms, Room("Schuhkammer", box(11, 0, 11.5, 0.5), 2.4))
    assert "3: Schuhkammer, 0.50 × 0.50 m" in texts(svg_of(plan_of(replace(home(), rooms=rooms))))


def test_a_label_keeps_off_the_stairs():
    label = room_label(Room("Hall", box(0, 0, 2, 6), 2.4), Units.METRIC, "1", [box(0, 1.5, 2, 6)])
    assert label.box.bounds[3] < 1.5


def test_a_slanted_room_is_measured_along_its_walls():
    slanted = shapely.transform(box(0, 0, 4, 3), Pose(heading=0.5).apply)
    assert Room("", slanted, 2.4).size == pytest.approx((4, 3))


def test_groups_are_drawn_apart():
    bounds = [home().walls.bounds] * 5
    boxes = [box(*moved) for moved in bounds + np.tile(offsets(bounds, 2.1), 2)]
    assert min(one.distance(other) for one, other in combinations(boxes, 2)) > 2


def test_overlay_lines_lie_on_the_floor_and_ceiling():
    layout = layout_at(replace(CAMERAS[3], heading=0))  # the wall ahead is 2.2 m off
    picture = overlay_jpeg(np.zeros((1024, 2048, 3), np.uint8), layout)
    ahead = np.asarray(Image.open(io.BytesIO(picture)), int)[:, 1024]
    for drop in HEIGHT, HEIGHT - CEILING:
        row = int(1024 * (0.5 + np.arctan2(drop, 2.2) / np.pi))
        assert ahead[row] == pytest.approx(COLOURS[Role.WALL], abs=60)
