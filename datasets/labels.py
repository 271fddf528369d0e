"""Shots to the tensors that the networks' losses take."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
import torch
from torch import Tensor

from floorplan.core.geometry import (
    Bools,
    Floats,
    Ints,
    bearing_of,
    column_bearings,
    direction,
    length_of,
)
from floorplan.core.observations import ROOM_KINDS
from floorplan.datasets.covisibility import shared_columns
from floorplan.datasets.shots import Shot
from floorplan.models.networks.features import COLUMNS
from floorplan.models.networks.targets import UNKNOWN, LayoutTargets, PairTargets
from floorplan.models.projection import GRID, RING_RANGES

SHORT_OF_WALL = 0.08  # metres
NEAREST = 0.05  # metres; keeps the logarithm of a door leaf beside the lens within reach


def layout_targets(shots: Sequence[Shot]) -> LayoutTargets:
    return LayoutTargets(*_tensors(map(_layout_row, shots)))


def _layout_row(shot: Shot) -> tuple[Any, ...]:
    bearings = column_bearings(COLUMNS)
    depth, roles = np.ones((COLUMNS, 2)), np.full(COLUMNS, UNKNOWN)
    if shot.room:
        depth[:, 0], sides = shot.room.cast(bearings)
        roles = roles if shot.room.roles is None else shot.room.roles[sides].astype(int)
    if shot.sight:
        depth[:, 1], _ = shot.sight.cast(bearings)
    has_ceiling = shot.room is not None and shot.ceiling is not None
    return (
        depth.clip(NEAREST) / shot.height,
        [shot.room is not None, shot.sight is not None],
        roles,
        direction(bearings) @ shot.tilt,
        shot.ceiling / shot.height - 1 if shot.ceiling and has_ceiling else 1.0,
        has_ceiling,
        has_ceiling and shot.level,
        shot.height,
        shot.metric,
        ROOM_KINDS.index(shot.kind) if shot.kind else UNKNOWN,
        _uses(shot),
        UNKNOWN if shot.footing is None else int(shot.footing),
        _stairs(shot),
    )


def _uses(shot: Shot) -> Ints:
    """[columns]: the kind of room in which each ends."""
    bearings, kinds = column_bearings(GRID[1]), np.full(GRID[1], UNKNOWN)
    if shot.sight and shot.areas:
        ends = (shot.sight.cast(bearings)[0] - SHORT_OF_WALL)[:, None] * direction(bearings)
        areas = np.array([shapely.Polygon(area.corners) for area in shot.areas])
        found, columns = shapely.contains_xy(areas[:, None], *ends.T).nonzero()
        kinds[columns] = [ROOM_KINDS.index(shot.areas[k].kind) for k in found]
    return kinds


def _stairs(shot: Shot) -> Ints:
    """[rings, columns]: whether each patch below the horizon looks at where a flight stands."""
    bearings, ranges = column_bearings(GRID[1]), RING_RANGES[:, None] * shot.height
    if shot.flights is None or shot.sight is None:
        return np.full((len(ranges), len(bearings)), UNKNOWN)
    flights = shapely.union_all(shapely.polygons(shot.flights))
    x, y = np.moveaxis(ranges[..., None] * direction(bearings), -1, 0)
    on_flight = shapely.contains_xy(flights, x, y) & (ranges < shot.sight.cast(bearings)[0])
    # A flight that rises hides the floor behind it, and one that falls does not.
    behind = np.logical_or.accumulate(on_flight[::-1])[::-1] & ~on_flight
    return np.where(behind, UNKNOWN, on_flight)


@dataclass(frozen=True)
class PairChoice:
    """Holds the overlapping pairs' share of the loss steady, whatever the data's own.

    Every batch of one size has the same number of pairs.
    """

    columns: int
    per_shot: float  # pairs in a batch for each of its panoramas
    least: float  # the co-visibility score from which a pair overlaps
    negatives: float  # the weight of all pairs that do not, against all that do

    def targets(
        self, shots: Sequence[Shot], candidates: Sequence[tuple[int, int]], rng: np.random.Generator
    ) -> PairTargets | None:
        if not candidates:
            return None
        shuffled = (rng.permutation(candidates[k]) for k in rng.permutation(len(candidates)))
        pairs = [_Pair.of(shots, a, b, self.columns) for a, b in shuffled]
        size = min(round(self.per_shot * len(shots)), math.comb(len(shots), 2))
        most = max(1, int(size / (1 + self.negatives)))
        positive = [pair for pair in pairs if pair.overlap >= self.least][:most]
        negative = [pair for pair in pairs if pair.overlap < self.least][: size - len(positive)]
        weight = min(1, self.negatives * max(1, len(positive)) / max(1, len(negative)))
        weighted = [(pair, 1.0) for pair in positive] + [(pair, weight) for pair in negative]
        weighted += [(pairs[0], 0.0)] * (size - len(weighted))
        rows = ((*pair.row(side), weight) for side in (0, 1) for pair, weight in weighted)
        return PairTargets(*_tensors(rows))


@dataclass(frozen=True, eq=False)
class _Pair:
    """Each field holds a's side and then b's."""

    owners: tuple[int, int]
    shots: tuple[Shot, Shot]
    shared: tuple[tuple[Bools, Floats], ...]

    @classmethod
    def of(cls, shots: Sequence[Shot], a: int, b: int, columns: int) -> _Pair:
        both = shots[a], shots[b]
        return cls((a, b), both, tuple(shared_columns(*x, columns) for x in (both, both[::-1])))

    @property
    def overlap(self) -> float:
        return float(np.mean([covisible for covisible, _ in self.shared]))

    def row(self, side: int) -> tuple[Any, ...]:
        own, other = self.shots[side], self.shots[1 - side]
        there = (own.frame_from_camera.inverse() @ other.frame_from_camera).position
        covisible, match = self.shared[side]
        distance = length_of(there) / own.height
        return self.owners[side], 1.0 * covisible, match, bearing_of(there), distance, self.overlap


def _tensors(rows: Iterable[tuple[Any, ...]]) -> list[Tensor]:
    fields = (torch.from_numpy(np.array(field)) for field in zip(*rows, strict=True))
    return [field.float() if field.is_floating_point() else field for field in fields]
