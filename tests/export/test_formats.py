"""Each format, read back by a library other than the one that wrote it."""

from dataclasses import replace

import cv2
import matplotlib
import numpy as np
import pyogrio.raw
import pypdfium2
import pytest
import pywavefront
import shapely

from floorplan import Units
from floorplan.core.geometry import Pose
from tests.support.homes import BEDROOM, CEILING, LIVING, iou
from tests.support.plans import AWKWARD, files_of, home, named, plan_of, rows_of

WIDTH = 10.32  # of the home, over its outer walls
# AutoCAD's escapes, which GDAL does not undo.
DXF_ESCAPES = {AWKWARD[-2]: "$x^ 2$ 5%%%%%%d [red]", AWKWARD[-1]: "{{ 7*7 }} \\U+005CU+0041"}


def pdf_of(plan, units=Units.METRIC):
    return pypdfium2.PdfDocument(files_of(plan, "pdf", units)["plan.pdf"])


def widest_ink(grey):
    """The first and last columns of the largest dark shape, which is a wall, and of its like."""
    solid = cv2.morphologyEx((grey < 70).astype(np.uint8), cv2.MORPH_OPEN, np.ones((9, 9)))
    _, _, stats, _ = cv2.connectedComponentsWithStats(solid)
    walls = stats[1:][stats[1:, cv2.CC_STAT_HEIGHT] > 50]
    return (walls[:, 0] + walls[:, 2]).max() - walls[:, 0].min()


def gdal(path, **options):
    meta, _, shapes, columns = pyogrio.raw.read(path, **options)
    return dict(zip(meta["fields"], columns, strict=True)), shapes


@pytest.mark.parametrize(
    ("units", "factor", "ratio", "stated", "inches"),
    [
        (Units.METRIC, 0.7, 50, "1:50 on A4", (8.27, 11.69)),
        (Units.METRIC, 3, 100, "1:100 on A3", (16.54, 11.69)),
        (Units.IMPERIAL, 0.7, 48, "1/4\" = 1' (1:48) on Letter", (8.5, 11)),
    ],
)
def test_pdf_is_at_the_scale_that_it_states(units, factor, ratio, stated, inches):
    with matplotlib.rc_context({"savefig.bbox": "tight"}):  # as a user's settings may say
        [page] = pdf_of(plan_of(home().moved(Pose(), factor)), units)
    assert stated in page.get_textpage().get_text_range()
    assert np.divide(page.get_size(), 72) == pytest.approx(inches, abs=0.01)
    millimetres = widest_ink(page.render(254 / 72, grayscale=True).to_numpy().squeeze()) / 10
    assert millimetres == pytest.approx(1000 * WIDTH * factor / ratio, abs=0.3)


def test_pdf_has_a_page_for_each_floor():
    pages = pdf_of(plan_of(home(), replace(home(), name="Attic")))
    assert [page.get_textpage().get_text_range().count("Attic") for page in pages] == [1, 2]


def test_png_shows_the_plan_unmirrored():
    data = files_of(plan_of(), "png")["plan.png"]
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert max(picture.shape) == pytest.approx(3000, abs=1)
    per_metre = widest_ink(picture.max(2)) / WIDTH
    living, bedroom = (
        np.argwhere((picture == list(bytes.fromhex(tint))).all(2)) for tint in ("f6f3ee", "f3ebe6")
    )
    assert len(bedroom) / per_metre**2 == pytest.approx(BEDROOM.area, rel=0.06)
    down, right = (bedroom.mean(0) - living.mean(0)) / per_metre
    expected = shapely.get_coordinates(BEDROOM.centroid) - shapely.get_coordinates(LIVING.centroid)
    assert [right, -down] == pytest.approx(expected[0], abs=0.1)


@pytest.mark.parametrize(("units", "metres", "code"), [("metric", 1, 6), ("imperial", 0.0254, 1)])
def test_dxf_has_layers_and_real_units(tmp_path, units, metres, code):
    [file] = plan_of().export(tmp_path, ["dxf"], units).files
    fields, shapes = gdal(file)
    assert {"WALLS", "DOORS", "WINDOWS", "ROOMS", "LABELS", "DIMENSIONS"} <= set(fields["Layer"])
    rings = shapely.from_wkb(shapes[fields["Layer"] == "ROOMS"])
    assert iou(shapely.Polygon(shapely.get_coordinates(rings[-1]) * metres), BEDROOM) > 0.99
    lines = file.read_text("utf-8").split()
    assert lines[lines.index("$INSUNITS") + 2] == str(code)


def test_obj_is_in_metres_and_textured(tmp_path):
    named("a b\\").export(tmp_path, "obj")
    model = pywavefront.Wavefront(tmp_path / "model.obj", collect_faces=True)
    assert np.ptp(model.vertices, axis=0) == pytest.approx([WIDTH, CEILING + 0.05, 5.32], abs=0.01)
    [material] = model.materials.values()
    assert material.vertex_format == "T2F_V3F"
    assert cv2.imread(material.texture.path) is not None
    assert [bool(mesh.faces) for mesh in model.mesh_list] == [True, True]


@pytest.mark.parametrize(
    ("units", "heading", "bedroom", "total"),
    [("metric", "Area (m2)", 11.79, 40.46), ("imperial", "Area (sq ft)", 126.9, 435.5)],
)
def test_csv_lists_the_rooms_and_their_sum(tmp_path, units, heading, bedroom, total):
    file, _ = plan_of().export(tmp_path, ["csv"], units).files
    fields, _ = gdal(file)
    assert fields["Room"].tolist() == ["Room", "Bedroom", "Sum of room areas"]
    assert fields[heading].astype(float)[1:] == pytest.approx([bedroom, total], rel=0.002)


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text(tmp_path, monkeypatch, name):
    monkeypatch.setenv("DXF_ENCODING", "UTF-8")  # as all DXF is since 2007, but not for GDAL
    named(name).export(tmp_path, ["pdf", "dxf", "csv", "schedule"])
    [page] = pypdfium2.PdfDocument(tmp_path / "plan.pdf")
    assert name in page.get_textpage().get_text_range()
    if escaped := DXF_ESCAPES.get(name):
        assert escaped in (tmp_path / "plan.dxf").read_text("utf-8").splitlines()
    else:
        assert name in gdal(tmp_path / "plan.dxf")[0]["Text"]
    cell = f"'{name}" if name.startswith("=") else name
    rooms, areas, schedule = (
        rows_of((tmp_path / f"{table}.csv").read_bytes())[0]
        for table in ("rooms", "areas", "schedule")
    )
    assert [rooms["Floor"], rooms["Room"], areas["Floor"], schedule["Floor"]] == [cell] * 4


def test_a_letter_that_no_font_has_is_reported(tmp_path):
    [note] = named("\U00016fe1").export(tmp_path, "pdf").notes  # Nüshu
    assert "No installed font has \U00016fe1" in note
