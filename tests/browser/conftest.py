import pytest

from tests.browser import launching
from tests.browser.page import DESK, PHONE, WATCH, Page


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def driver(request):
    with getattr(launching, request.param)() as started:
        started.script.pin(WATCH)
        yield started


def watched(driver, size):
    """Any error, alert or request for another site fails the test."""
    page = Page(driver, size)
    yield page
    faults = page.run("return window.faults")
    driver.get("about:blank")
    assert not faults


@pytest.fixture
def desk(driver):
    yield from watched(driver, DESK)


@pytest.fixture
def phone(driver):
    yield from watched(driver, PHONE)


@pytest.fixture(params=[DESK, PHONE], ids=["desk", "phone"])
def page(driver, request):
    yield from watched(driver, request.param)
