"""What a client sees on a sheet: its signs, its header and its notes."""

import io
import json
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
import shapely
from PIL import Image
from shapely import LineString, box

from floorplan import FloorPlan, FloorplanError
from floorplan.core.geometry import Pose
from floorplan.core.plan import Flight, Presentation, Scale
from floorplan.export.drawing.floors import TINTS, DrawingOptions
from floorplan.export.drawing.marks import Text, text_width
from floorplan.export.drawing.sheets import draw_sheets
from floorplan.export.plan_json import plan_json
from tests.support.plans import AWKWARD, files_of, fitted, home, paths, plan_of, svg_of, texts

TEAL = (0, 128, 128)


def logo():
    """Teal in its upper half alone."""
    picture = Image.new("RGBA", (60, 20))
    picture.paste((*TEAL, 255), (0, 0, 60, 10))
    picture.save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def presented(*floors, **given):
    return replace(plan_of(*floors), presentation=Presentation(**given))


def drawn(floor, group):
    return [path / [10, -10] for path in paths(svg_of(plan_of(floor)), group)]


@pytest.mark.parametrize(
    ("kind", "corners", "across"),
    [
        (None, [2], (6.06, 6.06)),
        ("hinged", [4], (6.04, 6.08)),
        ("sliding", [4, 4], (6.02, 6.10)),
        ("folding", [3], (5.90, 6.06)),
        ("garage", [4, 4], (5.40, 6.08)),
        ("cased", [2, 2], (6.00, 6.12)),
    ],
)
def test_each_kind_of_door_has_its_sign(kind, corners, across):
    sign = drawn(fitted(kind=kind, swings=()), "floor-1-door-1")
    assert list(map(len, sign)) == corners
    bounds = shapely.MultiPoint(np.vstack(sign)).bounds
    assert bounds == pytest.approx((across[0], 0.6, across[1], 1.5), abs=0.002)


@pytest.mark.parametrize("way", [1, -1])
def test_the_entrance_is_marked_from_outside(way):
    _, front = fitted().doors
    floor = replace(home(), doors=(replace(front, line=LineString(front.line.coords[::way])),))
    [arrow] = drawn(floor, "floor-1-entrance-1")
    assert arrow[arrow[:, 1].argmin()] == pytest.approx([4.5, 5.22], abs=0.002)
    assert "Entrance" in texts(svg_of(plan_of(floor)))
    assert "Entrance" not in texts(svg_of(plan_of()))


def test_a_tint_goes_by_kind_and_else_by_name():
    living, bedroom = home().rooms
    rooms = replace(living, name="Bedlam", kind="kitchen"), replace(bedroom, kind=None)
    layer = svg_of(plan_of(replace(home(), rooms=rooms))).find(".//*[@id='floor-1-rooms']")
    assert [room.get("fill") for room in layer] == [TINTS["kitchen"], TINTS["bedroom"]]


def test_a_flight_down_is_hidden_under_the_flight_up():
    path = LineString([(5.5, 4.5), (5.5, 1.5)])
    up = Flight(box(5.1, 3, 5.9, 4.5), "up", path, 2.7)
    floor = replace(home(), stairs=(up, Flight(box(5.05, 1.5, 5.95, 4.5), "down", path, 2.7)))
    outline, *_, arrow, _, _ = drawn(floor, "floor-1-flight-2")
    assert shapely.Polygon(outline).bounds == pytest.approx((5.05, 1.5, 5.95, 3))
    assert arrow[:, 1] == pytest.approx([1.54, 2.96])


def test_the_sheet_speaks_to_a_client():
    plan = replace(plan_of(), scale=Scale(1.5, "estimated", 0.04, ("doors", "the network")))
    words = " ".join(texts(svg_of(plan)))
    assert plan.unplaced
    assert "±4%." in words
    assert "inner faces of the outer walls" in words
    assert "network" not in words
    assert "plan.json" not in words


@pytest.mark.parametrize("text", AWKWARD)
def test_an_address_and_a_disclaimer_stay_text(text):
    plan = presented(address=f"{text}\nSpringfield", disclaimer=text)
    assert texts(svg_of(plan)).count(text) == 2
    assert "Springfield" in texts(svg_of(plan))


def test_long_text_is_wrapped_to_the_sheet():
    plan = presented(address="WWW Wide Way " * 9, disclaimer="No warranty. " * 70, logo=logo())
    [sheet] = draw_sheets(plan, DrawingOptions())
    assert sheet.size[0] < 13
    for mark, _, _ in sheet.group.walk():
        if isinstance(mark, Text) and mark.anchor == "start":
            assert mark.at[0] + mark.size * text_width(mark.text) < sheet.bounds[2]
            assert sheet.bounds[1] < mark.at[1] < sheet.bounds[3] - mark.size


def test_the_logo_is_at_the_top_right_in_svg_pdf_and_png():
    plan = presented(logo=logo())
    image = svg_of(plan).find(".//{*}image")
    assert (image.get("width"), image.get("height")) == ("32.00", "10.67")
    [page] = pypdfium2.PdfDocument(files_of(plan, "pdf")["plan.pdf"])
    png = Image.open(io.BytesIO(files_of(plan, "png")["plan.png"]))
    for picture in page.render().to_pil(), png:
        rows, columns = np.nonzero((np.asarray(picture.convert("RGB")) == TEAL).all(2))
        assert rows.max() < 0.25 * picture.height
        assert columns.min() > 0.55 * picture.width
        assert np.ptp(columns) / np.ptp(rows) == pytest.approx(6, rel=0.2)


def test_the_north_arrow_turns_with_its_floor():
    floor = replace(home(), north=np.pi / 4).moved(Pose(heading=np.pi / 4))
    circle, needle = drawn(floor, "floor-1-title")
    assert needle[needle[:, 0].argmax()] - circle.mean(0) == pytest.approx([0.3, 0], abs=0.002)
    assert not drawn(home(), "floor-1-title")


def test_all_floors_may_share_a_page():
    plan = presented(home(), replace(home(), name="Attic"), one_page=True)
    [page] = pypdfium2.PdfDocument(files_of(plan, "pdf")["plan.pdf"])
    assert page.get_textpage().get_text_range().count("Bedroom") == 2
    assert list(files_of(plan, "svg")) == ["plan.svg"]


def test_plan_json_keeps_it_all_and_refuses_a_spoiled_logo(tmp_path):
    given = {"address": "1 Elm St\nBath", "disclaimer": "None", "logo": logo(), "one_page": True}
    plan = presented(replace(home(), north=0.0), **given)
    plan.save(file := tmp_path / "plan.json")
    assert FloorPlan.load(file) == plan
    assert plan.floors[0].north == 0
    assert b"presentation" not in plan_json(plan_of())
    assert b"north" not in plan_json(plan_of())
    file.write_text(json.dumps(json.loads(file.read_text()) | {"presentation": {"logo": "AAAA"}}))
    with pytest.raises(FloorplanError, match="logo is no PNG"):
        FloorPlan.load(file)
