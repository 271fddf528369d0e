"""report.html, as a client uses it."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
import shapely
from selenium.webdriver import Keys

from floorplan import FloorPlan
from floorplan.core.geometry import Pose, bearing_of, wrap
from floorplan.core.plan import Camera, Flight, Presentation
from tests.browser.page import until
from tests.support.homes import BEDROOM, CAMERAS, HEIGHT, LIVING
from tests.support.plans import AWKWARD, fitted, photograph, plan_of

SHOTS = [Camera(f"{k}.jpg", pose, HEIGHT, digest=str(k)) for k, pose in enumerate(CAMERAS)]
DARK, LIGHT = 40, 200


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The known home, with a dark floor and light walls. It stands upstairs too, turned."""
    living, bedroom = fitted().rooms
    rooms = (
        replace(living, name="Lounge", outline=LIVING),
        replace(bedroom, name="Den", outline=BEDROOM),
    )
    flight = Flight(
        shapely.box(5.1, 2.2, 6, 4.6), "up", shapely.LineString([(5.5, 2.2), (5.5, 4.6)])
    )
    lower = replace(fitted(), rooms=rooms, cameras=tuple(SHOTS), stairs=(flight,))
    upper = replace(lower, name="Attic", stairs=(replace(flight, direction="down"),))
    pictures = {
        str(k): photograph(pose, lambda p: np.where(p[..., [2, 2, 2]] < 1e-6, DARK, LIGHT))
        for k, pose in enumerate(CAMERAS)
    }
    plan = replace(plan_of(lower, upper.moved(Pose(3, 4, np.pi / 2))), pictures=pictures)
    return plan.export(tmp_path_factory.mktemp("report"), "html").files[0].as_uri()


def facing(camera, point, floor=1):
    """The end of a link to one of the known home's panoramas."""
    yaw = np.degrees(bearing_of(CAMERAS[camera].inverse().apply(np.array(point, float))))
    return f"#floor={floor}&view={camera + 1}&yaw={yaw:.0f}&pitch=-15&zoom=0"


def metres(page):
    return float(re.search(r"Distance: (\S+) m", page.text(".hint"))[1])


def assert_faces(page, camera, start, end):
    view = page.view
    assert view["view"] == camera + 1
    bearing = np.radians(view["yaw"]) + CAMERAS[camera].heading
    assert abs(wrap(bearing - bearing_of(np.subtract(end, start)))) < np.radians(1.5)


def test_one_file_shows_the_plan_the_model_and_the_panoramas(page, reconstructed, tmp_path):
    shutil.copy(reconstructed / "floorplan" / "report.html", tmp_path)
    [floor] = FloorPlan.load(reconstructed / "floorplan" / "plan.json").floors
    page.open((tmp_path / "report.html").as_uri())
    assert 0.1 < (page.pixels("Model").min(2) < 235).mean() < 0.7
    labels, cameras = page.boxes(".label"), page.boxes(".camera")
    assert len(labels) >= len(floor.rooms) - 2
    assert (labels[:, 2:] - labels[:, :2]).min() >= 12
    marks = shapely.points((cameras[:, :2] + cameras[:, 2:]) / 2)
    assert len(marks) > len(floor.cameras) / 2
    assert shapely.distance(shapely.box(*labels.T)[:, None], marks).min() > 3

    page.tap(page.on_plan(*floor.cameras[5].floor_from_camera.position))
    before, panorama = page.view, page.pixels("Panorama")
    assert before["view"] == 6
    corner = page.boxes("[aria-label=Panorama]")[0, :2]
    page.drag(corner + np.array([250, 70]), corner + np.array([100, 70]))
    until(lambda: 5 < (page.view["yaw"] - before["yaw"]) % 360 < 180)
    assert abs(page.pixels("Panorama") - panorama).mean() > 5
    panes = page.boxes(".pane")
    assert panes.min() >= 0
    assert (panes[:, 2:] <= page.size).all()


