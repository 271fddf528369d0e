"""The optional libraries, which pyproject.toml lists as extras."""

import sys
from importlib.util import find_spec

from floorplan.core.errors import FloorplanError

MODULES = {"ray": "ray", "gpu": "numba_cuda", "ifc": "ifcopenshell"}
NEWEST_PYTHON = {"ray": (3, 14), "gpu": (3, 14)}  # of those that lack a build for the latest


def has_extra(extra: str) -> bool:
    return find_spec(MODULES[extra]) is not None


def require_extra(extra: str, feature: str) -> None:
    if has_extra(extra):
        return
    library, install = MODULES[extra].replace("_", "-"), f'pip install ".[{extra}]"'
    if (newest := NEWEST_PYTHON.get(extra)) and sys.version_info[:2] > newest:
        install += " under Python {}.{}, the newest that it has a build for".format(*newest)
    raise FloorplanError(f"{feature} needs {library}: run {install}.")
