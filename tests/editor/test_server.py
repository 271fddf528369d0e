"""The editor's server, on the bundled tour."""

import io
import json
import signal
import subprocess
import urllib.request
import zipfile

import numpy as np
import pytest
from PIL import Image

import floorplan
from floorplan import pipeline
from floorplan.editor.document import Document, inverse
from tests.support.commands import CLI
from tests.support.editor import ADDRESS, Tab


@pytest.fixture
def tab(tour):
    return Tab(tour)


def names(floor):
    return [room["name"] for room in floor["rooms"]]


def test_edits_are_lines_that_work_without_the_editor(tab, tour, monkeypatch):
    doors = len(tab.floor["doors"])
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "draft", None)  # a local edit reads no photograph
        tab.rename(0, 'Tom\'s "den" # 2; leave out 01.jpg')
        tab.delete_door()
        tab.do("caption", kind="address", text="Flat # 3\n12 Elm Street")
        tab.do("setnorth", floor=0, degrees=90)
    assert [line.split()[0] for line in tab.file.read_text("utf-8").splitlines()] == [
        *("call", "delete", "address", "address", "heading")
    ]
    plan = floorplan.reconstruct(tour, camera_height=1.45, cache=tour / "floorplan")
    [floor] = plan.floors
    assert floor.rooms[0].name == 'Tom\'s "den" # 2; leave out 01.jpg'
    assert (len(floor.doors), len(floor.cameras)) == (doors - 1, 11)
    assert plan.presentation.address == "Flat # 3\n12 Elm Street"
    assert np.degrees(floor.north) == pytest.approx(90, abs=0.3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_patch_and_its_inverse_keep_the_users_bytes(encoding):
    data = "# Küche\r\nrename 01.jpg to Den # small\r\n".encode(encoding)
    patch = [(None, "use 02.jpg"), ("rename 01.jpg to Den # small", "# gone")]
    changed = Document.of(data).patched(patch)
    assert changed.data == "# Küche\r\n# gone\r\nuse 02.jpg\r\n".encode(encoding)
    assert Document.of(changed.data).patched(inverse(patch)).data == data


def test_undo_and_redo_leave_what_was_typed_meanwhile(tab):
    tab.file.write_text("# mine\naddress is Old Road")
    tab.do("caption", kind="address", text="New Road")
    tab.rename(0, "Den")
    tab.file.write_text(tab.file.read_text("utf-8") + "disclaimer is No survey.\n", "utf-8")
    for _ in range(2):
        tab.post("undo")
    assert tab.file.read_text() == "# mine\naddress is Old Road\ndisclaimer is No survey.\n"
    assert (tab.state["canUndo"], tab.state["title"]) == (False, "Old Road")
    for _ in range(2):
        tab.post("redo")
    assert (tab.state["title"], names(tab.floor)[0]) == ("New Road", "Den")
    assert "# withdrawn: address is Old Road\n" in tab.file.read_text("utf-8")


def test_two_editors_lose_no_edit_and_a_stale_one_is_told(tab, tour):
    other = Tab(tour)
    tab.rename(0, "First")
    other.rename(1, "Second")
    assert names(other.floor)[:2] == ["First", "Second"]
    assert tab.client.get("api/version").json()["version"] == other.state["version"]
    other.do("tape", floor=0, start=[0, 0], end=[0, -3], length="3.15")
    assert tab.ask("delete", floor=0, thing="wall", at=[0, 0]).status_code == 409


def test_a_line_typed_during_a_change_is_kept(tab, monkeypatch):
    real = pipeline.finish

    def slow(*arguments):
        monkeypatch.setattr(pipeline, "finish", real)
        tab.file.write_text("# typed just now\n")
        return real(*arguments)

    monkeypatch.setattr(pipeline, "finish", slow)
    tab.rename(0, "Den")
    assert tab.file.read_text("utf-8").startswith("# typed just now\ncall room at ")


def test_what_does_not_fit_is_refused_or_reported_and_never_dropped(tab):
    refused = tab.ask("add", floor=0, thing="door", start=[-4, 0], end=[-4, 1])
    assert (refused.status_code, refused.json()) == (422, {"error": "No wall is drawn there."})
    assert tab.ask("walllength", floor=9, at=[0, 0], length="3").status_code == 422
    assert tab.ask("explode").status_code == 422
    assert not tab.file.exists()

    tab.file.write_text("delete stairs at 01.jpg (0, 45)\n")
    tab.rename(0, "Den")
    assert [(m["line"], m["cause"]) for m in tab.state["misfits"]] == [
        (1, "no stairs are drawn there")
    ]
    tab.do("forget", line=1)
    assert tab.file.read_text("utf-8").startswith("# withdrawn: delete stairs")

    tab.file.write_text("renme 01.jpg to Den\n")
    state = tab.client.get("api/state").json()
    assert ("line 1" in state["error"], names(state["plan"]["floors"][0])[0]) == (True, "Den")
    assert tab.ask("onepage", wanted=True).status_code == 422
    assert tab.client.get("download/svg").status_code == 422


def test_a_photograph_is_left_out_and_brought_back_and_its_edits_stay(tab):
    tab.rename(0, "Den")
    file = tab.file.read_text("utf-8").split()[3]
    digest = next(c["digest"] for c in tab.floor["cameras"] if c["file"] == file)
    tab.do("usephoto", file=file, used=False)
    assert ("Den" in names(tab.floor), tab.state["misfits"], tab.published) == (True, [], [True])
    assert [(entry["file"], entry["canUse"]) for entry in tab.state["leftOut"]] == [(file, True)]
    assert tab.client.get(f"picture/{digest}").status_code == 404
    tab.do("usephoto", file=file, used=True)
    assert (tab.state["leftOut"], len(tab.floor["cameras"])) == ([], 11)


def test_a_photograph_moves_to_a_storey_that_is_then_renamed(tab):
    tab.file.write_text("put 01.jpg on Floor 2\nput 05.jpg on Floor 2\n")
    tab.state = tab.client.get("api/state").json()
    tab.do("orderfloors", floors=[1, 0])
    tab.do("put", file="05.jpg", floor=1)
    tab.do("namefloor", floor=0, name="Cellar")
    floors = [(f["name"], len(f["cameras"])) for f in tab.state["plan"]["floors"]]
    assert floors == [("Cellar", 1), ("Floor 1", 10)]


def test_a_logo_and_the_downloads(tab):
    Image.new("RGB", (60, 20), "red").save(logo := io.BytesIO(), "JPEG")
    assert tab.post("logo", content=b"no picture").status_code == 422
    assert tab.post("logo", content=logo.getvalue()).is_success
    assert b"<image" in tab.client.get("download/svg").content
    tab.post("logo", content=b"")
    assert (tab.state["leftOut"], b"<image" in tab.client.get("download/svg").content) == (
        [],
        False,
    )
    tables = zipfile.ZipFile(io.BytesIO(tab.client.get("download/csv").content))
    assert tables.namelist() == ["areas.csv", "rooms.csv"]
    assert tab.client.get("download/__class__").status_code == 404


def test_it_answers_only_its_own_page_and_only_with_the_tour(tab, tour):
    Image.new("RGB", (64, 32)).save(tour.parent / "outside.jpg")
    assert (
        tab.client.get("photo", params={"file": "01.jpg"}).headers["content-type"] == "image/jpeg"
    )
    for file in "../outside.jpg", str(tour.parent / "outside.jpg"), "corrections.txt":
        assert tab.client.get("photo", params={"file": file}).status_code == 404
    assert tab.client.get(f"{ADDRESS}/other/api/state").status_code == 403
    for header in (
        {"Host": "example.test:8000"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
    ):
        assert tab.client.post("api/undo", headers=header).status_code == 403
    assert tab.client.post("api/undo", headers={"Origin": ADDRESS}).is_success


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_command_keeps_its_edits_however_it_ends(tour, ending):
    with subprocess.Popen(
        [*CLI, "edit", tour, "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            address = run.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            frame = json.load(direct.open(f"{address}api/state"))["frame"]
            request = {"action": "caption", "kind": "address", "text": "Elm Street"}
            direct.open(
                f"{address}api/change", json.dumps({"frame": frame, "request": request}).encode()
            )
        finally:
            run.send_signal(ending)
        run.stdout.read()
    assert (tour / "corrections.txt").read_text() == 'address is "Elm Street"\n'
    plan = floorplan.FloorPlan.load(tour / "floorplan" / "plan.json")
    assert (plan.scale.camera_height, plan.scale.source) == (1.5, "given")
    assert bool(plan.presentation.address) == (ending == signal.SIGTERM)