def test_the_plan_pans_and_zooms_like_a_map_and_follows_the_camera(page, report):
    page.open(report)
    spot, scale = page.on_plan(4, 2.5), page.scale
    if page.is_phone:
        page.pinch(spot, 20, 70)
    else:
        for _ in range(3):
            page.wheel(spot, -300)
    assert page.scale > 2.5 * scale
    assert page.on_plan(4, 2.5) == pytest.approx(spot, abs=4)
    assert page.run("return visualViewport.scale") == 1
    page.drag(spot, spot + np.array([30, -80]))
    assert page.on_plan(4, 2.5) == pytest.approx(spot + np.array([30, -80]), abs=5)

    page.tap(page.on_plan(*CAMERAS[1].position) + 6)
    assert page.view["view"] == 2
    page.press("Rooms and areas")
    page.press("Den")
    assert page.view["view"] == 4
    assert page.middle(".camera.current") == pytest.approx(page.middle("[aria-label=Plan]"), abs=2)
    if page.is_phone:
        page.pinch(page.middle("[aria-label=Panorama]") - [0, 80], 20, 90)
        assert page.view["zoom"] > 25
        assert page.run("return visualViewport.scale") == 1


def test_measuring_is_a_mode_that_snaps_to_corners_and_keeps_to_its_room(page, report):
    page.open(report)
    page.tap(page.on_plan(7, 4.6))
    assert page.texts(".dot") == []
    page.press("Measure")
    inside = 3 / page.scale
    page.tap(page.on_plan(inside, inside))
    page.tap(page.on_plan(6 - inside, inside))
    assert metres(page) == 6
    page.tap(page.on_plan(6.13, 2.5))  # over the wall, in the next room
    page.tap(page.on_plan(2.75, 2.45))
    assert metres(page) == 3.28
    page.press("Clear")
    assert page.texts(".length") == []
    page.tap(page.on_plan(1, 1))
    page.tap(page.on_plan(4, 1))
    assert metres(page) == pytest.approx(3, abs=0.05)
    page.press("Attic")
    assert page.texts(".length") == []
    page.press("Stop")
    assert not page.has("Stop")


def test_a_door_stops_the_ruler_in_a_panorama(desk, report):
    desk.open(report + facing(1, (6, 1)))
    desk.press("Measure")
    for point in (6, 0.4, 1), (6, 1.04, 1):
        desk.tap(desk.in_panorama(SHOTS[1], point))
    assert metres(desk) == pytest.approx(0.64, abs=0.015)
    for point in (6, 1.8, 0.01), (6, 1.8, HEIGHT):
        desk.tap(desk.in_panorama(SHOTS[1], point))
    assert metres(desk) == pytest.approx(HEIGHT, abs=0.015)


def test_the_found_walls_lie_on_the_photographs(desk, report):
    desk.open(report + facing(3, (9, 2), floor=2))
    assert desk.texts(".key li")[:3] == ["Walls", "Doors", "Windows"]
    lined = desk.pixels("Panorama")
    desk.press("Outlines")
    plain = desk.pixels("Panorama")
    is_line, is_floor = abs(lined - plain).max(2) > 40, abs(plain - DARK).max(2) < 30
    columns = [c for c in range(5, plain.shape[1] - 5, 4) if is_floor[-30:-10, c].all()]
    edges = 100 + is_floor[100:, columns].argmax(0)
    assert len(columns) > 100
    assert (
        np.mean([is_line[e - 4 : e + 5, c].any() for e, c in zip(edges, columns, strict=True)])
        > 0.95
    )


