"""The tracer's stages as loops over the pixels of one shot, on the CPU's cores."""

import zlib
from collections.abc import Callable
from pathlib import Path

from numba import njit, prange
from torch import Tensor

from floorplan.core.geometry import Floats
from floorplan.datasets.generated import portable, rays, scene, shading, textures
from floorplan.datasets.generated.scene import Records, Scene
from floorplan.datasets.generated.shading import Film

STRIDE = 7919  # a prime: stepping through the rows by it deals cheap and dear ones to every core

_loop = njit(parallel=True, fastmath=True, cache=True, error_model="numpy")


def _loops(checksum: int) -> tuple[Callable[..., int], ...]:
    """Numba's cache does not notice a change to what a loop calls in another file.

    It does notice one in what the loop closes over, so each returns the checksum of those files.
    """

    @_loop
    def expose(scene: Scene, cameras: Records, dips: Floats, film: Film) -> int:
        _, rows, columns = film.offset.shape
        for k in prange(rows):
            row = portable.i64(k) * STRIDE % rows if rows < STRIDE else portable.i64(k)
            for column in range(columns):
                shading.expose(scene, cameras[0], dips[row], film, (0, row, column))
        return checksum

    @_loop
    def smooth(film: Film, down: int, across: int) -> int:
        _, rows, columns = film.offset.shape
        for row in prange(rows):
            for column in range(columns):
                shading.smooth(film, down, across, (0, portable.i64(row), column))
        return checksum

    return expose, smooth


_SOURCES = (Path(str(module.__file__)) for module in (portable, rays, scene, shading, textures))
expose, smooth = _loops(zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES)))


def share(tensor: Tensor) -> Floats:
    """A tensor's memory as an array."""
    return tensor.numpy()
