"""A picture that is left out is in no result, and results hold the home and no more."""

import shutil

import pytest

import floorplan
from floorplan import FloorPlan
from floorplan.core.digests import file_digest
from floorplan.store.archive import read_archive
from tests.support import pictures
from tests.support.commands import PANOS, run, succeed, tour_of
from tests.support.folders import as_first_release, everything, placed, rename_a_room, visible
from tests.support.pictures import exposed, pixels_of, save

SHOTS = ["03.jpg", "03 copy.jpg", "dark.jpg", "more/light.png"]


@pytest.fixture
def bracketed(tmp_path):
    tour = tour_of(tmp_path / "tour", "00.jpg", "03.jpg", "04.jpg")
    shutil.copy(tour / "03.jpg", tour / "03 copy.jpg")
    save(exposed(pixels_of("03.jpg"), -2), tour / "dark.jpg")
    save(exposed(pixels_of("03.jpg"), 2), tour / "more/light.png")
    return tour


def cached(folder):
    """The digests of the photographs that the cache holds pixels or features of."""
    of_the_tour = "pairs", "rejections", "sightlines", "looks", "draft"
    names = (name for name in read_archive(folder) if not name.endswith(of_the_tour))
    return {name.partition(".")[0] for name in names}


@pytest.mark.parametrize("named", ["03.jpg", "dark.jpg"])
def test_leave_out_drops_every_shot_of_the_view(bracketed, work, named):
    out = bracketed / "floorplan"
    succeed("reconstruct", bracketed)
    (bracketed / "corrections.txt").write_text(f"leave out {named}")
    succeed("reconstruct", bracketed)
    assert placed(out) == ["00.jpg", "04.jpg"]
    assert cached(out) == {file_digest(bracketed / name) for name in placed(out)}
    reasons = {entry.file: entry.reason for entry in FloorPlan.load(out / "plan.json").unplaced}
    same = f"left out by the corrections: the same view as {named}"
    assert reasons == dict.fromkeys(SHOTS, same) | {named: "left out by the corrections"}

    before = dict(work), everything(out)
    succeed("reconstruct", bracketed)
    assert (work, everything(out)) == before
    save(exposed(pixels_of("03.jpg"), 1), bracketed / "later.jpg")
    succeed("reconstruct", bracketed)
    assert placed(out) == ["00.jpg", "04.jpg"]


def test_no_other_correction_brings_the_view_back(bracketed):
    (bracketed / "corrections.txt").write_text("leave out 03.jpg\nput dark.jpg on attic")
    assert "line 2: dark.jpg is not on the plan (left out" in run("reconstruct", bracketed).stderr


def test_a_repeat_takes_the_place_of_a_photograph_that_is_deleted(bracketed):
    succeed("reconstruct", bracketed)
    for name in SHOTS[0], SHOTS[1], SHOTS[3]:
        (bracketed / name).unlink()
    plan = floorplan.reconstruct(bracketed, cache=bracketed / "floorplan")
    assert plan.pictures == floorplan.reconstruct(bracketed).pictures
    assert len(plan.pictures) == 3


def test_leave_out_removes_the_views_layout_files(bracketed, tmp_path):
    out = tmp_path / "out"
    succeed("layout", bracketed / "03.jpg", "-o", out)
    succeed("layout", bracketed / "04.jpg", "-o", out)
    succeed("layout", bracketed / "more/light.png")
    (bracketed / "corrections.txt").write_text("leave out dark.jpg")
    summary = succeed("reconstruct", bracketed, "-o", out).stdout
    assert [path.name for path in tmp_path.rglob("*.layout.jpg")] == ["04.layout.jpg"]
    assert f"Removed {out / '03.layout.jpg'}" in summary
    assert summary.count("Removed") == 6


