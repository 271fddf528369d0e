"""Paints an atlas: each point from the panorama that sees it best, fading into the next best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from floorplan.core.geometry import (
    Floats,
    Ints,
    Pixels,
    Pose,
    bearing_of,
    cast,
    column_at,
    column_bearings,
)
from floorplan.core.plan import Camera, Floor
from floorplan.core.sampling import sample_rays
from floorplan.core.shapes import polygons_of, sides_of
from floorplan.core.threads import in_threads
from floorplan.export.dollhouse.atlas import CELL, Atlas, Chart

FLOOR_COLOUR, WALL_COLOUR, CUT_COLOUR = (176, 142, 104), (232, 230, 224), (88, 94, 102)
LIGHT = np.array([0.36, -0.48, 0.8])  # shades what no panorama saw, since the model is unlit
RAYS, RANGE = 720, 9.0  # by which a camera's sight is traced, and how far in metres
ON_THRESHOLD = 0.3  # metres from a door within which a camera sees both sides of it
INTO_WALL = 0.2  # metres that sight is carried on, over thresholds and the charts' margins
TOO_NEAR = 1.2  # metres; a nearer view shows no more, and its errors of position grow
TRIPOD = 0.35  # of a camera's height: the radius of floor that the tripod hides
SHARPNESS = 8  # the power of a view's merit that is its share
MIN_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class _Cells:
    """Those of the charts that face into rooms."""

    points: Floats  # [n, 3]
    normals: Floats  # [n, 3]
    chart: Ints  # [n]
    at: Ints  # [n, 2], across and down the atlas

    @classmethod
    def of(cls, atlas: Atlas) -> _Cells:
        parts = []
        for number, (chart, corner) in enumerate(zip(atlas.charts, atlas.corners, strict=True)):
            at = np.indices(chart.cells if chart.is_seen else (0, 0)).reshape(2, -1).T
            points = chart.origin + (at + 0.5) * CELL @ chart.axes
            parts.append((points, chart.normal + 0 * points, np.full(len(at), number), corner + at))
        points, normals, charts, at = map(np.concatenate, zip(*parts, strict=True))
        return cls(points.astype(np.float32), normals.astype(np.float32), charts, at)


@dataclass(frozen=True, eq=False)
class _Patch:
    """What one panorama gives to one chart."""

    low: Ints  # [2], the atlas's cells from here up to `high`
    high: Ints
    weights: Floats  # by cell
    colours: Pixels  # by texel, times their weights


def painted(atlas: Atlas, floor: Floor, pictures: Mapping[Camera, bytes]) -> Pixels:
    """[rows, columns, 3], RGB. `pictures` are JPEGs."""
    cells, (across, down) = _Cells.of(atlas), atlas.cells
    sums = np.zeros((down * CELL, across * CELL, 3), np.uint8)
    covered = np.zeros((down, across), np.float32)
    merits = list(in_threads(lambda camera: _merits(cells, camera, floor), pictures))
    shares = _shares(merits, len(cells.chart))
    views = zip(pictures.items(), shares, strict=True)
    for patches in in_threads(lambda view: _patches(atlas, cells, *view[0], *view[1]), views):
        for patch in patches:
            covered[_window(patch.low, patch.high)] += patch.weights
            _add(sums[_window(patch.low, patch.high, CELL)], patch.colours)

    for chart, corner in zip(atlas.charts, atlas.corners, strict=True):
        texels = sums[_window(corner, corner + chart.cells, CELL)]
        known = covered[_window(corner, corner + chart.cells)]
        if known.min() < 0.99:
            usual = (
                np.divide(cv2.mean(texels)[:3], known.mean())
                if known.any()
                else _plain(chart, atlas.floor_faces)
            )
            _add(texels, _weighted(np.full_like(texels, usual.clip(0, 255)), 1 - known))
    return np.asarray(cv2.cvtColor(sums, cv2.COLOR_BGR2RGB), np.uint8)


def _patches(
    atlas: Atlas, cells: _Cells, camera: Camera, jpeg: bytes, seen: Ints, share: Floats
) -> list[_Patch]:
    """Of the cells that are `seen`, of each of which the camera has a `share`."""
    flags = cv2.IMREAD_REDUCED_COLOR_2
    decoded = cv2.imdecode(np.frombuffer(jpeg, np.uint8), flags) if len(seen) else None
    if decoded is None:
        return []
    picture, charts, patches = np.asarray(decoded, np.uint8), cells.chart[seen], []
    for number in np.unique(charts):
        at = cells.at[seen[charts == number]]
        chart, corner = atlas.charts[number], atlas.corners[number]
        low = np.maximum(at.min(0) - 1, corner)
        high = np.minimum(at.max(0) + 2, corner + chart.cells)
        weights = np.zeros((high - low)[::-1], np.float32)
        weights[*(at - low).T[::-1]] = share[charts == number]
        colours = _seen_from(camera, picture, chart, low - corner, high - corner)
        patches.append(_Patch(low, high, weights, _weighted(colours, weights)))
    return patches


def _merits(cells: _Cells, camera: Camera, floor: Floor) -> tuple[Ints, Floats]:
    """The cells that a camera sees, and how well: near, squarely, and all of their wall."""
    pose = camera.floor_from_camera
    offsets = cells.points - np.array([pose.x, pose.y, camera.height], np.float32)
    level = np.hypot(offsets[:, 0], offsets[:, 1])
    facing = -np.einsum("ij,ij->i", offsets, cells.normals)
    near = np.flatnonzero((level < RANGE) & (facing > 0.02))
    beyond = level[near] - _sight(camera, floor)[column_at(bearing_of(offsets[near]), RAYS)]
    is_floor = cells.normals[near, 2] > 0.5
    # Seen aslant, a wall lies farther behind the ray that meets it. Its far side faces away.
    slack = INTO_WALL + np.where(is_floor, 0, 0.02 * level[near] ** 2 / facing[near]).clip(max=1)
    seen, beyond, is_floor = near[beyond < slack], beyond[beyond < slack], is_floor[beyond < slack]

    distance = np.hypot(level[seen], offsets[seen, 2])
    merit = facing[seen] / distance / (distance**2 + TOO_NEAR**2)
    clear = (level[seen] / (TRIPOD * camera.height)).clip(0.2, 1) ** 4
    merit *= np.where(is_floor, clear * np.where(beyond > 0, 0.1, 1), 1)
    # Two views put furniture in two places, so one view should have the whole of a wall.
    of_chart = np.bincount(cells.chart[seen], merit)[cells.chart[seen]]
    return seen, np.where(is_floor, merit, merit * of_chart)


def _sight(camera: Camera, floor: Floor) -> Floats:
    """[RAYS], by bearing on the floor. Doors count as shut, since their leaves are not known."""
    here = camera.point
    around = [door.footprint(0.1) for door in floor.doors if door.line.dwithin(here, ON_THRESHOLD)]
    walls = floor.walls.intersection(here.buffer(RANGE, quad_segs=2))
    sides = map(sides_of, polygons_of(walls.difference(shapely.union_all([here, *around]))))
    ends = np.concatenate([np.empty((0, 2, 2)), *sides]) - [here.x, here.y]
    return cast(ends, column_bearings(RAYS)).min(1, initial=RANGE)


def _shares(merits: Sequence[tuple[Ints, Floats]], count: int) -> list[tuple[Ints, Floats]]:
    """Each view's cells, and its share of each. The shares of a cell sum to 1."""
    best, total, kept = np.zeros(count), np.zeros(count), []
    for seen, merit in merits:
        best[seen] = np.maximum(best[seen], merit)
    for seen, merit in merits:
        share = (merit / best[seen]) ** SHARPNESS - MIN_SHARE
        kept.append((seen[share > 0], share[share > 0]))
        total[seen] += share.clip(0)
    return [(seen, share / total[seen]) for seen, share in kept]


