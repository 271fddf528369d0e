"""Which pairs are worth matching. All of them grow as the square, so a large tour gets a budget.

In each round, every panorama picks its likeliest partners by their global descriptors and by the
overlap graph found so far. A panorama in a small component of that graph picks more.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from floorplan.core.floor_names import FloorName, on_other_floors
from floorplan.core.geometry import Bools, Floats
from floorplan.models.inference.predictor import Encoded

PAIRS_PER_PANORAMA = 36  # so up to 73 panoramas, every pair is matched
ROUNDS = 16
SURE = 3.0  # log-odds at which an overlap makes two panoramas half neighbours
PART = 0.9  # neighbours as sure as this are in one part of the graph
NEED = 0.75  # a panorama's share of the picks falls with this power of its part's size
# Merits are in deviations of the likeness of two districts: panoramas with their neighbours.
STRIKING, STRIKING_MERIT = 2.5, 2.0  # past this, two panoramas' own likeness counts too
SHARED_MERIT = 1.5  # for a neighbour in common
LINKED_MERIT, LINKED_GAIN = 2.0, 30  # for any path of up to five overlaps
DENIED_MERIT = -0.6  # for the logarithm of one's neighbours that the other does not overlap
# Two panoramas of one cluster that each have this many neighbours gain nothing by a pair. Their
# picks go to finding the few overlaps with other clusters.
SATED, SATED_MERIT = (8, 14), (0, -20)
# Two clusters are one by an overlap so sure, whose ends have so many such neighbours in common.
BOND, WITNESSES = 0.95, 2


class Candidates:
    def __init__(
        self,
        tour: Sequence[Encoded],
        floors: Sequence[FloorName | None],
        asked: Sequence[tuple[int, int]] = (),
        all_pairs: bool = False,
    ) -> None:
        """The `asked` pairs are matched in any case."""
        self.tour, self.asked = tour, {(min(pair), max(pair)) for pair in asked}
        self.overlap = np.full((len(tour), len(tour)), np.nan)  # log-odds, once matched
        self.open = ~on_other_floors(floors) & ~np.eye(len(tour), dtype=bool)
        self.budget = len(tour) * (len(tour) if all_pairs else PAIRS_PER_PANORAMA)
        self.per_round = self.budget // ROUNDS

    @property
    def left(self) -> int:
        """About how many pairs are still to come."""
        return min(self.budget, int(self.open.sum()) // 2)

    def next_round(self) -> list[tuple[int, int]]:
        """Nothing once the budget is spent. `learn` each before asking again."""
        chosen = self.open if self.open.sum() <= 2 * self.budget else self._picks()
        pairs = {(a, b) for a, b in np.argwhere(np.triu(chosen | chosen.T)).tolist()} | self.asked
        self.budget, self.asked = self.budget - len(pairs), set()
        return sorted(pairs)

    def learn(self, a: int, b: int, overlap: float) -> None:
        both = [a, b], [b, a]
        self.overlap[both], self.open[both] = overlap, False

    def _picks(self) -> Bools:
        if self.budget <= 0 or not self.open.any():
            return np.zeros_like(self.open)
        near = np.nan_to_num(expit(2 * (self.overlap - SURE)))
        in_one_part = _together(near > PART)
        parts = _similarity(_unit(in_one_part @ self._descriptors)) * ~in_one_part
        merits = self._merits(near) + parts + _redundancy(near)
        ranks = np.where(self.open, -merits, np.inf).argsort(1, kind="stable").argsort(1)
        need = self.open.any(1) / in_one_part.sum(1) ** NEED
        shares = need / need.sum() * min(self.per_round, self.budget)
        return self.open & (ranks < shares[:, None] - 0.5)

    def _merits(self, near: Floats) -> Floats:
        """[n, n]: how likely each two are to overlap, given who is `near` [n, n] whom."""
        shared, against = near @ near, np.log1p(near @ np.nan_to_num(expit(-self.overlap)))
        around = np.eye(len(near)) + near + shared
        around /= around.sum(1, keepdims=True)
        return (
            _similarity(_unit(around @ self._descriptors))
            + STRIKING_MERIT * (_similarity(self._descriptors) - STRIKING).clip(0)
            + SHARED_MERIT * shared.clip(max=1)
            + LINKED_MERIT * np.tanh(LINKED_GAIN * around @ near @ around.T)
            + DENIED_MERIT * (against + against.T)
        )

    @cached_property
    def _descriptors(self) -> Floats:
        """[n, width]. What varies around every panorama says little, so it is damped."""
        descriptor = np.array([encoded.descriptor for encoded in self.tour], np.float32)
        descriptor -= descriptor.mean((0, 1))
        spread, axes = np.linalg.eigh(np.cov(descriptor.reshape(-1, descriptor.shape[2]).T))
        return _unit(_unit(descriptor @ (axes / np.sqrt(spread + 0.1 * spread.mean()))).mean(1))


def _redundancy(near: Floats) -> Floats:
    bonds, sated = 1.0 * (near > BOND), np.interp(near.sum(1), SATED, SATED_MERIT)
    together = _together(bonds * (bonds @ bonds) >= WITNESSES)
    return np.where(together, np.maximum(sated, sated[:, None]), 0.0)


def _together(links: Bools) -> Bools:
    """[n, n]: which two are connected."""
    _, component = connected_components(links, directed=False)
    return component == component[:, None]


def _similarity(descriptor: Floats) -> Floats:
    """[n, n], in deviations."""
    cosines = descriptor @ descriptor.T
    return cosines / (cosines[np.triu_indices(len(descriptor), 1)].std() + 1e-9)


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
