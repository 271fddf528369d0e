"""LGT-Net's Manhattan step, which it takes from DuLa-Net: a floor line made of square walls.

Lines along the room's two main directions cut the plane into cells, and the cells that the floor
mostly covers are the room.
"""

from itertools import combinations, pairwise, product

import numpy as np
import shapely
from shapely import Polygon

from floorplan.assembly.axes import room_axis
from floorplan.core.geometry import Floats, turned
from floorplan.core.observations import Boundary
from floorplan.core.shapes import polygons_of, sides_of

WOBBLE = 0.005  # of the outline's length: what simplifying it may take off
SAME_WALL = 0.05  # of the room's size; nearer lines are one


def manhattan(room: Boundary, cuboid: bool = False) -> Polygon:
    """In the camera's frame. A `cuboid` has four corners, as PanoContext's rooms all have."""
    axis = room_axis(room)
    floor = Polygon(turned(room.points, -axis))
    sides = sides_of(floor)
    corners = sides_of(Polygon(shapely.get_coordinates(floor.simplify(WOBBLE * floor.length))))
    xs, ys = (_lines(corners, sides, across) for across in (0, 1))
    spans = (lambda lines: combinations(lines, 2)) if cuboid else pairwise
    cells = shapely.box(
        *np.array([(a, c, b, d) for (a, b), (c, d) in product(spans(xs), spans(ys))]).T
    )
    covered = shapely.area(shapely.intersection(cells, floor))
    if cuboid:
        kept = cells[[(covered / shapely.area(shapely.union(cells, floor))).argmax()]]
    else:
        shares = covered / shapely.area(cells)
        kept = cells[shares >= min(0.5, shares.max())]
    largest = max(polygons_of(shapely.union_all(kept)), key=lambda part: part.area)
    return Polygon(turned(shapely.get_coordinates(Polygon(largest.exterior).simplify(1e-9)), axis))


def _lines(walls: Floats, pieces: Floats, across: int) -> list[float]:
    """Where the walls stand that run across one axis, with the room's two ends among them."""
    at, size = pieces[..., across].mean(1), np.ptp(pieces[..., across])
    reach = abs(np.diff(walls, axis=1)[:, 0])
    crossing = np.flatnonzero(reach[:, 1 - across] > reach[:, across])
    longest_first = crossing[np.argsort(-reach[crossing, 1 - across])]
    lines: list[float] = []
    for guess in [*walls[longest_first, :, across].mean(1), at.min(), at.max()]:
        near = at[abs(at - guess) < SAME_WALL * size / 2]
        line = float(np.median(near) if len(near) else guess)
        if all(abs(line - other) > SAME_WALL * size for other in lines):
            lines.append(line)
    return sorted(lines)
