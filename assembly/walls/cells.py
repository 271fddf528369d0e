"""Finds the open floor: wall lines cut the plane into cells, and a minimum cut labels them.

An outline costs little along a face that was seen, more along its continuation, and most anywhere
else. So rooms get straight walls in any direction, and a wall may stand free inside one.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow
from shapely import Geometry, Polygon

from floorplan.assembly.dimensions import GRID, MIN_THICKNESS
from floorplan.assembly.views import View
from floorplan.assembly.walls.faces import Face, slab
from floorplan.assembly.walls.occupancy import openness
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.core.geometry import Floats, Ints, length_of, right_of

COST_UNIT = 1e-5  # the flow solver takes whole numbers
# Where in its bounding box a cell is sampled: a lattice with no two points in one row or column.
LATTICE = (np.outer(np.arange(13), [1, 5]) % 13 + 0.5) / 13

Cells = NDArray[np.object_]  # of Polygons


def open_floor(
    views: Sequence[View], faces: Sequence[Face], doors: Sequence[Polygon], params: WallParameters
) -> Geometry:
    cells = _cut(faces, doors, params)
    points, owners = _samples(cells)
    in_door = shapely.contains_xy(shapely.union_all(doors), *points.T)
    votes = np.where(in_door, params.door_vote, openness(points, views, faces, params))
    gains = shapely.area(cells) * np.bincount(owners, votes) / np.bincount(owners)
    sides, inside, outside = _sides(cells)
    chosen = _minimum_cut(gains, inside, outside, _outline_costs(sides, faces, params))
    return shapely.union_all(cells[chosen])


def _cut(faces: Sequence[Face], doors: Sequence[Polygon], params: WallParameters) -> Cells:
    lines: list[Geometry] = [face.line(params.extension) for face in faces]
    left, bottom, right, top = shapely.total_bounds(lines)
    lines += _unseen_corners(faces, params)
    xs, ys = (
        np.arange(left, right + params.grid_spacing, params.grid_spacing),
        np.arange(bottom, top + params.grid_spacing, params.grid_spacing),
    )
    lines += [shapely.LineString([(x, ys[0]), (x, ys[-1])]) for x in xs]
    lines += [shapely.LineString([(xs[0], y), (xs[-1], y)]) for y in ys]
    lines += [slab(face.ends).exterior for face in faces] + [door.exterior for door in doors]
    noded = shapely.union_all(lines, grid_size=GRID)
    return shapely.orient_polygons(shapely.get_parts(shapely.polygonize([noded])))


def _unseen_corners(faces: Sequence[Face], params: WallParameters) -> Iterator[Geometry]:
    """Lines across the faces' free ends, so that a room closes where the view of it ends."""
    seen = np.array([face.line() for face in faces], object)
    for face in faces:
        across = np.outer([-params.extension, params.extension], face.normal)
        for end in face.ends:
            if shapely.dwithin(seen, shapely.Point(end), params.free_end).sum() == 1:
                yield shapely.LineString(end + across)


def _samples(cells: Cells) -> tuple[Floats, Ints]:
    """Points [n, 2], at least one in each cell, and the cell [n] that each is in."""
    bounds = shapely.bounds(cells)[:, None]
    points = bounds[..., :2] + LATTICE * (bounds[..., 2:] - bounds[..., :2])
    inside = shapely.contains_xy(cells[:, None], points[..., 0], points[..., 1])
    missed = ~inside.any(1)
    points[missed, 0] = shapely.get_coordinates(shapely.point_on_surface(cells[missed]))
    inside[missed, 0] = True
    return points[inside], inside.nonzero()[0]


def _sides(cells: Cells) -> tuple[Floats, Ints, Ints]:
    """All cells' sides [n, 2, 2], with the cell on the left of each and the one on its right.

    Beyond the last cell lies one more, numbered `len(cells)`.
    """
    rings, cell_of_ring = shapely.get_rings(cells, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    starts = np.flatnonzero(ring[:-1] == ring[1:])
    sides, left = np.stack([corners[starts], corners[starts + 1]], 1), cell_of_ring[ring[starts]]
    keys = np.rint(sides / GRID).astype(int).reshape(-1, 4).tolist()
    owners = dict(zip(map(tuple, keys), left, strict=True))
    return sides, left, np.array([owners.get((*key[2:], *key[:2]), len(cells)) for key in keys])


def _outline_costs(sides: Floats, faces: Sequence[Face], params: WallParameters) -> Floats:
    """[sides]: the cost of each as a room's outline, with the room on its left."""
    middles, vectors = sides.mean(1), sides[:, 1] - sides[:, 0]
    lengths = length_of(vectors)
    inward = -right_of(vectors) / lengths[:, None]
    rates = np.full(len(sides), params.unseen_cost)
    tree = shapely.STRtree(np.asarray(shapely.points(middles)))
    for face in faces:
        front, back = face.line(params.extension), face.line().offset_curve(-MIN_THICKNESS)
        for line, normal, rate in (
            (front, face.normal, params.seen_cost),
            (back, -face.normal, params.back_cost),
        ):
            on = tree.query(line, "dwithin", GRID)
            on = on[inward[on] @ normal > 0.9]
            at = (middles[on] @ face.along)[:, None]
            seen = ((at > face.spans[:, 0]) & (at < face.spans[:, 1])).any(1)
            rates[on] = np.minimum(rates[on], np.where(seen, rate, params.continued_cost))
    return rates * lengths


def _minimum_cut(gains: Floats, inside: Ints, outside: Ints, costs: Floats) -> Ints:
    """The cells with the greatest sum of gains, less the cost of the sides that leave them."""
    cells, sink, source = np.arange(len(gains)), len(gains), len(gains) + 1
    tails = np.concatenate([inside, np.where(gains > 0, source, cells)])
    heads = np.concatenate([outside, np.where(gains > 0, cells, sink)])
    capacities = np.ceil(np.concatenate([costs, abs(gains)]) / COST_UNIT).astype(np.int32)
    ends = (tails.astype(np.int32), heads.astype(np.int32))
    graph = sparse.csr_array((capacities, ends), shape=(source + 1, source + 1))
    residual = graph - maximum_flow(graph, source, sink).flow
    unsaturated = (residual > 0).astype(np.int8)
    return breadth_first_order(unsaturated, source, return_predecessors=False)[1:]
