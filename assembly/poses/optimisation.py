"""Adjusts a component's poses to its pairs, by robust least squares. Lengths are camera heights."""

from collections.abc import Sequence

import numpy as np

from floorplan.assembly.axes import QUARTER_TURN, main_axis
from floorplan.assembly.least_squares import ResidualBlock, solve_least_squares
from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.core.geometry import Floats, Ints, turned, wrap


def pair_errors(pairs: Sequence[PairPose], poses: Floats) -> Floats:
    """[pairs, 3]: each pair's `a_from_b` as `poses` [cameras, 3] have it, less as measured."""
    ends, measured = _arrays(pairs)
    return _errors(poses[ends], measured)


def pair_residuals(
    pairs: Sequence[PairPose], unknowns: Ints, params: PoseParameters, sigma_factor: float = 1.0
) -> ResidualBlock:
    """`unknowns` [cameras, 3] are the poses. `sigma_factor` multiplies the pairs' deviations."""
    ends, measured = _arrays(pairs)
    information = np.reshape([pair.information for pair in pairs], (-1, 3, 3))
    roots = np.linalg.cholesky(information) / sigma_factor

    def residuals(poses: Floats) -> Floats:
        return np.einsum("ni,nij->nj", _errors(poses.reshape(-1, 2, 3), measured), roots)

    return ResidualBlock(unknowns[ends].reshape(-1, 6), residuals, params.pair_loss_scale)


def optimised_poses(
    component: list[int],
    pairs: Sequence[PairPose],
    poses: Floats,
    axes: Floats,
    params: PoseParameters,
) -> Floats:
    """`poses` [cameras, 3], with the component's moved to agree best with its pairs.

    Rooms are also drawn to one direction, under the robust loss, which stops headings from
    drifting along a chain of rooms. `axes` [cameras] is each room's, in its camera's frame.
    """
    unknowns = np.arange(poses.size).reshape(-1, 3)
    common = main_axis(axes[component] + poses[component, 2], np.ones(len(component)))

    def off_axis(headings: Floats) -> Floats:
        return wrap(axes[component, None] + headings - common, QUARTER_TURN) / params.axis_sigma

    square = ResidualBlock(unknowns[component, 2:], off_axis, params.pair_loss_scale)
    return solve_least_squares(poses, [pair_residuals(pairs, unknowns, params), square])


def _arrays(pairs: Sequence[PairPose]) -> tuple[Ints, Floats]:
    """Each pair's two cameras [pairs, 2], and its pose [pairs, 3]."""
    ends = np.array([(pair.a, pair.b) for pair in pairs], int).reshape(-1, 2)
    poses = [(pair.a_from_b.x, pair.a_from_b.y, pair.a_from_b.heading) for pair in pairs]
    return ends, np.reshape(poses, (-1, 3))


def _errors(poses: Floats, measured: Floats) -> Floats:
    a, b = poses[:, 0], poses[:, 1]
    shift = turned(b[:, :2] - a[:, :2], -a[:, 2]) - measured[:, :2]
    return np.column_stack([shift, wrap(b[:, 2] - a[:, 2] - measured[:, 2])])
