"""Arithmetic that Numba compiles both for the CPU and for CUDA: vectors, chance and noise."""

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import njit

from floorplan.datasets.generated.scene import Vector

f32: Any = np.float32
i32: Any = np.int32
i64: Any = np.int64
u32: Any = np.uint32
TAU = f32(math.tau)


def portable[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles a function for whichever kernel calls it, with its float literals in 32 bits.

    Numba takes a literal for a double, and one double spreads through all that follows. So does an
    integer that meets a float: write `2.0 * x`, and `f32(k) * x`.
    """
    code = function.__code__
    function.__code__ = code.replace(co_consts=_in_single_precision(code.co_consts))
    # Nothing here allocates or is called from Python, so reference counts and wrappers can go.
    options: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(fastmath=True, error_model="numpy", **options)(function))


def _in_single_precision(constant: Any) -> Any:
    if isinstance(constant, tuple):
        return tuple(map(_in_single_precision, constant))
    return f32(constant) if isinstance(constant, float) else constant


@portable
def vector(field: Any) -> Vector:
    """A record's field as a tuple."""
    return field.x, field.y, field.z


@portable
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@portable
def times(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@portable
def scale(a: Vector, k: float) -> Vector:
    return a[0] * k, a[1] * k, a[2] * k


@portable
def step(start: Vector, way: Vector, k: float) -> Vector:
    """start + k * way."""
    return start[0] + k * way[0], start[1] + k * way[1], start[2] + k * way[2]


@portable
def mix(a: Vector, b: Vector, k: float) -> Vector:
    return a[0] + k * (b[0] - a[0]), a[1] + k * (b[1] - a[1]), a[2] + k * (b[2] - a[2])


@portable
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@portable
def unit(a: Vector) -> Vector:
    return scale(a, 1.0 / math.sqrt(dot(a, a) + 1e-12))


@portable
def saturate(x: float) -> float:
    return min(1.0, max(0.0, x))


@portable
def floor(x: float) -> float:
    return f32(math.floor(x))


@portable
def fraction(x: float) -> float:
    return x - floor(x)


@portable
def scramble(key: int) -> int:
    """32 bits to 32 unrelated bits, by the PCG hash. Chance has no state but such keys."""
    state = u32(key * 747796405 + 2891336453)
    word = u32((u32(state >> u32((state >> 28) + 4)) ^ state) * 277803737)
    return u32((word >> 22) ^ word)


@portable
def uniform(key: int) -> float:
    """From 0 up to, but never, 1."""
    return f32(i32(scramble(key) >> 8)) * 2.0**-24


@portable
def on_sphere(key: int) -> Vector:
    """A random direction. It uses up `key` and `key + 1`."""
    z, angle = 2.0 * uniform(key) - 1.0, TAU * uniform(key + 1)
    radius = math.sqrt(max(0.0, 1.0 - z * z))
    return radius * math.cos(angle), radius * math.sin(angle), z


@portable
def _lattice(column: int, row: int, seed: int) -> float:
    return uniform((column * 73856093) ^ (row * 19349663) ^ (seed * 83492791))


@portable
def patch(x: float, y: float, seed: int) -> float:
    """0 to 1, the same throughout each unit square."""
    return _lattice(int(floor(x)), int(floor(y)), seed)


@portable
def noise(x: float, y: float, seed: int) -> float:
    """0 to 1, smooth, with features about one unit across."""
    left, low = floor(x), floor(y)
    column, row, u, v = int(left), int(low), x - left, y - low
    u, v = u * u * (3.0 - 2.0 * u), v * v * (3.0 - 2.0 * v)
    below = _lattice(column, row, seed) * (1.0 - u) + _lattice(column + 1, row, seed) * u
    above = _lattice(column, row + 1, seed) * (1.0 - u) + _lattice(column + 1, row + 1, seed) * u
    return below * (1.0 - v) + above * v


@portable
def clouds(x: float, y: float, seed: int) -> float:
    """Three octaves of noise."""
    fine = 0.3 * noise(2.7 * x, 2.7 * y, seed + 1) + 0.2 * noise(7.1 * x, 7.1 * y, seed + 2)
    return 0.5 * noise(x, y, seed) + fine
