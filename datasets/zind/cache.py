"""Labels that are slow to make, kept in the user's cache folder under a digest of their inputs."""

import hashlib
import io
import zipfile
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from floorplan.core.output import user_cache, write_files

Arrays = dict[str, NDArray[Any]]


def cached(inputs: bytes, make: Callable[[], Arrays]) -> Arrays:
    """A damaged entry is made again."""
    folder = user_cache() / "labels"
    name = f"{hashlib.sha256(inputs).hexdigest()}.npz"
    try:
        return dict(np.load(io.BytesIO((folder / name).read_bytes())))
    except OSError, ValueError, EOFError, zipfile.BadZipFile:
        arrays, encoded = make(), io.BytesIO()
    np.savez(encoded, allow_pickle=False, **arrays)
    write_files(folder, {name: encoded.getvalue()})
    return arrays