def _seen_from(camera: Camera, picture: Pixels, chart: Chart, low: Ints, high: Ints) -> Pixels:
    """The texels of a chart's cells, from `low` [2] up to `high`."""
    pose = camera.floor_from_camera
    across, down = (
        np.arange(a * CELL, b * CELL, dtype=np.float32) + 0.5
        for a, b in zip(low, high, strict=True)
    )
    origin = [*pose.inverse().apply(chart.origin[:2]), chart.origin[2] - camera.height]
    axes = np.c_[Pose(heading=-pose.heading).apply(chart.axes[:, :2]), chart.axes[:, 2]]
    x, y, z = (
        np.add.outer(float(start) + down * float(step_down), across * float(step_across))
        for start, step_across, step_down in zip(origin, *axes, strict=True)
    )
    return sample_rays(picture, x, y, z)


def _add(texels: Pixels, colours: Pixels) -> None:
    """In place, and up to white."""
    texels[:] = cv2.add(texels, colours)


def _weighted(colours: Pixels, weights: Floats) -> Pixels:
    """`weights` are by cell."""
    by_cell = cv2.merge([(weights * 255).round().clip(0, 255).astype(np.uint8)] * 3)
    smooth = cv2.resize(by_cell, None, fx=CELL, fy=CELL, interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.multiply(colours, smooth, scale=1 / 255), np.uint8)


def _window(low: Ints, high: Ints, size: int = 1) -> tuple[slice, slice]:
    return slice(low[1] * size, high[1] * size), slice(low[0] * size, high[0] * size)


def _plain(chart: Chart, floor_faces: int) -> Floats:
    """[3], BGR."""
    is_top = chart.normal[2] > 0.5
    colour = (
        WALL_COLOUR
        if not is_top
        else FLOOR_COLOUR
        if chart.is_seen or chart.faces[0] < floor_faces
        else CUT_COLOUR
    )
    return np.array(colour[::-1]) * (0.84 + 0.2 * chart.normal @ LIGHT)
