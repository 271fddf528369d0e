"""One panorama's room against its annotation, by the measures of LGT-Net's tables."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.geometry import Floats, bearing_of, column_bearings, length_of, wrap
from floorplan.core.observations import RoomLayout
from floorplan.core.shapes import rings_of, sides_of
from floorplan.datasets.shots import Outline
from floorplan.datasets.tours import NOMINAL_HEIGHT
from floorplan.evaluation.manhattan import manhattan
from floorplan.evaluation.tables import Row, Tables, summary

COLUMNS, ROWS = 1024, 512  # of the picture in which pixels are counted
DELTA = 1.25
STRAIGHT = 1e-3  # camera heights; a point this near the line between its neighbours is no corner
CORNER_GROUPS = ("4 corners", "6 corners", "8 corners", "10 or more", "odd")
SLOPES = np.tan(math.pi * ((np.arange(ROWS) + 0.5) / ROWS - 0.5))[:, None]  # of each row's ray


@dataclass(frozen=True, eq=False)
class Prism:
    """A room about its camera, in camera heights."""

    polygon: Polygon
    ceiling: float  # above the floor

    @cached_property
    def corners(self) -> Floats:
        return rings_of(Polygon(shapely.get_exterior_ring(self.polygon.simplify(STRAIGHT))))[0]

    @cached_property
    def view(self) -> tuple[Floats, Floats]:
        """Each pixel's distance [ROWS, COLUMNS], and what it shows: ceiling -1, wall 0, floor 1."""
        wall, _ = Outline(sides_of(self.polygon)).cast(column_bearings(COLUMNS))
        plane = np.where(SLOPES > 0, 1, 1 - self.ceiling) / SLOPES
        return np.minimum(wall, plane) * np.hypot(1, SLOPES), np.sign(SLOPES) * (plane < wall)


def compare(found: Prism, truth: Prism, has_corners: bool) -> Row:
    both = found.polygon.intersection(truth.polygon).area
    volume = both * min(found.ceiling, truth.ceiling)
    volumes = found.polygon.area * found.ceiling + truth.polygon.area * truth.ceiling
    (depth, surface), (true_depth, true_surface) = found.view, truth.view
    return {
        "iou_2d": both / (found.polygon.area + truth.polygon.area - both),
        "iou_3d": volume / (volumes - volume),
        "rmse_m": NOMINAL_HEIGHT * math.sqrt(((depth - true_depth) ** 2).mean()),
        "delta_1": (np.maximum(depth / true_depth, true_depth / depth) < DELTA).mean(),
        "corner_error_pct": corner_error(found, truth) if has_corners else None,
        "pixel_error_pct": 100 * (surface != true_surface).mean(),
    }


def corner_error(found: Prism, truth: Prism) -> float | None:
    """In percent of the picture's diagonal. It exists only where the numbers of corners agree."""
    if len(found.corners) != len(truth.corners):
        return None

    def angles(room: Prism) -> Floats:
        dips = np.arctan2(np.array([[1], [1 - room.ceiling]]), length_of(room.corners))
        return np.stack(np.broadcast_arrays(bearing_of(room.corners), dips), -1)

    pairings = (np.roll(angles(found), shift, 1) for shift in range(len(truth.corners)))
    radians = min(length_of(wrap(pairing - angles(truth))).mean() for pairing in pairings)
    return float(100 * radians * COLUMNS / math.tau / math.hypot(COLUMNS, ROWS))


def score_layout(layout: RoomLayout, truth: Prism, cuboid: bool) -> tuple[str, Row, Row]:
    """The truth's group, and the figures without and with the Manhattan step."""
    count = len(truth.corners)
    group = "odd" if count % 2 else "10 or more" if count >= 10 else f"{count} corners"
    plain = compare(Prism(Polygon(layout.room.points), layout.ceiling), truth, has_corners=False)
    squared = compare(Prism(manhattan(layout.room, cuboid), layout.ceiling), truth, True)
    return group, plain, squared


def layout_tables(scores: Iterable[tuple[str, Row, Row]]) -> Tables:
    rows: dict[str, dict[str, list[Row]]] = {
        name: defaultdict(list) for name in ("layout", "layout_manhattan")
    }
    for group, *both in scores:
        for table, row in zip(rows.values(), both, strict=True):
            table[group].append(row)
            table["all"].append(row)
    return {
        name: {group: _means(table[group]) for group in (*CORNER_GROUPS, "all") if group in table}
        for name, table in rows.items()
    }


def _means(rows: list[Row]) -> Row:
    means = {name: summary((row[name] for row in rows), fmean) for name in rows[0]}
    extra = {
        "iou_2d_median": summary((row["iou_2d"] for row in rows), median),
        "same_corners": sum(row["corner_error_pct"] is not None for row in rows),
    }
    return {"panoramas": len(rows), **means, **extra}
