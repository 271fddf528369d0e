"""Which way each door swings, where its leaf was seen standing open. Lengths are in metres.

A room's floor line ignores leaves and the far one stops at them, so a leaf is where the far line
is the nearer of the two.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np
from scipy.spatial import KDTree
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from floorplan.assembly.openings.parameters import OpeningParameters
from floorplan.assembly.views import View
from floorplan.core.geometry import Floats
from floorplan.core.plan import Floor, Opening, Swing

ANGLES = np.radians(np.arange(40, 181, 4))
FREE_ANGLES = np.radians(np.arange(25, 80, 10))  # through which a leaf must clear the walls
ALONG = np.linspace(0.25, 0.9, 8)  # the places on a leaf at which it is looked for
ENDS: tuple[Literal[0, 1], ...] = (0, 1)
SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


@dataclass(frozen=True, eq=False)
class _Leaf:
    door: int
    swing: Swing
    misfit: float
    points: set[int]  # that show it


def with_swings(
    floor: Floor, views: Sequence[View], params: OpeningParameters
) -> tuple[Opening, ...]:
    """Two doors may meet at a corner, so a leaf goes to the one that it fits best."""
    doors = floor.doors
    points = np.concatenate([_on_leaves(view, params) for view in views])
    if not len(points):
        return tuple(doors)
    tree, walls = KDTree(points), floor.solid_walls()
    leaves = [
        leaf for number, door in enumerate(doors) for leaf in _leaves(number, door, tree, params)
    ]
    leaves = [
        leaf for leaf in leaves if _swings_freely(doors[leaf.door], leaf.swing, walls, params)
    ]
    swings: list[list[Swing]] = [[] for _ in doors]
    used: set[int] = set()
    for leaf in sorted(leaves, key=lambda leaf: leaf.misfit):
        own = swings[leaf.door]
        pairs_up = _count(doors[leaf.door], params) == 2 and [s.side for s in own] == [
            leaf.swing.side
        ]
        if (pairs_up or not own) and len(leaf.points & used) < len(leaf.points) / 2:
            own.append(leaf.swing)
            used |= leaf.points
    return tuple(
        replace(door, swings=tuple(own) if len(own) == _count(door, params) else ())
        for door, own in zip(doors, swings, strict=True)
    )


def _count(door: Opening, params: OpeningParameters) -> int:
    return 1 if door.line.length < params.widest_leaf else 2


def _swings_freely(
    door: Opening, swing: Swing, walls: BaseGeometry, params: OpeningParameters
) -> bool:
    """If not, it folds or slides, or it is no door's leaf."""
    hinge, tips = door.leaf_ends(swing, FREE_ANGLES, _count(door, params))
    return not walls.intersects(LineString(hinge + ALONG[-1] * (tips - hinge)))


def _on_leaves(view: View, params: OpeningParameters) -> Floats:
    """[n, 2]."""
    far = view.layout.farthest.depth * view.height
    nearer = (far < view.depth - params.leaf_thickness) & (far < params.max_leaf_range)
    return view.position + far[nearer, None] * view.rays[nearer]


def _leaves(number: int, door: Opening, tree: KDTree, params: OpeningParameters) -> Iterator[_Leaf]:
    for swing in (
        Swing(*way) for way in product(ENDS, SIDES) if door.line.length < params.widest_pair
    ):
        hinge, tips = door.leaf_ends(swing, ANGLES, _count(door, params))
        places = hinge + ALONG[:, None] * (tips - hinge)[:, None]
        off, nearest = map(
            np.asarray, tree.query(places, distance_upper_bound=params.max_leaf_offset)
        )
        misfits = off.clip(max=2 * params.max_leaf_offset).mean(1)
        best = misfits.argmin()
        points = set(nearest[best, np.isfinite(off[best])].tolist())
        if len(points) >= params.min_leaf_seen * len(ALONG):
            yield _Leaf(number, swing, float(misfits[best]), points)
