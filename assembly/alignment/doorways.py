"""Ways to set two plans door to door. Lengths are in metres."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from floorplan.assembly.alignment.parameters import AlignmentParameters
from floorplan.assembly.dimensions import USUAL_THICKNESS
from floorplan.core.geometry import Floats, Pose, bearing_of, right_of, turned
from floorplan.core.plan import Opening


@dataclass(frozen=True, eq=False)
class OuterOpening:
    """A door or a window with no known room behind it."""

    middle: Floats  # [2], on the room's face of the wall
    outward: Floats  # [2], a unit vector
    width: float


def exits(
    rooms: shapely.Geometry, openings: tuple[Opening, ...], params: AlignmentParameters
) -> list[OuterOpening]:
    found = []
    for opening in openings:
        start, stop = np.array(opening.line.coords)
        middle, normal = (start + stop) / 2, right_of(stop - start) / opening.line.length
        sides = middle + np.outer([1, -1], normal) * (opening.thickness / 2 + params.room_probe)
        ahead, behind = shapely.contains_xy(rooms, *sides.T)
        if ahead != behind:
            outward = normal if behind else -normal
            face = middle - outward * opening.thickness / 2
            found.append(OuterOpening(face, outward, opening.line.length))
    return found


def door_to_door(
    first: list[OuterOpening], second: list[OuterOpening], params: AlignmentParameters
) -> Iterator[Pose]:
    """`first_from_second`, for each two doors of about one width."""
    for one in first:
        for other in second:
            if abs(math.log(one.width / other.width)) < params.max_width_mismatch:
                heading = float(bearing_of(-one.outward) - bearing_of(other.outward))
                x, y = one.middle + USUAL_THICKNESS * one.outward - turned(other.middle, heading)
                yield Pose(x, y, heading)
