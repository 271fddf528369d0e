"""Doors part rooms, even where a camera stood in one and saw both sides as one room."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry, Polygon

from floorplan.assembly.openings.detection import JAMB, STEP, openings_along
from floorplan.assembly.views import View
from floorplan.assembly.walls.cells import GRID
from floorplan.assembly.walls.faces import Face, slab, thickness_behind
from floorplan.core.geometry import length_of

SAME_DOOR = 0.35  # a second door this near the middle of one is a vaguer view of it
MAX_DOOR_GAP = 0.9  # from the end of a door to its wall: a second leaf that was missed


def door_slabs(faces: Sequence[Face], views: Sequence[View]) -> list[Polygon]:
    """The pieces of wall that hold doors, each door on the surest face that shows it."""
    slabs: list[Polygon] = []
    for face in sorted(faces, key=lambda face: -face.weight):
        for detection in openings_along(face.ends, views):
            middle = shapely.Point(detection.ends.mean(0))
            if detection.is_door and not shapely.dwithin(slabs, middle, SAME_DOOR).any():
                ends = detection.ends + np.outer([-JAMB, JAMB], face.along)
                slabs.append(slab(ends, thickness_behind(face, ends, faces)))
    return slabs


def close_beside_doors(floor: Geometry, slabs: Sequence[Polygon]) -> Geometry:
    """The open floor, with a wall at both ends of every door.

    A door that stops short of a wall is carried on to it. With none near, it was no door.
    """
    for door in slabs:
        corners = np.array(door.exterior.coords[:4])
        jambs, along = np.array([corners[[0, 3]], corners[[1, 2]]]), corners[1] - corners[0]
        gaps = []
        for jamb, away in zip(jambs, np.outer([-1, 1], along / length_of(along)), strict=True):
            steps = np.arange(STEP, MAX_DOOR_GAP, STEP)
            is_open = shapely.contains_xy(floor, *(jamb.mean(0) + np.outer(steps, away)).T)
            if is_open.all():
                floor = shapely.union(floor, door.buffer(2 * GRID, join_style="mitre"))
                break
            if is_open[0]:
                reach = steps[is_open.argmin()] * away
                gaps.append(Polygon([*(jamb - STEP * away), *(jamb[::-1] + reach)]))
        else:
            floor = shapely.difference(floor, shapely.union_all([Polygon(), *gaps]))
    return floor
