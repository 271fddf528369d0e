"""Where fixtures could stand: rectangles with their backs to a room's walls. Metres."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from floorplan.core.geometry import Bools, Floats, length_of, right_of
from floorplan.core.plan import Fixture, FixtureKind, Floor, Room
from floorplan.core.shapes import grown, sides_of
from floorplan.looks.neighbours import rooms_at
from floorplan.looks.sights import Sight

STEP = 0.05  # between the places that are tried
SLACK = 0.03  # by which a fixture may reach into a wall, or into another
OVERHANG = 0.1  # by which a camera may stand over a fixture
DOORSTEP = 0.25  # before a door, which stays clear


class Site:
    """A room. Places are [n, 4, 2]: the two ends of the back, and then those of the front."""

    def __init__(self, room: Room, floor: Floor, sights: Sequence[Sight]) -> None:
        self.room, self.sights = room, sights
        self.solid = floor.solid_walls()
        space = next(s for s in floor.spaces() if s.intersects(room.outline.representative_point()))
        self.inside = grown(space, SLACK)
        ways = [d for d in floor.doors if d.swings or d.entrance or len(rooms_at(d, floor)) > 1]
        steps = (grown(door.footprint(DOORSTEP), -2 * SLACK) for door in ways)
        self.doorsteps = shapely.union_all([Polygon(), *steps])
        self.cameras = shapely.MultiPoint([camera.point for camera in floor.cameras])
        shapely.prepare([self.solid, self.inside, self.doorsteps])
        self.sides = [
            side
            for side in sides_of(shapely.simplify(room.outline, SLACK / 2))
            if floor.walls.dwithin(shapely.Point(side.mean(0)), SLACK)
        ]

    def places(self, width: float, depth: float, elbow: float = 0, knee: float = 0) -> Floats:
        """All that are free, with `elbow` room on both sides and `knee` room before them."""
        found = [along(side, width + 2 * elbow, depth) for side in self.sides]
        wide = np.concatenate([np.empty((0, 4, 2)), *found])
        places = wide + (wide[:, [1, 0, 3, 2]] - wide) * elbow / (width + 2 * elbow)
        fits = shapely.contains(self.inside, shapely.polygons(wide))
        fits &= shapely.contains(
            self.inside, shapely.polygons(rectangles(places[:, :2], depth + knee))
        )
        return places[fits & self.is_free(places) & ~self.holds_camera(shapely.polygons(places))]

    def holds_camera(self, outlines: Any) -> Bools:
        """A tripod may stand in a shower, but on nothing else."""
        return np.asarray(shapely.intersects(self.cameras, shapely.buffer(outlines, -OVERHANG)))

    def is_free(self, places: Floats) -> Bools:
        """In the room, and clear of its doors."""
        shapes = shapely.polygons(places)
        is_clear = ~shapely.intersects(self.doorsteps, shapes)
        return np.asarray(shapely.contains(self.inside, shapes) & is_clear)

    def seeing(self, points: Floats) -> Iterator[tuple[Sight, Bools]]:
        """Each sight, and which of the points [n, 2] no wall hides from it."""
        for sight in self.sights:
            rays = shapely.linestrings(np.stack([points, sight.position + 0 * points], 1))
            yield sight, ~np.asarray(shapely.intersects(self.solid, rays))


def along(side: Floats, width: float, depth: float, step: float = STEP) -> Floats:
    """The places from one end of a wall [2, 2] to the other, with the room on its left."""
    length = math.dist(*side)
    way, spare = (side[1] - side[0]) / length, length - width
    starts = np.linspace(0, spare, round(spare / step) + 1) if spare >= 0 else np.empty(0)
    return rectangles(side[0] + np.outer(starts, way)[:, None] + [0 * way, width * way], depth)


def rectangles(backs: Floats, depth: float) -> Floats:
    """Places from their backs [n, 2, 2]."""
    ways = backs[:, 1] - backs[:, 0]
    inward = -right_of(ways) / length_of(ways)[:, None]
    return np.concatenate([backs, backs[:, ::-1] + depth * inward[:, None]], 1)


def fixture_at(place: Floats, kind: FixtureKind) -> Fixture:
    return Fixture(kind, LineString(place[:2]), math.dist(place[1], place[2]))


def taken_by(fixtures: Sequence[Fixture]) -> BaseGeometry:
    return shapely.union_all([Polygon(), *(grown(each.outline, -SLACK) for each in fixtures)])
