"""A folder of results belongs to one home, and what was made from an edited plan stays."""

import shutil
from dataclasses import replace

import pytest

import floorplan
from floorplan import FloorPlan, FloorplanError
from tests.support.commands import PANOS, run, succeed, tour_of
from tests.support.folders import as_first_release, everything, placed, rename_a_room, visible
from tests.support.pictures import pixels_of, save

ANOTHER = "holds the results of another home"
either_release = pytest.mark.parametrize("age", [str, as_first_release], ids=["new", "0.1.0"])


def home(folder, *numbers):
    """Every home's files have the same names."""
    for k, number in enumerate(numbers):
        shutil.copy(PANOS / f"{number:02}.jpg", tour_of(folder) / f"{k}.jpg")
    return folder


@either_release
def test_a_batch_replaces_no_other_home_of_the_same_name(tmp_path, age):
    first = home(tmp_path / "2026/elm", 5), home(tmp_path / "2026/oak", 6)
    second = home(tmp_path / "2027/elm", 7), home(tmp_path / "2027/ash", 8)
    out = tmp_path / "plans"
    succeed("reconstruct", *first, "-o", out, "-f", "pdf")
    age(out / "elm")
    before = everything(out / "elm")
    result = run("reconstruct", *second, "-o", out)
    assert result.exit_code == 1
    assert f"{out / 'elm'} {ANOTHER}" in result.stdout
    assert "1 done, 0 skipped, 1 failed" in result.stdout
    assert everything(out / "elm") == before


@either_release
def test_no_run_export_or_call_replaces_a_home_that_shares_a_stray_picture(tmp_path, age):
    first, second, out = home(tmp_path / "a", 5, 9), home(tmp_path / "b", 7, 9), tmp_path / "out"
    for tour in first, second:
        save(pixels_of() * 0, tour / "blank.jpg")
        save(pixels_of()[:600, :600], tour / "logo.png")
    succeed("reconstruct", first, "-o", out)
    succeed("reconstruct", second)
    age(out)
    before = everything(out)
    for command in ["reconstruct", second], ["export", second / "floorplan"]:
        result = run(*command, "-o", out)
        assert (result.exit_code, ANOTHER in result.stderr) == (1, True)
    with pytest.raises(FloorplanError, match=ANOTHER):
        floorplan.reconstruct(second, cache=out)
    assert everything(out) == before

    for name in visible(out):
        (out / name).unlink()
    succeed("reconstruct", second, "-o", out)
    assert visible(out) == visible(second / "floorplan")


@either_release
def test_a_home_stays_the_same_when_it_moves_and_its_photographs_change(tmp_path, age):
    tour, out = tour_of(tmp_path / "a", "04.jpg", "05.jpg", "06.jpg"), tmp_path / "out"
    succeed("reconstruct", tour, "-o", out)
    age(out)
    tour = tour_of(tour.rename(tmp_path / "moved"), "07.jpg")
    (tour / "04.jpg").unlink()
    succeed("reconstruct", tour, "-o", out)
    assert placed(out) == ["05.jpg", "06.jpg", "07.jpg"]
    for name in placed(out):
        (tour / name).unlink()
        save(pixels_of(name), tour / f"exported again {name}")
    succeed("reconstruct", tour, "-o", out)
    assert placed(out) == [f"exported again 0{k}.jpg" for k in (5, 6, 7)]


def test_a_folder_of_exports_alone_has_its_home_too(tour, tmp_path):
    other, out = floorplan.reconstruct(home(tmp_path / "b", 5)), tmp_path / "client"
    other = replace(other, pictures={}, floors=(stranger(other.floors[0]),))
    succeed("export", tour / "floorplan", "-o", out, "-f", "csv")
    before = visible(out)["rooms.csv"]
    with pytest.raises(FloorplanError, match=ANOTHER):
        other.export(out, "csv")
    as_first_release(out)
    assert other.export(out, "csv").files == [out / "rooms.new.csv", out / "areas.new.csv"]
    assert visible(out)["rooms.csv"] == before


def stranger(floor):
    return replace(floor, cameras=tuple(replace(c, digest="other") for c in floor.cameras))


@pytest.mark.parametrize("homes", [1, 2])
def test_a_pattern_that_catches_the_results_takes_them_for_no_tour(tmp_path, homes):
    for k in range(homes):
        home(tmp_path / f"home {k}", 5 + k)
    out = tmp_path / "plans"
    succeed("reconstruct", *tmp_path.iterdir(), "-o", out, "-f", "png")
    before = everything(out)
    succeed("reconstruct", *tmp_path.iterdir(), "-o", out, "-f", "png")
    assert everything(out) == before
    succeed("reconstruct", *tmp_path.iterdir(), "-o", tmp_path / "more" / "plans")
    assert not (tmp_path / "more" / "plans" / "plans").exists()


def test_a_tour_that_holds_its_results_is_still_a_tour(tmp_path):
    tours = home(tmp_path / "a", 5), home(tmp_path / "b", 6)
    succeed("reconstruct", *tours, "-o", tmp_path)
    assert "2 skipped" in succeed("reconstruct", *tours, "-o", tmp_path).stdout


def test_layout_replaces_only_the_files_of_the_same_photograph(tmp_path):
    first, second = (home(tmp_path / str(k), k) / "0.jpg" for k in (5, 7))
    succeed("layout", first, "-o", out := tmp_path / "out")
    before = visible(out)
    for photo in second, first, second:
        succeed("layout", photo, "-o", out)
        assert before.items() < visible(out).items()
        assert len(visible(out)) == 6


@either_release
@pytest.mark.parametrize("formats", ["svg,pdf,csv", "svg,pdf,csv,glb,html"])
def test_what_was_made_from_an_edited_plan_is_kept(tour, age, formats):
    out = tour / "floorplan"
    rename_a_room(out, "Snug")
    succeed("export", out, "-f", formats)
    age(out)
    before = {name: visible(out)[name] for name in ("plan.svg", "plan.pdf", "rooms.csv")}
    for height in 1.5, 1.4:
        summary = succeed("reconstruct", tour, "--camera-height", height).stdout
        assert before.items() < visible(out).items()
        assert "plan.pdf is kept: it shows another plan" in summary
        assert "The new one is plan.new.svg" in summary
    assert ("report.new.html" in visible(out)) == ("html" in formats)
    rename_a_room(out, "Den")
    succeed("reconstruct", tour)
    assert before.items() < visible(out).items()
    succeed("export", out, "-f", "csv")
    assert b"Den" in visible(out)["rooms.csv"]


def test_a_plan_that_a_program_edited_is_kept(tour):
    out = tour / "floorplan"
    plan = FloorPlan.load(out / "plan.json")
    replace(plan, floors=(replace(plan.floors[0], name="Loft"),)).export(out, "json,csv")
    succeed("reconstruct", tour)
    assert all(b"Loft" in visible(out)[name] for name in ("plan.json", "rooms.csv"))


@either_release
def test_every_stale_file_that_a_run_removes_is_named(tour, tmp_path, age):
    out = tour / "floorplan"
    succeed("export", out, "-f", "csv,obj")
    age(out)
    before = visible(out).keys()
    summary = succeed("reconstruct", tour, "--camera-height", 1.4).stdout
    named = {line for line in summary.splitlines() if line.startswith("Removed")}
    assert named == {f"Removed {out / name}" for name in before - visible(out).keys()}
    assert len(named) == 5

    succeed("export", out, "-f", "csv")
    batch = succeed("reconstruct", tour, home(tmp_path / "b", 5))
    assert f"Removed {out / 'rooms.csv'}." in batch.stderr
