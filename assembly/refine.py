"""Adjusts all of a group's poses together, by robust least squares."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from floorplan.assembly.axes import QUARTER_TURN, main_axis
from floorplan.assembly.pair_pose import PairPose
from floorplan.geometry import Floats, right_of, turned, wrap

STEPS = 5
HALF_WEIGHT_MISFIT = 10.0  # chi-square at which a pair has half its say
AXIS_ERROR = math.radians(0.35)  # of one room's wall direction
OTHER_AXIS = math.radians(2.3)  # well past this, a room stands at an angle of its own
DAMPING = 1e-3  # holds the frame still, which no pair does


def pair_errors(pairs: Sequence[PairPose], poses: Floats) -> Floats:
    """[pairs, 3]: each pair's `a_from_b` as `poses` [cameras, 3] have it, less as measured."""
    a, b = poses[[pair.a for pair in pairs]], poses[[pair.b for pair in pairs]]
    measured = np.array([pair.a_from_b.vector for pair in pairs])
    shift = turned(b[:, :2] - a[:, :2], -a[:, 2]) - measured[:, :2]
    return np.column_stack([shift, wrap(b[:, 2] - a[:, 2] - measured[:, 2])])


def refined(group: list[int], pairs: Sequence[PairPose], poses: Floats, axes: Floats) -> Floats:
    """`poses` [cameras, 3], with the group's moved to agree best with its pairs.

    Rooms whose walls run nearly alike are also drawn to one direction, which stops headings from
    drifting along a chain of rooms. `axes` [cameras] is each room's, in its camera's frame.
    """
    poses = poses.copy()
    if not pairs:
        return poses
    information = np.array([pair.information for pair in pairs])
    for _ in range(STEPS):
        errors, jacobian = pair_errors(pairs, poses), _jacobian(pairs, poses)
        misfit = np.einsum("ni,nij,nj->n", errors, information, errors)
        blocks = information / (1 + misfit / HALF_WEIGHT_MISFIT)[:, None, None]
        count = np.arange(len(pairs) + 1)
        weighted = jacobian.T @ sparse.bsr_array((blocks, count[:-1], count))

        walls = axes[group] + poses[group, 2]
        off_axis, pull = np.zeros_like(poses), np.zeros_like(poses)
        off_axis[group, 2] = wrap(walls - main_axis(walls, np.ones(len(group))), QUARTER_TURN)
        pull[group, 2] = AXIS_ERROR**-2 / (1 + (off_axis[group, 2] / OTHER_AXIS) ** 2) ** 2

        normal = weighted @ jacobian + sparse.diags_array(pull.ravel() + DAMPING)
        gradient = weighted @ errors.ravel() + (pull * off_axis).ravel()
        poses -= spsolve(normal.tocsc(), gradient).reshape(-1, 3)
    return poses


def _jacobian(pairs: Sequence[PairPose], poses: Floats) -> sparse.csr_array:
    """Of the flattened `pair_errors`, by the flattened poses."""
    ends = np.array([(pair.a, pair.b) for pair in pairs])
    a, b = poses[ends[:, 0]], poses[ends[:, 1]]
    by_b = np.zeros((len(pairs), 3, 3))
    by_b[:, :2, :2] = turned(np.eye(2), -a[:, 2:]).mT
    by_b[:, 2, 2] = 1
    by_a = -by_b
    by_a[:, :2, 2] = -right_of(turned(b[:, :2] - a[:, :2], -a[:, 2]))
    blocks = np.stack([by_a, by_b], 1).reshape(-1, 3, 3)
    layout = (blocks, ends.ravel(), np.arange(0, len(blocks) + 1, 2))
    return sparse.bsr_array(layout, shape=(3 * len(pairs), poses.size)).tocsr()
