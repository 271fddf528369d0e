"""A folder of results: what is replaced, what is kept, and what a failure leaves."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from floorplan import FloorPlan, FloorplanError, api
from floorplan.core.ledger import read_ledger
from floorplan.export import mesh
from floorplan.models.files import SHIPPED
from floorplan.models.inference.predictor import Predictor
from floorplan.store.results import publish
from tests.support.commands import CLI, ROOT, succeed, tour_of
from tests.support.folders import visible

OLD, NEW = ({"a.svg": age, "b.json": age} for age in (b"old", b"new"))


def test_a_file_that_is_the_users_or_was_edited_is_kept(tmp_path):
    (tmp_path / "a.svg").write_bytes(b"mine")
    publish(tmp_path, OLD, "1")
    (tmp_path / "b.json").write_bytes(b"edited")
    written = publish(tmp_path, NEW, "2", supersedes=True)
    expected = {"a.svg": b"mine", "a.new.svg": b"new", "b.json": b"edited", "b.new.json": b"new"}
    assert visible(tmp_path) == expected
    assert written.kept[tmp_path / "b.json"] == tmp_path / "b.new.json"

    (tmp_path / "a.new.svg").write_bytes(b"edited too")
    (tmp_path / "b.json").unlink()
    publish(tmp_path, NEW, "2")
    expected = {
        "a.svg": b"mine",
        "a.new.svg": b"edited too",
        "a.new2.svg": b"new",
        "b.json": b"new",
    }
    assert visible(tmp_path) == expected


def test_a_link_is_not_written_through_and_a_damaged_ledger_costs_no_file(tmp_path):
    publish(out := tmp_path / "out", OLD, "1")
    (out / ".floorplan" / "written.json").write_text("{")
    (out / "b.json").unlink()
    (out / "b.json").symlink_to(tmp_path / "elsewhere")
    publish(out, NEW, "2", supersedes=True)
    assert visible(out) == {"a.svg": b"old", "a.new.svg": b"new", "b.new.json": b"new"}
    assert not (tmp_path / "elsewhere").exists()


def test_a_model_is_painted_again_only_if_it_would_differ(tour, monkeypatch):
    model, painted, real = tour / "floorplan/model.glb", [], mesh.plan_scene
    monkeypatch.setattr(mesh, "plan_scene", lambda *given: painted.append(1) or real(*given))
    before, shown = model.read_bytes(), read_ledger(model.parent)[model.name].photos
    (tour / "corrections.txt").write_text("rename 05.jpg to Den")
    succeed("reconstruct", tour, "--camera-height", 1.5)
    assert (painted, model.read_bytes()) == ([], before)
    assert read_ledger(model.parent)[model.name].photos == shown

    model.write_bytes(b"edited")
    succeed("reconstruct", tour, "--camera-height", 1.5)
    assert (painted, model.with_name("model.new.glb").read_bytes()) == ([1], before)
    succeed("reconstruct", tour, "--camera-height", 1.6)
    assert model.with_name("model.new.glb").read_bytes() != before


def test_a_rerun_leaves_no_stale_sheet_and_keeps_an_edited_one(tour):
    out = tour / "floorplan"
    (tour / "corrections.txt").write_text("put 07.jpg on attic")
    succeed("reconstruct", tour, "-f", "csv")
    succeed("export", out, "-f", "dxf")
    assert {"plan-1.svg", "plan-2.svg", "rooms.csv", "plan.dxf"} < visible(out).keys()
    for name in "plan-2.svg", "plan.svg":
        (out / name).write_bytes(b"edited")
    (tour / "corrections.txt").unlink()
    assert "plan.svg, which is yours or was edited" in succeed("reconstruct", tour).stdout
    expected = {"plan.svg", "plan.new.svg", "plan-2.svg", "plan.json", "model.glb", "report.html"}
    assert visible(out).keys() == expected


def test_exporting_an_edited_plan_removes_no_other_format(tour):
    out = tour / "floorplan"
    edited = (out / "plan.json").read_text().replace("Floor 1", "Garden level")
    (out / "plan.json").write_text(edited)
    succeed("export", out, "-f", "svg,json")
    assert visible(out).keys() == {"plan.svg", "plan.json", "model.glb", "report.html"}
    assert b"Garden level" in visible(out)["plan.svg"]
    assert (out / "plan.json").read_text() == edited


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_full_disk_or_ctrl_c_leaves_earlier_results_whole(tmp_path, monkeypatch, fault):
    publish(tmp_path, OLD, "1")
    before, calls = sorted(tmp_path.rglob("*")), iter([None, None, fault])

    def fsync(_):
        if error := next(calls):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises((FloorplanError, KeyboardInterrupt)):
        publish(tmp_path, NEW, "2")
    assert (visible(tmp_path), sorted(tmp_path.rglob("*"))) == (OLD, before)


@pytest.mark.parametrize("renames", range(4))
def test_after_a_kill_every_file_is_whole_and_still_known_as_ours(tmp_path, renames):
    publish(tmp_path, OLD, "1")
    code = f"""
