"""report.html, in headless Chromium."""

import io
import json
import re
import shutil
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from floorplan import FloorPlan
from floorplan.core.geometry import Pose
from floorplan.core.plan import Scale, Unplaced
from tests.support.commands import needs
from tests.support.homes import CAMERAS, HEIGHT
from tests.support.plans import AWKWARD, files_of, fitted, home, photograph, plan_of

QUIET = "quic background-networking component-update sync"
DESK, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    program = needs(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    flags = [*(f"--disable-{name}" for name in QUIET.split()), "--enable-unsafe-swiftshader"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


@contextmanager
def opened(browser, report, viewport=DESK):
    """Offline. Any error, dialog or request for another file fails the test."""
    context = browser.new_context(viewport=viewport, offline=True, has_touch=viewport is PHONE)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request",
        lambda r: r.url.startswith(("data:", "blob:", report.as_uri())) or faults.append(r.url),
    )
    page.goto(report.as_uri())
    page.wait_for_selector("#view[data-mode=model]")
    yield page
    context.close()
    assert faults == []


def click_plan(page, x, y):
    """At a point of the first floor, in metres."""
    at = page.evaluate(
        """([x, y]) => {
            const toScreen = document.getElementById("floor-1").getScreenCTM();
            const point = new DOMPoint(10 * x, -10 * y).matrixTransform(toScreen);
            return [point.x, point.y];
        }""",
        [x, y],
    )
    page.mouse.click(*at)


def view(page):
    return np.asarray(
        Image.open(io.BytesIO(page.locator("#view").screenshot())).convert("RGB"), int
    )


def metres(page, note):
    return float(re.fullmatch(r"Distance: (\S+) m", page.locator(note).inner_text())[1])


@pytest.mark.parametrize("viewport", [DESK, PHONE], ids=["desk", "phone"])
def test_one_file_shows_the_plan_the_model_and_the_panoramas(
    browser, reconstructed, tmp_path, viewport
):
    shutil.copy(reconstructed / "floorplan" / "report.html", tmp_path)
    [floor] = FloorPlan.load(reconstructed / "floorplan" / "plan.json").floors
    with opened(browser, tmp_path / "report.html", viewport) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        click_plan(page, *floor.cameras[5].floor_from_camera.position)
        expect(page.locator("#view-note")).to_contain_text("05.jpg")
        panorama = view(page)
        assert (panorama.min(2) < 250).mean() > 0.9
        left, top, width, height = page.locator("#view").bounding_box().values()
        page.mouse.move(left + width / 2, top + height / 2)
        page.mouse.down()
        page.mouse.move(left + 10, top + height / 2, steps=3)
        page.mouse.up()
        assert abs(view(page) - panorama).mean() > 5
        page.get_by_role("button", name="3D model").click()
        assert 0.1 < (view(page).min(2) < 250).mean() < 0.7


@pytest.fixture
def painted(tmp_path):
    """The known home, turned upstairs too, with a dark floor and light walls."""
    cameras = tuple(replace(camera, digest=camera.file) for camera in home().cameras)
    lower = replace(home(), cameras=cameras)
    upper = replace(lower, name="Attic").moved(Pose(3, 4, np.pi / 2))
    pictures = {
        f"{k}.jpg": photograph(pose, lambda p: np.where(p[..., [2, 2, 2]] < 1e-6, 40, 200))
        for k, pose in enumerate(CAMERAS)
    }
    return replace(plan_of(lower, upper), pictures=pictures).export(tmp_path, "html").files[0]


@pytest.mark.parametrize("floor", [0, 1])
def test_the_found_walls_lie_on_the_photographs(browser, painted, floor):
    with opened(browser, painted) as page:
        page.locator(f"[data-floor='{floor}'][data-camera='3']").click()
        page.wait_for_selector("#view[data-mode=panorama]")
        lined = view(page)
        page.get_by_label("Walls").uncheck()
        plain = view(page)
        is_line = abs(lined - plain).max(2) > 40
        is_floor = abs(plain - 40).max(2) < 30
        columns = [c for c in range(5, plain.shape[1] - 5, 4) if is_floor[-30:-10, c].all()]
        edges = is_floor[:, columns].argmax(0)
        assert len(columns) > 20
        assert (
            np.mean([is_line[e - 6 : e + 7, c].any() for e, c in zip(edges, columns, strict=True)])
            > 0.95
        )


def test_two_clicks_measure_on_the_plan_and_in_a_panorama(browser, painted):
    with opened(browser, painted) as page:
        click_plan(page, 0.05, 0.5)  # each is drawn to the wall beside it
        click_plan(page, 5.94, 0.5)
        assert metres(page, "#plan-note") == pytest.approx(6, abs=0.01)

        page.locator("[data-floor='0'][data-camera='0']").click()
        page.wait_for_selector("#view[data-mode=panorama]")
        page.get_by_label("Walls").uncheck()
        grey = view(page)[..., 0]
        column = grey.shape[1] // 2
        foot = int((grey[:, column] < 100).argmax())
        # The view looks 0.15 down, and is 85 degrees high.
        horizon = len(grey) / 2 * (1 - np.tan(0.15) / np.tan(np.radians(42.5)))
        for row in foot - 1, horizon:
            page.locator("#view canvas").click(position={"x": column, "y": row})
        assert metres(page, "#view-note") == pytest.approx(HEIGHT, abs=0.04)


def test_the_model_shows_its_photographs_and_a_click_on_a_spot_enters_one(browser, painted):
    with opened(browser, painted) as page:
        seen = view(page)
        assert [(abs(seen - grey).max(2) < 15).mean() > 0.03 for grey in (40, 200)] == [True] * 2
        rows, columns = np.nonzero(abs(seen - [0xC8, 0x45, 0x2C]).max(2) < 10)
        spot = (rows < rows[0] + 8) & (abs(columns - columns[0]) < 8)
        at = {"x": columns[spot].mean(), "y": rows[spot].mean()}
        page.locator("#view canvas").click(position=at)
        page.wait_for_selector("#view[data-mode=panorama]")


def test_a_windows_outline_runs_from_its_sill_to_its_top():
    page = files_of(plan_of(fitted()), "html")["report.html"].decode()
    [floor] = json.loads(re.search(r'id="home">(.*?)</script>', page)[1])["floors"]
    heights = {tuple(np.unique(np.array(s["windows"])[..., 1])) for s in floor["spaces"]}
    assert heights == {(0.3, 1.4), (0.9, 2.05)}


def test_it_says_what_is_uncertain_and_names_stay_text(browser, tmp_path):
    floors = [
        replace(
            home(),
            name=name,
            joined=False,
            apart_because=f"of {name}",
            rooms=tuple(replace(room, name=name, confidence=0.4) for room in home().rooms),
            cameras=(replace(home().cameras[0], file=f"</script>{name}", confidence=0.8),),
        )
        for name in AWKWARD
    ]
    unplaced = (Unplaced("<img src=x onerror=alert(1)>.jpg", "outdoors"),)
    plan = FloorPlan((home(), *floors), unplaced, Scale(HEIGHT, "estimated", 0.03, ("doors",)))
    with opened(browser, plan.export(tmp_path, "html").files[0], PHONE) as page:
        doubts = page.locator("#doubts").inner_text()
        for expected in "±3%", "40% sure", "(80%)", *AWKWARD:
            assert expected in doubts
        assert "onerror=alert(1)" not in page.content()
        assert page.locator("caption").all_inner_texts() == ["Floor 1", *AWKWARD]
        page.get_by_role("button", name="Not joined").tap()
        expect(page.locator("#floor-2-title text").first).to_have_text(AWKWARD[0])
        expect(page.locator("#floor-1")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
