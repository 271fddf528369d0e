"""Adds, deletes and changes doors and windows. Metres."""

from dataclasses import replace
from typing import Literal, cast

import numpy as np
from shapely import LineString, Point

from floorplan.assembly.openings.placement import collide, in_wall
from floorplan.assembly.parameters import DEFAULTS
from floorplan.core.geometry import Floats, length_of, right_of
from floorplan.core.plan import DoorKind, Floor, Opening, Swing
from floorplan.corrections.pointing.faces import face_at, unit
from floorplan.corrections.pointing.spots import Misfit

MIN_WIDTH = 0.2
# From an opening's middle, for a point to mean it: so far, or this share of its width.
REACH, REACH_SHARE = 0.35, 0.4


def opening_at(floor: Floor, thing: str, point: Floats, anywhere: bool = False) -> Opening:
    """By its middle, so that a neighbour is never taken for it; or `anywhere` along it."""

    def gap(opening: Opening) -> float:
        return (opening.line if anywhere else opening.line.centroid).distance(Point(point))

    found = min(floor.doors if thing == "door" else floor.windows, key=gap, default=None)
    if found is None or gap(found) > max(REACH, REACH_SHARE * found.line.length * (not anywhere)):
        raise Misfit(f"no {thing} is drawn there")
    return found


def add_opening(floor: Floor, thing: str, start: Floats, end: Floats) -> Floor:
    new = _placed(floor, start, end)
    return _plus(floor, thing, replace(new, kind="hinged") if thing == "door" else new)


def delete_opening(floor: Floor, thing: str, at: Floats) -> Floor:
    return _less(floor, opening_at(floor, thing, at))


def move_opening(floor: Floor, thing: str, at: Floats, start: Floats, end: Floats) -> Floor:
    old = opening_at(floor, thing, at)
    new = _placed(_less(floor, old), start, end)
    # Its swings go by the order of its ends.
    is_reversed = np.diff(new.line.coords, axis=0)[0] @ np.diff(old.line.coords, axis=0)[0] < 0
    line = LineString(new.line.coords[::-1]) if is_reversed else new.line
    return _swapped(floor, old, replace(old, line=line, thickness=new.thickness))


def make_opening(floor: Floor, thing: str, at: Floats, kind: str) -> Floor:
    """`kind` is one of `forms.WORDS["KIND"]`."""
    old = opening_at(floor, thing, at)
    if kind == "a window":
        new, becomes = Opening(old.line, old.thickness, sill=old.sill, top=old.top), "window"
    elif kind.endswith("entrance"):
        new, becomes = replace(old, sill=None, entrance=kind == "the entrance"), "door"
    else:
        swings = old.swings * (kind == "hinged")
        new, becomes = replace(old, sill=None, kind=cast(DoorKind, kind), swings=swings), "door"
    return _swapped(floor, old, new) if becomes == thing else _plus(_less(floor, old), becomes, new)


def hang_door(floor: Floor, at: Floats, hinge: Floats, towards: Floats) -> Floor:
    """One that is too wide for a leaf gets two."""
    door = opening_at(floor, "door", at)
    ends = np.array(door.line.coords)
    is_right = (towards - ends[0]) @ right_of(ends[1] - ends[0]) > 0
    side: Literal["left", "right"] = "right" if is_right else "left"
    nearer: Literal[0, 1] = 1 if length_of(ends - hinge).argmin() else 0
    is_pair = door.line.length > DEFAULTS.openings.widest_leaf
    swings = (Swing(0, side), Swing(1, side)) if is_pair else (Swing(nearer, side),)
    return _swapped(floor, door, replace(door, kind="hinged", swings=swings))


def _placed(floor: Floor, start: Floats, end: Floats) -> Opening:
    """In the wall that runs by these two points."""
    face = face_at(floor, (start + end) / 2, unit(start, end, MIN_WIDTH))
    ends = np.array(sorted(map(face.foot, (start, end)), key=lambda point: point @ face.along))
    opening = in_wall(ends, floor.walls) if length_of(ends[1] - ends[0]) >= MIN_WIDTH else None
    if opening is None:
        raise Misfit("it does not fit in the wall there")
    if any(collide(opening, other) for other in (*floor.doors, *floor.windows)):
        raise Misfit("a door or a window is drawn there already")
    return opening


def _plus(floor: Floor, thing: str, new: Opening) -> Floor:
    if thing == "door":
        return replace(floor, doors=(*floor.doors, new))
    return replace(floor, windows=(*floor.windows, new))


def _less(floor: Floor, old: Opening) -> Floor:
    return _swapped(floor, old, None)


def _swapped(floor: Floor, old: Opening, new: Opening | None) -> Floor:
    doors, windows = (
        tuple(filter(None, (new if each is old else each for each in openings)))
        for openings in (floor.doors, floor.windows)
    )
    return replace(floor, doors=doors, windows=windows)
