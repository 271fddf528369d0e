"""A floor's walls, through whose open doors a camera can see. Lengths are in metres.

After the CoVisPose supplement, section 2: an open doorway is carved out of both rooms' outlines,
and two jambs bridge the gap between them.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from shapely import Polygon

from floorplan.core.geometry import Bools, Floats, Ints, Pose, length_of, right_of
from floorplan.core.observations import Role
from floorplan.core.shapes import sides_of
from floorplan.datasets.shots import Outline
from floorplan.datasets.zind.reader import Drawing

ON_WALL = 0.06  # how far off its wall a door or a window may be drawn
MAX_GAP = 0.5  # between the two faces of one door: a thick wall, and drawing errors
THRESHOLD = 0.12  # a camera this near a doorway stands in it, and its room takes in both sides
NONE = -1


class Walls:
    """Each room has its own face of a door. Arrays over doors have an entry for each face."""

    def __init__(self, rooms: Sequence[Drawing]) -> None:
        self.polygons = [room.polygon for room in rooms]
        self.doors = np.concatenate([room.doors for room in rooms])  # [doors, 2, 2]
        self.tops = np.concatenate([room.door_tops for room in rooms])
        self.door_room = np.repeat(np.arange(len(rooms)), [len(room.doors) for room in rooms])

        pieces = [_cut(room.polygon, np.concatenate([room.doors, room.windows])) for room in rooms]
        self.sides = np.concatenate([sides for sides, _ in pieces])
        self.side_room = np.repeat(np.arange(len(rooms)), [len(sides) for sides, _ in pieces])
        opening = np.concatenate([opening for _, opening in pieces])
        door_count = np.bincount(self.door_room, minlength=len(rooms))
        self.is_window = opening >= door_count[self.side_room]
        first_door = (door_count.cumsum() - door_count)[self.side_room]
        self.side_door = np.where((opening == NONE) | self.is_window, NONE, first_door + opening)

        for door in np.unique(self.side_door[self.side_door != NONE]):
            self.doors[door] = _span(self.sides[self.side_door == door])  # exactly on its wall
        self.twin = self._twins()  # [doors], the other face, or NONE

    def _twins(self) -> Ints:
        middles, along = self.doors.mean(1), self.doors[:, 1] - self.doors[:, 0]
        gaps = length_of(middles - middles[:, None])
        # Sides have their room on their left, so a door's two faces run opposite ways.
        facing = along @ along.T < -0.9 * np.outer(length_of(along), length_of(along))
        on_wall = np.isin(np.arange(len(gaps)), self.side_door)
        gaps[~facing | ~np.outer(on_wall, on_wall)] = np.inf
        if not len(gaps):
            return np.zeros(0, int)
        nearest = gaps.argmin(1)
        mutual = nearest[nearest] == np.arange(len(gaps))
        return np.where(mutual & (gaps.min(1) < MAX_GAP), nearest, NONE)

    def thresholds_at(self, position: Floats) -> Bools:
        """[doors]: the doors in which a camera stands."""
        jambs = np.concatenate([self.doors, self.doors[self.twin]], 1)
        passages = shapely.convex_hull(shapely.multipoints(jambs))
        along, offset = self.doors[:, 1] - self.doors[:, 0], position - self.doors[:, 0]
        between = ((offset * along).sum(1) > 0) & (((offset - along) * along).sum(1) < 0)
        near = shapely.dwithin(passages, shapely.Point(position), THRESHOLD)
        return self.either_face((self.twin != NONE) & between & near)

    def either_face(self, doors: Bools) -> Bools:
        return doors | (doors[self.twin] & (self.twin != NONE))

    def rooms_at(self, position: Floats) -> Bools:
        """[rooms]: a camera's room, or both rooms of the doorway in which it stands."""
        within = shapely.contains_xy(self.polygons, *position)
        within[self.door_room[self.thresholds_at(position)]] = True
        return within

    def outline(self, camera: Pose, rooms: Bools, carved: Bools, is_open: Bools | None) -> Outline:
        """These rooms about a camera, with the `carved` doors cut through.

        Doors that lead to no annotated room stay. Given which are open, the sides have roles.
        """
        carved = carved & (self.twin != NONE)
        kept = rooms[self.side_room] & ~np.append(carved, False)[self.side_door]
        jambs = np.stack([self.doors[carved, 0], self.doors[self.twin[carved], 1]], 1)
        sides = camera.inverse().apply(np.concatenate([self.sides[kept], jambs]))
        if is_open is None:
            return Outline(sides)
        by_door = np.append(np.where(is_open, Role.DOORWAY, Role.CLOSED_DOOR), Role.WALL)
        roles = np.where(self.is_window, Role.WINDOW, by_door[self.side_door])
        return Outline(sides, np.append(roles[kept], np.full(len(jambs), Role.WALL)))


def _cut(room: Polygon, openings: Floats) -> tuple[Floats, Ints]:
    """The room's sides [n, 2, 2], cut where openings begin and end, and each one's opening."""
    pieces, owners = [], []
    for start, stop in sides_of(room):
        squared = (stop - start) @ (stop - start)
        if not squared:
            continue
        shares = np.sort((openings - start) @ (stop - start) / squared).clip(0, 1)
        off = abs((openings - start) @ right_of(stop - start)).max(1) / squared**0.5
        [here] = np.nonzero((off < ON_WALL) & (shares[:, 0] < shares[:, 1]))
        for low, high in pairwise(sorted({0.0, 1.0, *shares[here].ravel()})):
            pieces.append([start * (1 - share) + stop * share for share in (low, high)])
            covering = (k for k in here if shares[k, 0] <= low and high <= shares[k, 1])
            owners.append(next(covering, NONE))
    return np.array(pieces), np.array(owners)


def _span(pieces: Floats) -> Floats:
    """The two ends [2, 2] of pieces that lie in one line, in their direction."""
    points = pieces.reshape(-1, 2)
    at = points @ (pieces[:, 1] - pieces[:, 0]).sum(0)
    return points[[at.argmin(), at.argmax()]]