def test_the_model_shows_its_photographs_is_measured_and_leads_inside(desk, report):
    desk.open(report)
    seen, corner = desk.pixels("Model"), desk.boxes("[aria-label=Model]")[0, :2]
    assert all((abs(seen - grey).max(2) < 15).mean() > 0.02 for grey in (DARK, LIGHT))
    desk.focus("Model")
    desk.keys(*[Keys.UP] * 3)  # so that no wall hides a spot
    rows, columns = np.nonzero(abs(desk.pixels("Model") - [0xC8, 0x45, 0x2C]).max(2) < 10)
    spots = corner + np.c_[columns, rows][[columns.argmin(), columns.argmax()]]
    desk.press("Measure")
    for spot in spots:
        desk.tap(spot)
    assert metres(desk) == pytest.approx(6.41 + 0.26, abs=0.1)  # across the first and the fourth
    desk.keys(Keys.ESCAPE)
    desk.tap(spots[1])
    assert desk.view["view"] == 4


def test_doors_and_stairs_are_walked_and_the_address_keeps_the_way(page, report):
    page.open(report + facing(1, (6, 1)))
    start = page.view
    page.press("Go through to Den")
    assert_faces(page, 3, (6.06, 1.05), CAMERAS[3].position)
    arrived = page.view
    page.driver.refresh()
    assert (page.view, page.text(".scene .caption")) == (arrived, "Den")
    page.driver.back()
    assert (page.view, page.text(".scene .caption")) == (start, "Lounge")

    page.open(report + facing(1, (5.5, 2.2)))
    page.press("Go up to Attic")
    assert_faces(page, 2, (5.5, 4.6), CAMERAS[2].position)
    assert page.texts(".floors [aria-pressed=true]") == ["Attic"]


def test_the_keyboard_turns_walks_and_measures(desk, report):
    desk.open(report + facing(2, CAMERAS[1].position))
    before = desk.view
    desk.focus("Panorama")
    desk.keys(Keys.RIGHT, Keys.RIGHT, Keys.LEFT, Keys.UP, "+")
    assert desk.view == before | {"yaw": before["yaw"] + 10, "pitch": -5, "zoom": 15}
    desk.keys(Keys.ENTER)
    assert_faces(desk, 1, CAMERAS[2].position, CAMERAS[1].position)

    desk.named("Measure").send_keys(Keys.ENTER)
    desk.focus("Plan")
    desk.keys(Keys.ENTER, Keys.LEFT, Keys.LEFT, Keys.ENTER)
    assert metres(desk) == pytest.approx(60 / desk.scale, abs=0.006)


def test_names_stay_text_and_a_wrong_link_shows_the_home(phone, tmp_path):
    floors = [
        replace(
            fitted(), name=name, rooms=tuple(replace(room, name=name) for room in fitted().rooms)
        )
        for name in AWKWARD
    ]
    plan = replace(plan_of(*floors), presentation=Presentation(AWKWARD[0], AWKWARD[1]))
    phone.open(plan.export(tmp_path, "html").files[0].as_uri() + "#floor=99&view=x")
    assert phone.view == {"floor": 1}
    assert phone.text(".app h1") == phone.driver.title == AWKWARD[0]
    assert phone.texts(".floors button") == AWKWARD
    phone.press(AWKWARD[4])
    assert phone.texts(".label .name") == [AWKWARD[4]] * 2
    phone.press("Walk inside")
    assert phone.text(".fault") == "This panorama is not included."
    phone.press("Rooms and areas")
    assert until(lambda: phone.texts("dialog caption")) == [*AWKWARD, "Areas"]
    assert phone.run("return document.documentElement.scrollWidth") <= phone.size[0]


def test_without_scripts_the_plan_is_shown(desk, report, tmp_path):
    frame = f'<iframe sandbox src="{report}" width="1000" height="700"></iframe>'
    (tmp_path / "preview.html").write_text(frame)
    desk.driver.get((tmp_path / "preview.html").as_uri())
    desk.driver.switch_to.frame(0)
    walls = desk.driver.find_element("id", "floor-1-walls")
    width = walls.rect["width"]
    apps = desk.driver.find_elements("class name", "app")
    desk.driver.switch_to.default_content()
    assert (width > 300, apps) == (True, [])
