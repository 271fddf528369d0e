"""Where a ray meets the scene."""

import math

import numpy as np

from floorplan.datasets.generated import scene as layout
from floorplan.datasets.generated.portable import (
    dot,
    f32,
    i64,
    noise,
    portable,
    step,
    times,
    u32,
    unit,
)
from floorplan.datasets.generated.scene import GRID, Box, Scene, Shape, Vector

CELL = f32(layout.CELL)
MISS = f32(1e9)  # the distance to what a ray does not meet
TINY = f32(1e-9)  # keeps a divisor from zero
LEAF_COVER = f32(0.55)  # foliage has a hole wherever its noise is lower


@portable
def in_axes_of(box: Box, way: Vector) -> Vector:
    """A direction in the box's own axes, in which it is neither turned nor sheared."""
    along = way[0] * box.cos + way[1] * box.sin
    return along, way[1] * box.cos - way[0] * box.sin, way[2] - box.slope * along


@portable
def relative_to(box: Box, point: Vector) -> Vector:
    """A point in the box's own axes, from its middle."""
    return in_axes_of(box, (point[0] - box.x, point[1] - box.y, point[2] - box.z))


@portable
def _rounding(box: Box) -> Vector:
    """The factors that take a round shape to radius 1."""
    upright = 0.0 if box.shape == Shape.ROD.value else 1.0 / box.half_height
    return 1.0 / box.half_length, 1.0 / box.half_width, upright


@portable
def _enter_round(box: Box, start: Vector, way: Vector, enters: float, leaves: float) -> float:
    """Where a ray that crosses the box between two distances meets the round shape in it."""
    factors = _rounding(box)
    start, way = times(start, factors), times(way, factors)
    a, b = dot(way, way) + TINY, dot(start, way)
    discriminant = b * b - a * (dot(start, start) - 1.0)
    if discriminant < 0.0:
        return MISS
    root = math.sqrt(discriminant)
    enters = max(enters, (-b - root) / a)
    if enters > min(leaves, (root - b) / a):
        return MISS
    if box.shape == Shape.FOLIAGE.value:
        x, y, z = step(start, way, enters)
        if noise(5.0 * x + 3.0 * z, 5.0 * y - 4.0 * z, i64(box.material)) < LEAF_COVER:
            return MISS
    return enters


@portable
def trace(
    scene: Scene, start: Vector, way: Vector, reach: float, sees_glass: np.bool_
) -> tuple[float, int]:
    """The distance to the first box within reach, and its index or -1. `way` has length 1."""
    x, y = start[0] / CELL, start[1] / CELL
    column, row = int(x), int(y)
    per_column, per_row = CELL / (abs(way[0]) + TINY), CELL / (abs(way[1]) + TINY)
    next_column = per_column * (f32(column + 1) - x if way[0] > 0.0 else x - f32(column))
    next_row = per_row * (f32(row + 1) - y if way[1] > 0.0 else y - f32(row))
    nearest, found, height = reach, -1, start[2]
    while 0 <= column < GRID and 0 <= row < GRID:
        border = min(next_column, next_row)
        height_in, height = height, start[2] + way[2] * min(border, nearest)
        low, high = min(height_in, height), max(height_in, height)
        cell = row * GRID + column
        for k in range(scene.starts[u32(cell)], scene.starts[u32(cell + 1)]):
            entry = scene.entries[k]
            if entry.bottom > high:
                break
            if entry.top >= low:
                distance = _meet(scene.boxes[entry.box], start, way, sees_glass)
                if 0.0 < distance < nearest:
                    nearest, found = distance, entry.box
        if nearest <= border:
            break
        if next_column < next_row:
            next_column += per_column
            column += 1 if way[0] > 0.0 else -1
        else:
            next_row += per_row
            row += 1 if way[1] > 0.0 else -1
    return nearest, found


@portable
def _meet(box: Box, start: Vector, way: Vector, sees_glass: np.bool_) -> float:
    """Where a ray enters a box's shape: negative from within it."""
    start, way = relative_to(box, start), in_axes_of(box, way)
    pace = 1.0 / (way[0] + TINY), 1.0 / (way[1] + TINY), 1.0 / (way[2] + TINY)
    x, y, z = times(start, pace)
    half_x = box.half_length * abs(pace[0])
    half_y = box.half_width * abs(pace[1])
    half_z = box.half_height * abs(pace[2])
    enters = max(-x - half_x, -y - half_y, -z - half_z)
    leaves = min(half_x - x, half_y - y, half_z - z)
    if enters > leaves or leaves < 0.0:
        return MISS
    if box.shape == Shape.BLOCK.value:
        return enters
    if box.shape == Shape.PANE.value:
        return enters if sees_glass else MISS
    return _enter_round(box, start, way, enters, leaves)


@portable
def normal_at(box: Box, point: Vector) -> Vector:
    x, y, z = relative_to(box, point)
    gap_x, gap_y = box.half_length - abs(x), box.half_width - abs(y)
    gap_z = box.half_height - abs(z)
    on_lid = box.shape == Shape.ROD.value and gap_z < 1e-4
    if box.shape >= Shape.BALL.value and not on_lid:
        factors = _rounding(box)
        x, y, z = times((x, y, z), times(factors, factors))
    elif gap_x < gap_y and gap_x < gap_z:
        x, y, z = math.copysign(1.0, x), 0.0, 0.0
    elif gap_y < gap_z:
        x, y, z = 0.0, math.copysign(1.0, y), 0.0
    else:
        x, y, z = 0.0, 0.0, math.copysign(1.0, z)
    x -= box.slope * z
    return unit((x * box.cos - y * box.sin, x * box.sin + y * box.cos, z))
