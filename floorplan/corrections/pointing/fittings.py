"""Adds and deletes stairs and fixtures. Metres."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import LineString, Point

from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.storeys.overlay import BETWEEN_FLOORS
from floorplan.core.geometry import Floats
from floorplan.core.plan import Direction, Fixture, FixtureKind, Flight, Floor
from floorplan.core.shapes import polygons_of, sides_of
from floorplan.corrections.pointing.faces import unit
from floorplan.corrections.pointing.rooms import room_at
from floorplan.corrections.pointing.spots import Misfit

REACH = 0.15  # outside a thing, for a point to mean it
MIN_RUN, MIN_SIDE = 0.4, 0.1
MAX_STEEPNESS = 1.1  # rise over run; a shorter flight is a few steps, and climbs no storey
AT_WALL = 0.15  # a fixture's sides this near a wall stand at it


def thing_at[Thing: (Flight, Fixture)](things: Sequence[Thing], point: Floats, what: str) -> Thing:
    """The smallest there, since a sink lies within its counter."""
    near = [each for each in things if each.outline.dwithin(Point(point), REACH)]
    if not near:
        raise Misfit(f"no {what} drawn there")
    return min(near, key=lambda each: (each.outline.distance(Point(point)), each.outline.area))


def add_stairs(floor: Floor, way: Direction, start: Floats, end: Floats) -> Floor:
    unit(start, end, MIN_RUN)
    room_at(floor, (start + end) / 2)
    path = LineString([start, end] if way == "up" else [end, start])
    strip = path.buffer(DEFAULTS.storeys.width / 2, cap_style="flat")
    outline = max(polygons_of(strip - floor.walls), key=shapely.area)
    rise = min(floor.ceiling + BETWEEN_FLOORS, MAX_STEEPNESS * path.length)
    return replace(floor, stairs=(*floor.stairs, Flight(outline, way, path, rise)))


def delete_stairs(floor: Floor, at: Floats) -> Floor:
    old = thing_at(floor.stairs, at, "stairs are")
    return replace(floor, stairs=tuple(each for each in floor.stairs if each is not old))


def add_fixture(floor: Floor, kind: FixtureKind, start: Floats, end: Floats) -> Floor:
    """Between opposite corners, square to the plan, with its back to a wall."""
    if abs(end - start).min() < MIN_SIDE:
        raise Misfit(f"a fixture is at least {MIN_SIDE:g} m each way")
    room_at(floor, (start + end) / 2)
    box = shapely.MultiPoint([start, end]).envelope
    sides = np.asarray(shapely.linestrings(sides_of(polygons_of(box)[0])))
    gaps = shapely.distance(floor.walls, shapely.centroid(sides)).clip(AT_WALL)
    # In a corner, a toilet stands with its short side at the wall, and all else with its long one.
    lengths = shapely.length(sides) * (1 if kind == "toilet" else -1)
    back = sides[np.lexsort([lengths, gaps])[0]]
    return replace(floor, fixtures=(*floor.fixtures, Fixture(kind, back, box.area / back.length)))


def delete_fixture(floor: Floor, at: Floats) -> Floor:
    old = thing_at(floor.fixtures, at, "fixture is")
    return replace(floor, fixtures=tuple(each for each in floor.fixtures if each is not old))