@pytest.mark.parametrize("age", [str, as_first_release], ids=["new", "0.1.0"])
def test_leave_out_reaches_the_pictures_of_an_edited_plan(tour, age):
    out = tour / "floorplan"
    picture = FloorPlan.load(out / "plan.json").pictures[file_digest(tour / "03.jpg")]
    rename_a_room(out, "Snug")
    succeed("export", out, "-f", "html,glb,obj,csv")
    age(out)
    before = visible(out)
    (tour / "03.jpg").rename(tour / "private.jpg")
    (tour / "corrections.txt").write_text("leave out private.jpg")
    succeed("reconstruct", tour)
    unchanged = dict(before.items() & visible(out).items()).keys()
    assert unchanged - {"plan.svg"} == {"plan.json", "rooms.csv", "areas.csv"}
    assert "lacks the pictures of 1 panorama" in succeed("export", out, "-f", "html").stdout
    assert picture not in read_archive(out).values()


def test_any_export_removes_the_results_that_show_a_left_out_picture(tour, tmp_path):
    succeed("export", tour / "floorplan", "-f", "html,obj,csv", "-o", out := tmp_path / "client")
    (tour / "corrections.txt").write_text("leave out 03.jpg")
    written = floorplan.reconstruct(tour, cache=tour / "floorplan").export(out, "svg")
    assert out / "report.html" in written.removed
    assert {name for name in visible(out) if not name.endswith(".svg")} == {
        "rooms.csv",
        "areas.csv",
    }


def test_no_report_leaves_no_old_report(tour, tmp_path):
    report, options = tour / "floorplan" / "report.html", ["--no-report", "--camera-height", 1.5]
    assert f"Removed {report}" in succeed("reconstruct", tour, *options).stdout
    succeed("export", report.parent, "-f", "html")
    succeed("reconstruct", tour, tour_of(tmp_path / "b", "05.jpg"), *options)
    assert not report.exists()
    report.write_text("mine")
    assert "report.html is yours or was edited" in succeed("reconstruct", tour, *options).stdout
    assert report.read_text() == "mine"


def test_only_the_summary_and_plan_json_name_what_is_left_out(tmp_path, work):
    tour, out = tour_of(tmp_path, "05.jpg"), tmp_path / "floorplan"
    shutil.copy(PANOS / "06.jpg", tour / "USED.jpg")
    shutil.copy(PANOS / "07.jpg", tour / "SECRET 1.jpg")
    save(pictures.ordinary(pixels_of()), tour / "SECRET 2.jpg")
    save(pictures.ordinary(pixels_of(), 800, 600), tour / "SECRET 3.jpg")
    (tour / "corrections.txt").write_text("leave out SECRET 1.jpg")
    assert succeed("reconstruct", tour, "-f", "all", "--cameras").stdout.count("SECRET") == 3
    assert [p.name for p, data in everything(out).items() if b"SECRET" in data] == ["plan.json"]
    named = {name for name, data in visible(out).items() if b"USED.jpg" in data}
    assert named == {"plan.json"}
    assert cached(out) == {file_digest(tour / name) for name in ("05.jpg", "USED.jpg")}

    before = dict(work), visible(out)["plan.json"]
    succeed("reconstruct", tour)
    assert (work, visible(out)["plan.json"]) == before


def test_a_panorama_named_like_a_result_is_used_or_listed(tmp_path):
    tour = tour_of(tmp_path / "tour")
    names = ["model-texture-1.png", "plan-1.jpg", "plan.jpg", "plan.png"]
    for number, name in enumerate([*names, "hall.layout.jpg"], 4):
        save(pixels_of(f"{number:02}.jpg"), tour / name)
    for _ in range(2):
        succeed("reconstruct", tour, "-f", "png", "-o", tour)
        assert placed(tour) == names
    shutil.copy(tour / "plan.new.png", tour / "sent.png")
    layout, drawing = floorplan.reconstruct(tour, cache=tour).unplaced
    assert (layout.file, "rename it" in layout.reason) == ("hall.layout.jpg", True)
    assert (drawing.file, drawing.reason) == ("sent.png", "a drawing by floorplan")
