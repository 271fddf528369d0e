"""The faces of a floor's walls, and its walls after its rooms have changed. Metres."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import Geometry, LineString, MultiPolygon, Point, Polygon

from floorplan.assembly.dimensions import GRID, MAX_THICKNESS
from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.walls.outlines import walls_around
from floorplan.core.geometry import Floats, length_of, right_of
from floorplan.core.plan import UNNAMED, Floor, Opening, Room
from floorplan.core.shapes import grown, polygons_of, rings_of
from floorplan.corrections.pointing.spots import Misfit

REACH = 0.35  # from a face, for a point to mean it
MIN_ROOM = 0.15  # m²; a smaller piece of a room becomes wall
IN_WALL = 0.05  # by which an opening's middle may lie off the walls


@dataclass(frozen=True, eq=False)
class Face:
    """One straight side of a space, which lies on its left."""

    space: Polygon
    ring: Floats  # [corners, 2], from its own two on

    @property
    def ends(self) -> Floats:
        return self.ring[:2]

    @property
    def line(self) -> LineString:
        return LineString(self.ends)

    @property
    def along(self) -> Floats:
        return (self.ends[1] - self.ends[0]) / self.line.length

    @property
    def outward(self) -> Floats:
        return right_of(self.along)

    def foot(self, point: Floats, margin: float = 0.0) -> Floats:
        """Its nearest point that is `margin` clear of its ends."""
        margin = min(margin, self.line.length / 2)
        at = np.clip((point - self.ends[0]) @ self.along, margin, self.line.length - margin)
        return self.ends[0] + at * self.along

    def band(self, near: float, far: float) -> Polygon:
        """Beside it, between two distances outwards."""
        return Polygon(
            [*(self.ends + near * self.outward), *(self.ends + far * self.outward)[::-1]]
        )

    def next_to(self, end: int) -> Face:
        """The face round the corner at its end 0 or 1."""
        return Face(self.space, np.roll(self.ring, -1 if end else 1, 0))


def faces_of(floor: Floor) -> list[Face]:
    rings = ((space, ring) for space in floor.spaces() for ring in rings_of(space))
    faces = (Face(space, np.roll(ring, -k, 0)) for space, ring in rings for k in range(len(ring)))
    return [face for face in faces if face.line.length > GRID]


def face_at(floor: Floor, point: Floats, along: Floats | None = None) -> Face:
    """The nearest, of those that run `along` a unit vector if one is given.

    A thin wall's end counts as farther off than its sides.
    """
    faces = [f for f in faces_of(floor) if along is None or abs(f.along @ along) > 0.9]
    near = [face for face in faces if face.line.dwithin(Point(point), REACH)]
    if not near:
        raise Misfit("no wall is drawn there")
    return min(near, key=lambda f: f.line.distance(Point(point)) + REACH * (f.line.length < 0.2))


def behind(floor: Floor, face: Face, point: Floats) -> tuple[Polygon, float] | None:
    """The space on the other side of its wall at this point, with the wall's thickness."""
    start = face.foot(point, 0.02) + 5 * GRID * face.outward
    probe = LineString([start, start + MAX_THICKNESS * face.outward])
    met = [(s, Point(start).distance(s & probe)) for s in floor.spaces() if s.intersects(probe)]
    space, gap = min(met, key=lambda each: each[1], default=(None, 0))
    return (space, gap + 5 * GRID) if space else None


def pieces(shape: Geometry) -> list[Polygon]:
    """That are large enough for a room, the largest first, and without slivers."""
    clean = shapely.simplify(grown(grown(grown(shape, 2 * GRID), -12 * GRID), 10 * GRID), GRID)
    return sorted((p for p in polygons_of(clean) if p.area > MIN_ROOM), key=lambda p: -p.area)


def reshaped(room: Room, shape: Geometry) -> list[Room]:
    """If it falls apart, its largest piece keeps its name."""
    parts = pieces(shape)
    rest = (Room(UNNAMED, part, room.ceiling, room.confidence) for part in parts[1:])
    return [replace(room, outline=parts[0]), *rest] if parts else []


def with_rooms(floor: Floor, rooms: Sequence[Room], changed: Geometry) -> Floor:
    """Its walls are built anew around what `changed`. Openings left without a wall go."""
    if not rooms:
        raise Misfit("it would leave no room")
    spaces = replace(floor, rooms=tuple(rooms)).spaces()
    near = grown(changed, MAX_THICKNESS)
    built = shapely.intersection(walls_around(spaces, DEFAULTS.walls), near)
    whole = shapely.union_all([floor.walls - near, built], grid_size=GRID)
    walls = MultiPolygon(polygons_of(grown(grown(whole - shapely.union_all(spaces), -GRID), GRID)))

    def held(openings: tuple[Opening, ...]) -> tuple[Opening, ...]:
        return tuple(
            o for o in openings if o.line.centroid.dwithin(walls, min(IN_WALL, o.thickness / 4))
        )

    stairs = (f for f in floor.stairs if shapely.dwithin(spaces, f.outline, REACH).any())
    fixtures = (f for f in floor.fixtures if shapely.intersects(spaces, f.outline.centroid).any())
    return replace(
        floor,
        rooms=tuple(rooms),
        walls=walls,
        doors=held(floor.doors),
        windows=held(floor.windows),
        stairs=tuple(stairs),
        fixtures=tuple(fixtures),
    )


def unit(start: Floats, end: Floats, least: float) -> Floats:
    """From one point to another, which is at `least` so far off."""
    if (length := float(length_of(end - start))) < least:
        raise Misfit(f"its ends are under {least:g} m apart")
    return (end - start) / length