import os, pathlib
from floorplan.store.results import publish
real, left = os.replace, list(range({renames}))
os.replace = lambda *both: (left.pop(), real(*both)) if left else os.kill(os.getpid(), 9)
publish(pathlib.Path({str(tmp_path)!r}), {NEW!r}, "2")
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == -signal.SIGKILL
    assert visible(tmp_path).keys() == OLD.keys()
    assert set(visible(tmp_path).values()) <= {b"old", b"new"}
    publish(tmp_path, dict.fromkeys(OLD, b"third"), "3")
    assert visible(tmp_path) == dict.fromkeys(OLD, b"third")
    assert not list(tmp_path.rglob("*.tmp"))


def test_writers_at_once_leave_one_whole_set(tmp_path):
    sets = [dict.fromkeys(OLD, bytes([k]) * 10**5) for k in range(16)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda contents: publish(tmp_path, contents, "x"), sets))
    assert visible(tmp_path) in sets


def test_two_runs_at_once_do_not_corrupt_each_other(tmp_path):
    tour = tour_of(tmp_path, "05.jpg", "06.jpg")
    commands = ([*CLI, "reconstruct", tour, "--camera-height", height] for height in ("1.4", "1.6"))
    assert [run.wait() for run in list(map(subprocess.Popen, commands))] == [0, 0]
    files = visible(tour / "floorplan")
    FloorPlan.load(tour / "floorplan" / "plan.json").export(tmp_path / "again")
    assert visible(tmp_path / "again") == files


def test_a_rerun_reuses_what_it_can_by_content(tour, work):
    before = visible(tour / "floorplan")
    succeed("reconstruct", tour, "--camera-height", 1.5)
    assert (work, visible(tour / "floorplan")) == ({"encode": 0, "match": 0}, before)
    (tour / "10.jpg").rename(tour / "renamed.jpg")
    with (tour / "03.jpg").open("ab") as file:
        file.write(b"changed")
    succeed("reconstruct", tour)
    assert work == {"encode": 1, "match": 10}


def test_a_rerun_does_without_the_networks_libraries(tour):
    code = f"""
import sys, floorplan
floorplan.reconstruct({str(tour)!r}, cache={str(tour / "floorplan")!r})
sys.exit("torch" in sys.modules or "openvino" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_other_weights_have_another_key(tmp_path):
    copy = shutil.copytree(SHIPPED, tmp_path / "weights")
    assert Predictor(copy).key == Predictor().key
    with (copy / "pairs.safetensors").open("ab") as file:
        file.write(b" ")
    assert Predictor(copy).key != Predictor().key


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data[:9000] + b"?" * 9 + data[9009:], None],
    ids=["cut off", "overwritten", "made by other weights"],
)
def test_a_cache_that_cannot_be_used_is_rebuilt(tmp_path, monkeypatch, work, damage):
    tour = tour_of(tmp_path, "05.jpg", "06.jpg")
    cache = tour / "floorplan" / ".floorplan" / "cache.zip"
    with monkeypatch.context() as patch:
        if damage is None:
            patch.setattr(api, "_last", None)
            patch.setattr(f"{Predictor.__module__}.weights_digest", lambda path: "other")
        succeed("reconstruct", tour)
    before = visible(tour / "floorplan")
    cache.write_bytes((damage or bytes)(cache.read_bytes()))
    for _ in range(2):
        succeed("reconstruct", tour)
        twice = {"encode": 2 * 8, "match": 2}  # two panoramas share eight passes
        assert (work, visible(tour / "floorplan")) == (twice, before)
