"""A page as a user meets it: by the names on it, and with a mouse, fingers or keys."""

import io
import time
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from PIL import Image
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.command import Command

DESK, PHONE = (1280, 800), (360, 740)
PATIENCE = 180  # seconds; a photograph that is brought back may wait for the networks to compile
WATCH = """() => {
    window.faults = [];
    console.error = window.alert = (...said) => faults.push(said.join(" "));
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(`${event.reason}`));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
}"""
NAMED = """return [...document.querySelectorAll("button, input, select, textarea")].find((each) => {
    const label = each.ariaLabel ?? each.labels?.[0]?.firstChild.textContent ?? each.textContent;
    const isCovered = document.querySelector("dialog[open]")?.contains(each) === false;
    return label.trim() === arguments[0] && each.checkVisibility() && !each.disabled && !isCovered;
})"""


def until(condition):
    """Its first true value."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            if value := condition():
                return value
        except StaleElementReferenceException:
            pass
        assert time.monotonic() < deadline, "the page never came to that"
        time.sleep(0.05)


class Page:
    """Of a phone's size, it is touched. Points are pixels in the window, unless they say metres."""

    def __init__(self, driver, size):
        self.driver, self.size, self.is_phone = driver, size, size == PHONE
        self.run = driver.execute_script
        if driver.name == "chrome":
            metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1}
            emulate = driver.execute_cdp_cmd
            emulate("Emulation.setDeviceMetricsOverride", metrics | {"mobile": self.is_phone})
            emulate("Emulation.setTouchEmulationEnabled", {"enabled": self.is_phone})
        else:
            viewport = {"width": size[0], "height": size[1]}
            driver.browsing_context.set_viewport(
                context=driver.current_window_handle, viewport=viewport
            )

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)
        self.settle()

    def settle(self):
        """Waits until nothing loads, saves or fades in, and the last change is drawn."""
        script = """const done = arguments[0];
        const check = () => done(
            !!document.querySelector(".app") && !document.querySelector("[aria-busy=true]") &&
            !document.getAnimations().some((each) => each instanceof CSSTransition));
        requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(check)));"""
        until(lambda: self.driver.execute_async_script(script))

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def boxes(self, selector):
        """[n, 4]: left, top, right and bottom."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .map((each) => each.getBoundingClientRect())
            .map((b) => [b.left, b.top, b.right, b.bottom])"""
        return np.reshape(self.run(script, selector), (-1, 4)).astype(float)

    def middle(self, selector, number=0):
        return self.boxes(selector)[number].reshape(2, 2).mean(0)

    def named(self, name):
        return until(lambda: self.run(NAMED, name))

    def has(self, name):
        return self.run(NAMED, name) is not None

    def press(self, name):
        script = """arguments[0].scrollIntoView({ block: "nearest", inline: "nearest" });
        const box = arguments[0].getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];"""
        self.tap(self.run(script, self.named(name)))

    def fill(self, name, text, then=Keys.ENTER):
        field = self.named(name)
        self.run("arguments[0].focus(); arguments[0].select()", field)
        self.keys(text or Keys.DELETE, then)

    def keys(self, *keys, holding=None):
        chain = ActionChains(self.driver)
        if holding:
            chain.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            chain.send_keys(*keys).perform()
        self.settle()

    def focus(self, pane):
        self.run("arguments[0].focus()", self.pane(pane))

    def pane(self, name):
        return self.driver.find_element(By.CSS_SELECTOR, f".pane[aria-label={name}]")

    def tap(self, point):
        self.stroke([point])

    def drag(self, start, end):
        self.stroke(np.linspace(start, end, 5))

    def pinch(self, middle, before, after):
        """Two fingers, each from one distance from the middle to another."""
        reaches = np.outer(np.linspace(before, after, 5), [1, 0])
        self.stroke(middle + reaches, middle - reaches)

    def stroke(self, *paths):
        """A pointer for each path goes down at its start, and up at its end."""
        kind, sources = "touch" if self.is_phone else "mouse", []
        for number, path in enumerate(paths):
            first, *rest = (
                {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0}
                for x, y in path
            )
            down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
            rests = [{"type": "pause", "duration": 150}] * bool(rest)  # or it would be a fling
            source = {
                "type": "pointer",
                "id": f"{kind}{number}",
                "parameters": {"pointerType": kind},
            }
            sources.append(source | {"actions": [first, down, *rest, *rests, up]})
        self.driver.execute(Command.W3C_ACTIONS, {"actions": sources})
        self.settle()

    def wheel(self, point, pixels):
        x, y = map(round, point)
        scroll = {"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": pixels}
        source = {"type": "wheel", "id": "wheel", "actions": [scroll]}
        self.driver.execute(Command.W3C_ACTIONS, {"actions": [source]})
        self.settle()

    def on_plan(self, x, y):
        """Where a point of the floor, in metres, is drawn."""
        script = """const toScreen = document.querySelector(".drawing").getScreenCTM();
        const { x, y } = new DOMPoint(arguments[0], -arguments[1]).matrixTransform(toScreen);
        return [x, y];"""
        return np.array(self.run(script, float(x), float(y)))

    @property
    def scale(self):
        """The plan's pixels a metre."""
        return (self.on_plan(1, 0) - self.on_plan(0, 0))[0]

    @property
    def view(self):
        """What the address says of it, once that has caught up."""
        time.sleep(0.35)
        self.settle()
        fields = parse_qsl(urlsplit(self.run("return location.href")).fragment)
        return {name: int(value) for name, value in fields}

    def in_panorama(self, camera, point):
        """Where a point [3] of the floor, in metres, must appear from a camera of the plan."""
        view, (left, top, right, bottom) = self.view, self.boxes("[aria-label=Panorama]")[0]
        pose, (yaw, pitch) = camera.floor_from_camera, np.radians([view["yaw"], view["pitch"]])
        x, y = pose.inverse().apply(np.array(point[:2], float))
        across, level = x * np.cos(yaw) - y * np.sin(yaw), x * np.sin(yaw) + y * np.cos(yaw)
        rise = point[2] - camera.height
        depth = level * np.cos(pitch) + rise * np.sin(pitch)
        above = rise * np.cos(pitch) - level * np.sin(pitch)
        aspect = (right - left) / (bottom - top)
        widest = min(100, 2 * np.degrees(np.arctan(np.tan(np.radians(65)) / aspect)))
        focal = (
            (bottom - top)
            / 2
            / np.tan(np.radians(20 + (widest - 20) * (1 - view["zoom"] / 100)) / 2)
        )
        return np.array([left + right, top + bottom]) / 2 + focal / depth * np.array(
            [across, -above]
        )

    def pixels(self, pane):
        shot = Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
        return np.asarray(shot.crop(tuple(self.boxes(f".pane[aria-label={pane}]")[0])), int)
