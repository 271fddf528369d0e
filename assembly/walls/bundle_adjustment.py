"""Adjusts a floor's cameras and walls together. Lengths are in metres.

Each wall face is one unknown line, shared by all the views of it. Square faces keep their
direction, and slanted ones are free to turn. The two faces of a wall between rooms are drawn to one
thickness, the home's own, which ties together rooms that see little of each other.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from statistics import median

import numpy as np

from floorplan.assembly.dimensions import USUAL_THICKNESS
from floorplan.assembly.least_squares import ResidualBlock, prior, solve_least_squares
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.poses.optimisation import pair_residuals
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.assembly.views import View
from floorplan.assembly.walls.faces import Face, find_faces
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.assembly.walls.segments import Segment
from floorplan.core.geometry import Floats, Ints, Pose, direction, turned, weighted_mean


def bundle_adjusted(
    views: dict[int, View], links: Sequence[PairPose], unit: float, all_params: Parameters
) -> dict[int, View]:
    """`links` name cameras by the keys of `views`, and measure in `unit` metres."""
    params = all_params.walls
    if len(views) < 2 or not (faces := find_faces(views.values(), params)):
        return views
    # A camera is x, y, heading and the log of a factor on its height. A face is a shift and a turn.
    cameras = np.arange(4 * len(views)).reshape(-1, 4)
    walls = cameras.size + np.arange(2 * len(faces)).reshape(-1, 2)
    start, thickness = np.zeros(cameras.size + walls.size + 1), walls[-1:, -1] + 1
    start[cameras[:, :3]] = [
        view.floor_from_camera.scaled(1 / unit).vector for view in views.values()
    ]
    by_key = np.zeros((max(views) + 1, 4), int)
    by_key[list(views)] = cameras

    slanted = np.array([face.is_slanted for face in faces])
    terms = [
        _wall_residuals(
            faces, dict(zip(views.values(), cameras, strict=True)), walls, unit, params
        ),
        _thickness_residuals(faces, walls[:, 0], int(thickness[0]), params),
        pair_residuals(links, by_key[:, :3], all_params.poses, params.pair_sigma_factor),
        prior(cameras[:, 3], 0, params.height_sigma, params.loss_scale),
        prior(walls[slanted, 1], 0, params.slant_sigma),
        prior(walls[~slanted, 1], 0, params.square_sigma),
        prior(thickness, 0, params.thickness_prior_sigma),
    ]
    solved = solve_least_squares(start, terms)[cameras]
    # Every error shrinks with the whole floor, so its size is put back: the usual height is given.
    factors = np.exp(solved[:, 3])
    usual = float(np.median(factors))
    return {
        key: replace(
            view,
            floor_from_camera=Pose(*pose).scaled(unit / usual),
            height=view.height * factor / usual,
        )
        for (key, view), pose, factor in zip(views.items(), solved[:, :3], factors, strict=True)
    }


def _wall_residuals(
    faces: list[Face], cameras: dict[View, Ints], walls: Ints, unit: float, params: WallParameters
) -> ResidualBlock:
    """How far each measured point lies off its face."""
    rows = [
        ([*cameras[segment.view], *wall], point, error, face.ends, face.bearing)
        for face, wall in zip(faces, walls, strict=True)
        for segment in face.segments
        for point, error in _measured(segment, face, params)
    ]
    unknowns, points, errors, ends, bearings = map(np.array, zip(*rows, strict=True))
    middles = ends.mean(1)

    def residuals(x: Floats) -> Floats:
        placed = unit * x[:, :2] + np.exp(x[:, 3:4]) * turned(points, x[:, 2])
        ahead = ((placed - middles) * direction(bearings + x[:, 5])).sum(1)
        return ((ahead - x[:, 4]) / errors)[:, None]

    return ResidualBlock(unknowns, residuals, params.loss_scale)


def _measured(segment: Segment, face: Face, params: WallParameters) -> list[tuple[Floats, float]]:
    """Points of a segment in its camera's frame, each with its error across the wall."""
    view, count = segment.view, len(segment.columns)
    pieces = np.array_split(
        segment.columns, min(max(count // params.columns_per_point, 1), params.points_per_segment)
    )
    share = math.sqrt(len(pieces) * max(1, params.independent_columns / count))
    across = view.error * np.maximum(-view.rays @ face.normal, 0.5)
    return [
        (
            view.height * weighted_mean(view.layout.room.points[piece], view.error[piece] ** -2),
            share * median(across[piece].tolist()),
        )
        for piece in pieces
    ]


def _thickness_residuals(
    faces: list[Face], shifts: Ints, thickness: int, params: WallParameters
) -> ResidualBlock:
    """How much thicker than the home's own each wall between rooms is."""
    walls = [
        (i, j)
        for (i, one), (j, other) in combinations(enumerate(faces), 2)
        if one.opposes(other)
        and 0 < one.offset + other.offset < params.max_plain_thickness
        and one.beside(other) > params.min_wall_overlap
    ]
    excess = np.array([faces[i].offset + faces[j].offset - USUAL_THICKNESS for i, j in walls])
    unknowns = np.array([(shifts[i], shifts[j], thickness) for i, j in walls])

    def residuals(x: Floats) -> Floats:
        return (excess + x[:, 0] + x[:, 1] - x[:, 2])[:, None] / params.thickness_sigma

    return ResidualBlock(unknowns, residuals, params.loss_scale)
