"""`floorplan edit` on the bundled tour, as a photographer uses it, through to the files."""

import json
import re
import shutil
import signal
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pytest
import shapely
from PIL import Image
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from floorplan.export.plan_json import plan_from_json
from tests.browser.page import until
from tests.support.commands import CLI
from tests.support.plans import AWKWARD, rows_of

BEDROOM, BATHROOM, KITCHEN, LIVING = "01.jpg", "07.jpg", "10.jpg", "08.jpg"


@dataclass
class Editor:
    url: str
    corrections: Path

    @property
    def plan(self):
        """As the server has it."""
        with urlopen(f"{self.url}download/json") as answer:
            return plan_from_json(answer.read())

    @property
    def floor(self):
        return self.plan.floors[0]

    @property
    def lines(self):
        return [line for line in self.corrections.read_text("utf-8").splitlines() if line]

    def camera(self, file):
        return next(c for floor in self.plan.floors for c in floor.cameras if c.file == file)

    def room(self, file):
        return self.floor.room_of(self.camera(file))


@pytest.fixture(scope="module")
def served(reconstructed, tmp_path_factory):
    tour = shutil.copytree(reconstructed, tmp_path_factory.mktemp("edited") / "tour")
    command = [*CLI, "edit", tour, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stdout if "http://" in line)
            yield Editor(re.search(r"http://\S+", line)[0], tour / "corrections.txt")
        finally:
            server.send_signal(signal.SIGTERM)
            server.communicate()


@pytest.fixture
def editor(served, driver):
    served.corrections.write_text("# mine\n")
    driver.get(f"{served.url}api/version")
    driver.execute_script("sessionStorage.clear()")
    return served


def middle(opening):
    return np.array(opening.line.centroid.coords[0])


def nearest(openings, point):
    return min(openings, key=lambda opening: np.linalg.norm(middle(opening) - point))


def download(page, name, folder):
    folder.mkdir(exist_ok=True)
    page.driver.browser.set_download_behavior(allowed=True, destination_folder=str(folder))
    page.press(name)

    def finished():
        files = list(folder.iterdir())
        is_done = len(files) == 1 and files[0].suffix not in (".part", ".crdownload", "")
        return is_done and files[0].stat().st_size and files[0]

    return until(finished)


def test_it_leads_through_the_doubts_to_the_files(page, editor, tmp_path):
    page.open(editor.url)
    assert page.text(".current p") == "The photographs do not show its use."
    assert page.text(".scene .caption") == "Room"
    page.press("Living room")
    page.fill("Name", AWKWARD[0])
    while page.texts(".card.current"):
        page.press(page.texts(".answers button")[-1])
    page.press("Add the address")
    page.fill("Address", "7 Elm Row", Keys.TAB)
    assert page.text("h1") == "7 Elm Row"
    page.fill("North, in degrees clockwise from up", "30")
    Image.new("RGB", (60, 20), "teal").save(tmp_path / "logo.png")
    page.named("Add a logo").send_keys(str(tmp_path / "logo.png"))
    page.named("Remove the logo")

    page.press("Download")
    with zipfile.ZipFile(download(page, "CSV", tmp_path / "csv")) as tables:
        names = [value for row in rows_of(tables.read("rooms.csv")) for value in row.values()]
    assert {"Living room", AWKWARD[0]} <= set(names)
    saved = json.loads(download(page, "JSON", tmp_path / "json").read_bytes())
    assert saved["floors"][0]["north"] == pytest.approx(30, abs=0.1)
    assert saved["presentation"].keys() == {"address", "logo"}
    assert editor.lines[0] == "# mine"
    assert page.run("return faults") == []
    if not page.is_phone:
        page.open(download(page, "Report", tmp_path / "report").as_uri())
        assert page.text(".app h1") == "7 Elm Row"
        assert AWKWARD[0] in page.texts("#tables td")
        assert len(page.boxes(".app header img")) == len(page.boxes(".north")) == 1


def test_a_door_is_added_moved_and_deleted_on_the_plan_and_that_is_undone(page, editor):
    before, (left, bottom, _, _) = editor.floor, editor.room(BEDROOM).outline.bounds
    at = np.array([left, bottom + 1])
    page.open(editor.url)
    page.press("Door")
    page.tap(page.on_plan(*at))
    door = nearest(editor.floor.doors, at)
    assert door.line.length == pytest.approx(0.8, abs=0.01)
    assert middle(door) == pytest.approx(at, abs=0.12)
    assert page.text(".inspector h2") == "Door"

    handle = page.middle(".map .middle")
    page.drag(handle, handle - [0, 0.6 * page.scale])
    assert middle(nearest(editor.floor.doors, at)) - middle(door) == pytest.approx(
        [0, 0.6], abs=0.06
    )
    page.press("Draw its swing")
    [first] = nearest(editor.floor.doors, at).swings
    page.press("Other hinge")
    page.press("Other side")
    [swing] = nearest(editor.floor.doors, at).swings
    assert (swing.hinge, swing.side == first.side) == (1 - first.hinge, False)
    page.press("Sliding")
    page.press("Delete")
    assert editor.floor.doors == before.doors
    page.press("Undo")
    assert nearest(editor.floor.doors, at).kind == "sliding"
    page.press("Redo")
    assert editor.floor.doors == before.doors


