"""One panorama's room against its annotation, by the measures of LGT-Net's tables."""

import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean, median

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.geometry import Floats, bearing_of, column_bearings, length_of, wrap
from floorplan.core.observations import RoomLayout
from floorplan.core.shapes import rings_of, sides_of
from floorplan.datasets.corner_lists import SUBSETS
from floorplan.datasets.prisms import Prism
from floorplan.datasets.shots import Outline
from floorplan.datasets.tours import NOMINAL_HEIGHT
from floorplan.evaluation.manhattan import manhattan
from floorplan.evaluation.tables import Row, Tables, summary

COLUMNS, ROWS = 1024, 512  # of the picture in which pixels are counted
DELTA = 1.25
STRAIGHT = 1e-3  # camera heights; a point this near the line between its neighbours is no corner
CORNER_GROUPS = ("4 corners", "6 corners", "8 corners", "10 or more", "odd")
GROUPS = (*CORNER_GROUPS, *SUBSETS.values(), "all")
SLOPES = np.tan(math.pi * ((np.arange(ROWS) + 0.5) / ROWS - 0.5))[:, None]  # of each row's ray

# The groups that a panorama counts in, and its figures without and with the Manhattan step.
Score = tuple[tuple[str, ...], Row, Row]


def compare(found: Prism, truth: Prism, has_corners: bool) -> Row:
    iou_2d, iou_3d = found.ious(truth)
    (depth, surface), (true_depth, true_surface) = _view(found), _view(truth)
    return {
        "iou_2d": iou_2d,
        "iou_3d": iou_3d,
        "rmse_m": NOMINAL_HEIGHT * math.sqrt(((depth - true_depth) ** 2).mean()),
        "delta_1": (np.maximum(depth / true_depth, true_depth / depth) < DELTA).mean(),
        "corner_error_pct": corner_error(found, truth) if has_corners else None,
        "pixel_error_pct": 100 * (surface != true_surface).mean(),
    }


def _corners(room: Prism) -> Floats:
    return rings_of(Polygon(shapely.get_exterior_ring(room.polygon.simplify(STRAIGHT))))[0]


def _view(room: Prism) -> tuple[Floats, Floats]:
    """Each pixel's distance [ROWS, COLUMNS], and what it shows: ceiling -1, wall 0, floor 1."""
    wall, _ = Outline(sides_of(room.polygon)).cast(column_bearings(COLUMNS))
    plane = np.where(SLOPES > 0, 1, 1 - room.ceiling) / SLOPES
    return np.minimum(wall, plane) * np.hypot(1, SLOPES), np.sign(SLOPES) * (plane < wall)


def corner_error(found: Prism, truth: Prism) -> float | None:
    """In percent of the picture's diagonal. It exists only where the numbers of corners agree."""
    count = len(_corners(truth))
    if len(_corners(found)) != count:
        return None

    def angles(room: Prism) -> Floats:
        corners = _corners(room)
        dips = np.arctan2(np.array([[1], [1 - room.ceiling]]), length_of(corners))
        return np.stack(np.broadcast_arrays(bearing_of(corners), dips), -1)

    pairings = (np.roll(angles(found), shift, 1) for shift in range(count))
    radians = min(length_of(wrap(pairing - angles(truth))).mean() for pairing in pairings)
    return float(100 * radians * COLUMNS / math.tau / math.hypot(COLUMNS, ROWS))


def score_layout(layout: RoomLayout, truth: Prism, cuboid: bool, subset: str = "") -> Score:
    count = len(_corners(truth))
    group = "odd" if count % 2 else "10 or more" if count >= 10 else f"{count} corners"
    plain = compare(Prism(Polygon(layout.room.points), layout.ceiling), truth, has_corners=False)
    squared = compare(Prism(manhattan(layout.room, cuboid), layout.ceiling), truth, True)
    return (group, *filter(None, [subset]), "all"), plain, squared


def layout_tables(scores: Iterable[Score]) -> Tables:
    rows: dict[str, dict[str, list[Row]]] = {
        name: defaultdict(list) for name in ("layout", "layout_manhattan")
    }
    for groups, *both in scores:
        for table, row in zip(rows.values(), both, strict=True):
            for group in groups:
                table[group].append(row)
    return {
        name: {group: _means(table[group]) for group in GROUPS if group in table}
        for name, table in rows.items()
    }


def _means(rows: list[Row]) -> Row:
    means = {name: summary((row[name] for row in rows), fmean) for name in rows[0]}
    extra = {
        "iou_2d_median": summary((row["iou_2d"] for row in rows), median),
        "same_corners": sum(row["corner_error_pct"] is not None for row in rows),
    }
    return {"panoramas": len(rows), **means, **extra}
