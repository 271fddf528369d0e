"""A floor's walls, which are one shape in the plan, cut into straight runs. Metres."""

import math

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from floorplan.core.geometry import Floats, bearing_of, cast, right_of
from floorplan.core.shapes import polygons_of, sides_of

MAX_THICKNESS = 0.8  # more, behind a face, is the length of another wall
MIN_RUN = 0.4
SLIVER = 0.01  # half the width of a piece that is no wall of its own
GRID = 0.0001
PROBES = np.linspace(0.1, 0.9, 7)  # shares of a face's length, at which its wall is measured


def straight_runs(walls: MultiPolygon) -> list[Polygon]:
    """They cover the walls and do not overlap. The longest face takes its wall first."""
    sides = np.concatenate([sides_of(part) for part in polygons_of(walls.simplify(0.001))])
    runs, rest = [], shapely.set_precision(walls, GRID)
    for ends in sorted(sides, key=lambda ends: -math.dist(*ends)):
        if (length := math.dist(*ends)) < MIN_RUN:
            break
        inward = -right_of(ends[1] - ends[0]) / length
        if (thickness := _thickness(ends, inward, sides)) < min(length, MAX_THICKNESS):
            strip = Polygon([*(ends - inward * SLIVER), *(ends[::-1] + inward * thickness)])
            for piece in polygons_of(shapely.intersection(rest, strip, grid_size=GRID)):
                if piece.area > length * thickness / 4 and not piece.buffer(-SLIVER).is_empty:
                    runs.append(piece)
                    rest = MultiPolygon(
                        polygons_of(shapely.difference(rest, piece, grid_size=GRID))
                    )
    # What is left are corners, junctions and slivers. Each goes to the run that it touches most.
    for piece in polygons_of(rest):
        shared = shapely.area(shapely.intersection(np.array(runs, object), piece.buffer(SLIVER)))
        nearest = [runs[shared.argmax()]] if runs else []
        joined = polygons_of(shapely.union_all([*nearest, piece], grid_size=GRID))
        if nearest and len(joined) == 1:
            runs[shared.argmax()] = joined[0]
        elif not piece.buffer(-SLIVER / 10).is_empty:
            runs.append(piece)
    return polygons_of([run.simplify(GRID) for run in runs])


def _thickness(ends: Floats, inward: Floats, sides: Floats) -> float:
    spots = ends[0] + np.outer(PROBES, ends[1] - ends[0]) + inward * SLIVER
    depths = [cast(sides - spot, bearing_of(inward[None])).min() for spot in spots]
    return float(np.median(depths)) + SLIVER
