"""The digests of our own code, under which results are cached."""

import pytest

from floorplan.core.digests import code_digest, source_files


def test_a_change_anywhere_in_a_package_changes_its_digest(tmp_path, monkeypatch):
    (tmp_path / "kit" / "deep" / "deeper").mkdir(parents=True)
    (tmp_path / "kit" / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    digests = set()
    for text in "a = 1", "a = 2":
        (tmp_path / "kit" / "deep" / "deeper" / "part.py").write_text(text)
        digests.add(code_digest.__wrapped__("kit"))
    assert len(digests) == 2


def test_a_module_that_has_moved_is_an_error():
    with pytest.raises(ModuleNotFoundError):
        code_digest("floorplan.nowhere")


def test_the_package_takes_in_its_linked_folders_and_the_reports_scripts():
    names = {file.name for file in source_files("floorplan")}
    assert {"encoder.py", "axes.py", "main.tsx", "report.html", "package-lock.json"} <= names
    assert not {"report.js", "three.module.js"} & names