def test_a_window_and_a_wall_are_edited_in_the_panorama(desk, editor):
    room, camera = editor.room(BEDROOM), editor.camera(BEDROOM)
    left, bottom, _, top = room.outline.bounds
    desk.open(editor.url)
    desk.tap(desk.on_plan(left + 0.02, bottom + 1.2))
    assert (desk.text(".inspector h2"), desk.text(".scene .caption")) == ("Wall", room.name)

    def seen(*point):
        return desk.in_panorama(camera, point)

    handle = desk.middle(".scene .middle")
    assert handle == pytest.approx(seen(left, (bottom + top) / 2, 0), abs=4)
    desk.drag(handle, seen(left + 0.15, (bottom + top) / 2, 0))
    assert editor.room(BEDROOM).outline.bounds[0] == pytest.approx(left + 0.15, abs=0.03)
    desk.keys("z", holding=Keys.CONTROL)
    assert editor.room(BEDROOM).outline == room.outline

    desk.press("Window")
    for y in bottom + 1, bottom + 1.9:
        desk.tap(seen(left, y, 1.2))
    at = np.array([left, bottom + 1.45])
    assert nearest(editor.floor.windows, at).line.length == pytest.approx(0.9, abs=0.03)
    end = max((desk.middle(f".scene .{name}") for name in ("start", "end")), key=lambda p: p[0])
    desk.drag(end, end + seen(left, bottom + 2.3, 1.2) - seen(left, bottom + 1.9, 1.2))
    assert nearest(editor.floor.windows, at).line.length == pytest.approx(1.3, abs=0.04)
    desk.press("Done")
    desk.tap(seen(left, bottom + 1.5, 1.3))
    desk.fill("Width in metres", "1,1")
    assert nearest(editor.floor.windows, at).line.length == pytest.approx(1.1, abs=0.01)


def test_rooms_walls_stairs_and_fixtures_are_drawn_and_the_scale_is_taped(desk, editor):
    room, rooms = editor.room(LIVING), len(editor.floor.rooms)
    left, bottom, right, top = editor.room("05.jpg").outline.bounds

    def draw(tool, *points):
        desk.press(tool)
        for point in points:
            desk.tap(desk.on_plan(*point))

    desk.open(editor.url)
    draw("Split", (left + 2.1, bottom + 0.05), (left + 2.17, top - 0.05))
    strip = min(
        editor.floor.rooms, key=lambda r: r.outline.distance(shapely.Point(left + 0.4, bottom + 1))
    )
    assert strip.outline.bounds == pytest.approx((left, bottom, left + 2.1, top), abs=0.03)
    assert strip.area == pytest.approx(strip.outline.envelope.area, abs=0.01)
    desk.tap(desk.on_plan(left + 0.45, bottom + 1))
    desk.press("Count it in the totals")
    assert sum(not each.counted for each in editor.floor.rooms) == 1
    draw("Merge with…", (right - 0.4, bottom + 0.5))
    assert len(editor.floor.rooms) == rooms
    draw("Wall", (left + 2.1, bottom), (left + 2.1, top))
    assert editor.floor.walls.contains(shapely.Point(left + 2.1, bottom + 1))
    desk.keys(Keys.DELETE)
    assert not editor.floor.walls.contains(shapely.Point(left + 2.1, bottom + 1))

    x, y = np.array(room.outline.centroid.coords[0])
    draw("Stairs", (x, y - 1), (x, y + 1))
    assert editor.floor.stairs[-1].outline.contains(shapely.Point(x, y))
    desk.press("Delete")
    draw("Fixture", (left, bottom), (left + 0.7, bottom + 0.45))
    assert editor.floor.fixtures[-1].outline.area == pytest.approx(0.7 * 0.45, abs=0.03)
    assert not any(flight.outline.contains(shapely.Point(x, y)) for flight in editor.floor.stairs)

    desk.tap(desk.on_plan(right - 0.6, bottom + 0.02))
    desk.fill("Length", "nonsense")
    desk.press("Move its right end")
    assert "is no length" in desk.text("[role=alert]")
    desk.fill("Length", "2.6")
    desk.press("Move its right end")
    [space] = [
        each for each in editor.floor.spaces() if each.contains(editor.camera("05.jpg").point)
    ]
    assert space.bounds[::2] == pytest.approx((left, left + 2.6), abs=0.01)

    left, bottom, right, top = editor.room(BATHROOM).outline.bounds
    draw("Scale", (left + 0.04, bottom + 0.04), (right - 0.04, bottom + 0.04))
    desk.keys("2.5 m", Keys.ENTER)
    assert editor.room(BATHROOM).size[0] == pytest.approx(2.5, abs=0.01)
    assert not desk.has("Stop")


