"""The bundles follow their sources, in a clone, and are trusted in a wheel."""

import json
import shutil

import pytest

from floorplan.web import bundles
from floorplan.web.bundles import WEB, BundleError, bundled
from tests.support.commands import needs


@pytest.fixture
def web(tmp_path):
    bundled("report")
    copy = shutil.copytree(WEB, tmp_path / "web", ignore=shutil.ignore_patterns("node_modules"))
    (copy / "node_modules").symlink_to(WEB / "node_modules")
    return copy


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def test_a_changed_source_is_bundled_again_and_a_broken_one_is_an_error(web, monkeypatch):
    needs(shutil.which("node"), "Node.js")
    run = bundles._run  # npm would empty the clone's own node_modules, through the link
    monkeypatch.setattr(
        bundles, "_run", lambda at, *words: run(at, *(["node", "-v"] if "npm" in words else words))
    )
    append(web / "src" / "report" / "report.css", ".added { color: red }")
    assert ".added{color:red}" in bundled("report", web)[1]
    append(web / "src" / "report" / "main.tsx", "const = ;")
    for _ in range(2):
        with pytest.raises(BundleError, match=r"main\.tsx"):
            bundled("report", web)


def test_without_node_a_fresh_bundle_is_used_and_a_stale_one_is_not(web, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(bundles, "find_spec", lambda name: None)
    assert bundled("editor", web) == bundled("editor")
    append(web / "src" / "viewer" / "snap.ts", "// changed")
    with pytest.raises(BundleError, match=r"run `pip install \.`"):
        bundled("editor", web)
    (web / "package.json").unlink()  # as in a wheel
    assert bundled("editor", web) == bundled("editor")


def test_the_lock_file_pins_every_library_and_names_no_registry():
    _, *libraries = json.loads((WEB / "package-lock.json").read_bytes())["packages"].values()
    assert all("integrity" in each and "resolved" not in each for each in libraries)
