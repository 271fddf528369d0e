"""Robust sparse least squares, for residuals that each depend on a few unknowns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from floorplan.core.geometry import Floats, Ints

TOLERANCE = 1e-3  # of a step: about a millimetre, or a twentieth of a degree
MAX_ITERATIONS = 12  # a robust loss converges slowly when a residual is half an outlier
NUDGE = 1e-6  # of the finite differences that give the Jacobian
DAMPING = 1e-3  # fixes the gauge, and any unknown that no residual constrains
MAX_DENSE = 200  # unknowns; so few are solved in less time than a sparse matrix takes to build


@dataclass(frozen=True, eq=False)
class ResidualBlock:
    """n measurements of one kind."""

    unknowns: Ints  # [n, k]: the ones that each depends on
    residuals: Callable[[Floats], Floats]  # their values [n, k] to [n, m], in standard deviations
    loss_scale: float = math.inf  # the chi-square at which a measurement has half its weight


def prior(
    unknowns: Ints, value: float, deviation: float, loss_scale: float = math.inf
) -> ResidualBlock:
    """A prior on each of these unknowns."""
    return ResidualBlock(unknowns.reshape(-1, 1), lambda x: (x - value) / deviation, loss_scale)


def gauss_newton(start: Floats, step_at: Callable[[Floats], Floats]) -> Floats:
    """Iteratively reweighted, until it converges. `step_at` solves the normal equations."""
    x = start
    for _ in range(MAX_ITERATIONS):
        x = x - (step := step_at(x))
        if abs(step).max() < TOLERANCE:
            break
    return x


def solve_least_squares(start: Floats, blocks: Sequence[ResidualBlock]) -> Floats:
    """From `start`, of any shape, whose flattened values the blocks index."""
    if not (blocks := [block for block in blocks if len(block.unknowns)]):
        return start
    used = np.unique(np.concatenate([block.unknowns.ravel() for block in blocks]))
    blocks = [replace(block, unknowns=np.searchsorted(used, block.unknowns)) for block in blocks]

    def step_at(x: Floats) -> Floats:
        parts, count = [_linearised(block, x) for block in blocks], len(x)
        rows, columns, values, at, slopes = map(np.concatenate, zip(*parts, strict=True))
        gradient = np.bincount(at, slopes, count)
        if count <= MAX_DENSE:
            dense = np.bincount(rows * count + columns, values, count**2).reshape(count, count)
            return np.linalg.solve(dense + DAMPING * np.eye(count), gradient)
        normal = sparse.csc_array((values, (rows, columns)), shape=(count, count))
        return spsolve(normal + DAMPING * sparse.eye_array(count), gradient)

    solved = start.astype(float)
    solved.flat[used] = gauss_newton(solved.flat[used], step_at)
    return solved


def _linearised(block: ResidualBlock, x: Floats) -> list[NDArray[Any]]:
    """The block's entries of the normal matrix (rows, columns, values) and of the gradient."""
    values, count = x[block.unknowns], block.unknowns.shape[1]
    residuals = block.residuals(values)
    nudged = np.stack([block.residuals(values + nudge) for nudge in NUDGE * np.eye(count)], 1)
    slopes = (nudged - residuals[:, None]) / NUDGE  # [n, k, m]
    weighted = slopes / (1 + (residuals**2).sum(1) / block.loss_scale)[:, None, None]
    rows, columns = block.unknowns.repeat(count, 1), np.tile(block.unknowns, count)
    parts = rows, columns, weighted @ slopes.mT, block.unknowns, weighted @ residuals[..., None]
    return [part.ravel() for part in parts]
