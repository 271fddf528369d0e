"""Starts the browsers that are installed, each through its WebDriver. Nothing is downloaded."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from selenium import webdriver

from tests.support.commands import needs

QUIET = "quic background-networking component-update sync dev-shm-usage"


def program(*names):
    return needs(next(filter(None, map(shutil.which, names)), None), names[0])


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program("chromium", "google-chrome"), True
    flags = ["headless", "enable-unsafe-swiftshader", "window-size=1400,1000"]
    flags += [f"disable-{name}" for name in QUIET.split()]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in flags:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program("firefox-esr", "firefox"), True
    options.set_preference("webgl.force-enabled", True)
    options.set_preference("dom.w3c_touch_events.enabled", 1)
    with ExitStack() as stack:
        environment = dict(os.environ)
        if sys.platform == "linux":  # where headless Firefox has no WebGL
            environment["DISPLAY"] = stack.enter_context(_screen())
        else:
            options.add_argument("-headless")
        service = webdriver.FirefoxService(program("geckodriver"), env=environment)
        driver = stack.enter_context(webdriver.Firefox(options, service))
        driver.set_window_size(1400, 1000)
        yield driver


@contextmanager
def _screen():
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1400x1000x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
