"""Doors part rooms, even where a camera stood in one and saw both sides as one room."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry, Polygon

from floorplan.assembly.dimensions import GRID, JAMB, MIN_THICKNESS
from floorplan.assembly.openings.detection import STEP, openings_along
from floorplan.assembly.openings.parameters import OpeningParameters
from floorplan.assembly.views import View
from floorplan.assembly.walls.faces import Face, slab
from floorplan.core.geometry import Floats, length_of


def door_slabs(
    faces: Sequence[Face], views: Sequence[View], params: OpeningParameters
) -> list[Polygon]:
    """The pieces of wall that hold doors, each door on the surest face that shows it."""
    slabs: list[Polygon] = []
    for face in sorted(faces, key=lambda face: -face.weight):
        for detection in openings_along(face.ends, views, params):
            middle = shapely.Point(detection.ends.mean(0))
            if detection.is_door and not shapely.dwithin(slabs, middle, params.same_door).any():
                ends = detection.ends + np.outer([-JAMB, JAMB], face.along)
                slabs.append(slab(ends, _thickness_behind(face, ends, faces, params)))
    return slabs


def _thickness_behind(
    face: Face, ends: Floats, faces: Sequence[Face], params: OpeningParameters
) -> float:
    """From a part of a face to the surest face behind it that looks the other way, if any."""
    backs = [
        other
        for other in faces
        if face.opposes(other)
        and 0 < face.offset + other.offset < params.max_reveal
        and other.overlap(ends) > -0.1
    ]
    back = max(backs, key=lambda other: other.weight, default=None)
    return max(MIN_THICKNESS, face.offset + back.offset) if back else MIN_THICKNESS


def close_beside_doors(
    floor: Geometry, slabs: Sequence[Polygon], params: OpeningParameters
) -> Geometry:
    """The open floor, with a wall at both ends of every door.

    A door that stops short of a wall is carried on to it. With none near, it was no door.
    """
    for door in slabs:
        corners = np.array(door.exterior.coords[:4])
        jambs, along = np.array([corners[[0, 3]], corners[[1, 2]]]), corners[1] - corners[0]
        gaps = []
        for jamb, away in zip(jambs, np.outer([-1, 1], along / length_of(along)), strict=True):
            steps = np.arange(STEP, params.max_door_gap, STEP)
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
