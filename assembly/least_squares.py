"""Robust sparse least squares, for residuals that each depend on a few unknowns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from floorplan.core.geometry import Floats, Ints

NUDGE = 1e-6  # by which an unknown is moved to find a slope
DAMPING = 1e-3  # holds still whatever no term does, such as the frame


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


def solve_least_squares(start: Floats, terms: Sequence[ResidualBlock], steps: int) -> Floats:
    """Gauss-Newton from `start`, of any shape, whose flattened values the terms index."""
    x = start.astype(float).ravel()
    terms = [term for term in terms if len(term.unknowns)]
    for _ in range(steps if terms else 0):
        parts = [_linearised(term, x) for term in terms]
        rows, columns, values, at, slopes = map(np.concatenate, zip(*parts, strict=True))
        normal = sparse.csc_array((values, (rows, columns)), shape=(len(x), len(x)))
        x -= spsolve(normal + DAMPING * sparse.eye_array(len(x)), np.bincount(at, slopes, len(x)))
    return x.reshape(start.shape)


def _linearised(term: ResidualBlock, x: Floats) -> list[NDArray[Any]]:
    """The term's entries of the normal matrix (rows, columns, values) and of the gradient."""
    values, count = x[term.unknowns], term.unknowns.shape[1]
    residuals = term.residuals(values)
    nudged = np.stack([term.residuals(values + nudge) for nudge in NUDGE * np.eye(count)], 1)
    slopes = (nudged - residuals[:, None]) / NUDGE  # [n, k, m]
    weighted = slopes / (1 + (residuals**2).sum(1) / term.loss_scale)[:, None, None]
    rows, columns = np.broadcast_arrays(term.unknowns[:, :, None], term.unknowns[:, None])
    parts = rows, columns, weighted @ slopes.mT, term.unknowns, weighted @ residuals[..., None]
    return [part.ravel() for part in parts]
