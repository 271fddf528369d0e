"""How sure the views are that a point is open floor. Lengths are in metres."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from floorplan.assembly.dimensions import MIN_THICKNESS
from floorplan.assembly.views import View
from floorplan.assembly.walls.faces import Face
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.assembly.walls.segments import Segment
from floorplan.core.geometry import Floats, length_of


def openness(
    points: Floats, views: Sequence[View], faces: Sequence[Face], params: WallParameters
) -> Floats:
    """Points [n, 2] to [n], from -1 within a wall to 1 on open floor.

    Each view votes with its walls moved onto the merged faces, so that views which differ by a few
    centimetres do not eat into each other's walls.
    """
    observed: defaultdict[View, list[tuple[Segment, Face]]] = defaultdict(list)
    for face in faces:
        for segment in face.segments:
            observed[segment.view].append((segment, face))

    votes = np.full(len(points), params.unseen_vote * params.unseen_weight)
    weights = np.full(len(points), params.unseen_weight)
    x, y = points.T.copy()
    for view in views:
        left, bottom, right, top = np.add(view.bounds, [-0.5, -0.5, 0.5, 0.5])
        near = np.flatnonzero((x > left) & (x < right) & (y > bottom) & (y < top))
        vote = _votes(points.take(near, 0), view, observed[view], params)
        votes[near] += vote
        weights[near] += abs(vote)
    return votes / weights


def _votes(
    points: Floats, view: View, observed: list[tuple[Segment, Face]], params: WallParameters
) -> Floats:
    """[n], signed weights: positive short of the view's wall, negative just behind it."""
    # A column on no face gets a wall across its ray.
    normals, offsets = -view.rays, -(view.points * view.rays).sum(1)
    straight = np.zeros(len(offsets), bool)
    for segment, face in observed:
        normals[segment.columns], offsets[segment.columns] = face.normal, face.offset
        straight[segment.columns] = True

    columns = view.columns_of(points)
    ahead = np.einsum("ni,ni->n", points, normals.take(columns, 0)) - offsets[columns]
    # A ray that grazes its face may meet it far from where the network put the wall.
    ranges = length_of(points - view.position)
    beyond = ranges - view.depth[columns]
    credible = beyond < 0.3 + 3 * view.error[columns]
    within_wall = straight[columns] & (ahead > -MIN_THICKNESS)
    weights = np.where(straight, 1, params.loose_weight) / (view.error + params.pose_sigma) ** 2
    # However vague a wall is, the floor well short of it is open, unless it is only glimpsed.
    weight = np.maximum(
        weights[columns],
        params.min_open_weight * (beyond < -params.open_sigmas * view.error[columns]),
    )
    own = view.own_depth[columns]
    weight *= (own == view.depth[columns]) | (ranges < own) | (ahead < 0)
    return credible * weight * np.where(ahead > 0, 1, -params.wall_weight * within_wall)
