"""The build hook, which pyproject.toml names: a wheel gets bundles of the present sources."""

import runpy
from pathlib import Path

from setuptools.command.build_py import build_py


class BuildWithBundles(build_py):
    def run(self) -> None:
        runpy.run_path(str(Path(__file__).with_name("bundles.py")))["refresh"]()
        super().run()