def test_a_loose_group_is_dragged_to_its_door_and_a_photograph_comes_back(page, editor):
    def gap():
        return editor.camera(BEDROOM).point.distance(editor.camera("06.jpg").point)

    joined = gap()
    others = (c.file for c in editor.floor.cameras if c.file != BEDROOM)
    editor.corrections.write_text(
        "".join(f"separate {BEDROOM} and {file}\n" for file in others if file != KITCHEN)
        + f"leave out {KITCHEN}\n"
    )
    page.open(editor.url)
    assert page.text(".current h2") == "Unjoined group 1"
    page.press("Join it")
    assert page.text(".hint span").startswith("Place 1 of")
    place = page.middle(".group")
    away = page.on_plan(*editor.camera(LIVING).floor_from_camera.position)
    page.drag(place, away)
    assert "Place 1 of" not in page.text(".hint span")
    page.drag(page.middle(".group"), place + 5)
    assert page.middle(".group") == pytest.approx(place, abs=1)
    page.press("Join here")
    assert len(editor.plan.floors) == 1
    assert gap() == pytest.approx(joined, abs=0.15)

    page.press("Photos")
    assert "left out by the corrections" in page.text(".left-out")
    page.press(f"Bring back {KITCHEN}")
    assert editor.plan.unplaced == ()


def test_floors_are_named_and_ordered_and_photographs_moved_and_left_out(desk, editor):
    editor.corrections.write_text(
        f"rename floor of {BEDROOM} to Loft\nrename floor of {LIVING} to Ground\n"
    )
    desk.open(editor.url)
    lower, _ = desk.texts(".floors button")
    desk.press("Floors")
    desk.press(f"Move {lower} up")
    desk.fill("Storey 1", "Cellar")
    assert [floor.name for floor in editor.plan.floors] == ["Cellar", lower]

    desk.press("Photos")
    desk.press(KITCHEN)
    [own] = desk.texts(".floors [aria-pressed=true]")
    other = lower if own == "Cellar" else "Cellar"
    Select(desk.named("Its floor")).select_by_visible_text(other)
    desk.settle()
    assert desk.texts("[role=alert]") == []
    assert editor.lines[-1] == f'put {KITCHEN} on "{other}"'
    desk.press("Leave it out")
    assert [entry.file for entry in editor.plan.unplaced] == [KITCHEN]
    assert desk.text(".photos .card h2") not in ("", KITCHEN)


def test_the_page_follows_the_file_and_reports_its_mistakes(desk, editor):
    desk.open(editor.url)
    desk.tap(desk.on_plan(*editor.room(BEDROOM).outline.centroid.coords[0] + np.array([0, 0.8])))
    desk.press("Office")
    [line] = editor.lines[1:]
    editor.corrections.write_text("address is 9 Ash Lane\nwhatever\n")
    assert "line 2" in until(lambda: desk.text("[role=alert]"))
    editor.corrections.write_text(f"address is 9 Ash Lane\nleave out {BEDROOM}\n{line}\n")
    until(lambda: desk.text("h1") == "9 Ash Lane")
    assert desk.texts("[role=alert]") == []
    desk.press("Check")
    assert desk.text(".misfit code") == line
    desk.press("Forget it")
    assert desk.texts(".misfit") == []
    assert editor.lines[-1].startswith("#")
    desk.press("3D model")
    assert (desk.pixels("Model").min(2) < 200).mean() > 0.02


def test_a_change_to_a_plan_that_has_moved_meanwhile_is_refused(desk, editor):
    desk.open(editor.url)
    desk.tap(desk.on_plan(*middle(editor.floor.windows[0])))
    with urlopen(f"{editor.url}api/version") as answer:
        version = answer.read().decode()
    desk.run(  # so that the page does not learn of the move before it acts
        """const [real, old] = [window.fetch.bind(window), arguments[0]];
        window.fetch = async (path, options) => {
            if (path === "api/version") return new window.Response(old);
            window.fetch = real;
            return real(path, options);
        };""",
        version,
    )
    editor.corrections.write_text(f"length of {BATHROOM} is 2.6 m\n")
    desk.press("Delete")
    assert "changed meanwhile" in desk.text("[role=alert]")
    assert editor.lines == [f"length of {BATHROOM} is 2.6 m"]
    left, _, right, _ = editor.floor.walls.bounds
    assert desk.texts(".dimensions text")[0] == f"{right - left:.2f} m"
