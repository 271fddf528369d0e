"""The optional libraries, which pyproject.toml lists as extras."""

import sys
from importlib.util import find_spec

from floorplan.core.errors import FloorplanError

MODULES = {"ray": "ray", "gpu": "numba_cuda"}
NEWEST_PYTHON = (3, 14)  # for which both have a build


def require_extra(extra: str, feature: str) -> None:
    if find_spec(MODULES[extra]):
        return
    library, install = MODULES[extra].replace("_", "-"), f'pip install ".[{extra}]"'
    if sys.version_info[:2] > NEWEST_PYTHON:
        install += " under Python {}.{}, the newest that it has a build for".format(*NEWEST_PYTHON)
    raise FloorplanError(f"{feature} needs {library}: run {install}.")
