"""What report.html holds. tests/browser/ uses it."""

import base64
import io
import json
import re
from dataclasses import replace

import pytest
from PIL import Image

from floorplan import FloorPlan, Units
from floorplan.core.plan import Presentation, Scale, Unplaced
from floorplan.export.report.editor_page import editor_html
from floorplan.export.report.page import viewer_data
from floorplan.export.report.pictures import report_pictures
from tests.support.commands import PANOS, ROOT
from tests.support.homes import HEIGHT
from tests.support.plans import files_of, fitted, home, plan_of


def report_of(plan):
    return files_of(plan, "html")["report.html"].decode()


def test_a_windows_outline_runs_from_its_sill_to_its_top():
    page = report_of(plan_of(fitted()))
    [floor] = json.loads(re.search(r'id="home">(.*?)</script>', page)[1])["floors"]
    assert [(w["bottom"], w["top"]) for w in floor["windows"]] == [(0.3, 1.4), (0.9, 2.05)]
    assert [(d["bottom"], d["top"]) for d in floor["doors"]] == [(0, 2.05), (0, 2.2)]


def test_the_viewers_drawing_holds_none_of_the_users_text():
    rooms = tuple(replace(room, name="SECRET") for room in home().rooms)
    data = viewer_data(plan_of(replace(home(), name="SECRET", rooms=rooms)), Units.IMPERIAL)
    [floor] = json.loads(json.dumps(data, allow_nan=False))["floors"]
    assert "SECRET" not in floor["drawing"]
    assert floor["drawing"].count("<path") > 5
    assert [room["name"] for room in floor["rooms"]] == ["SECRET"] * 2
    assert floor["rooms"][0]["area"] == f"{home().rooms[0].area / 0.3048**2:.0f} sq ft"


def test_it_has_the_homes_title_and_no_doubt_advice_or_file_name():
    camera = replace(home().cameras[0], file="SECRET.jpg", confidence=0.8)
    group = replace(
        home(),
        name="Shed",
        joined=False,
        apart_because="SECRET",
        advice=("SECRET",),
        cameras=(camera,),
    )
    plan = FloorPlan(
        (home(), group),
        (Unplaced("SECRET 2.jpg", "SECRET"),),
        Scale(HEIGHT, "estimated", 0.03, ("doors",)),
        presentation=Presentation("7 Elm Row\nLeeds"),
    )
    page = report_of(plan)
    assert "<title>7 Elm Row, Leeds</title>" in page
    assert not re.search(r"SECRET|corrections\.txt|% sure", page)


def test_without_scripts_it_is_the_sheets_and_the_tables():
    plan = plan_of(home(), replace(home(), name="Attic"))
    paper = re.search(r'<article id="paper">.*</article>', report_of(plan), re.DOTALL)[0]
    assert paper.count("<svg") == 2
    assert re.findall("<caption>(.*)</caption>", paper) == ["Floor 1", "Attic", "Areas"]
    assert f"<td>{plan.floors[0].area:.1f} m²</td>" in paper


@pytest.mark.parametrize(("count", "width"), [(60, 2048), (64, 1952), (300, 1024)])
def test_a_large_tours_pictures_are_smaller(count, width):
    file = io.BytesIO()
    Image.open(PANOS / "05.jpg").resize((2048, 1024)).save(file, "JPEG", quality=85)
    cameras = tuple(replace(home().cameras[0], digest=str(k)) for k in range(count))
    pictures = {str(k): file.getvalue() for k in range(count + 1)}
    held = report_pictures(replace(plan_of(replace(home(), cameras=cameras)), pictures=pictures))
    assert len(held) == count
    assert Image.open(io.BytesIO(held["0"])).size == (width, width // 2)
    assert len(base64.b64encode(held["0"])) * count < 25e6


def test_each_bundled_library_has_its_licence_in_the_page_and_is_in_the_notice():
    notice = (ROOT / "NOTICE").read_text("utf-8")
    for page in report_of(plan_of()), editor_html().decode():
        licences = dict(re.findall(r"/\*! (\S+) [\d.]+\n\n(.*?)\*/", page, re.DOTALL))
        assert {"three", "@photo-sphere-viewer/core", "preact", "d3-zoom"} <= licences.keys()
        for library, licence in licences.items():
            assert "Copyright" in licence
            assert library in notice
