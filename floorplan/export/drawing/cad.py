"""What a drawing has for CAD programs alone. Metres on the plan."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from floorplan.core.geometry import Pose, bearing_of
from floorplan.core.plan import Floor, Opening
from floorplan.core.shapes import sides_of
from floorplan.export.drawing.marks import Block, Dimension, Text
from floorplan.export.openings import axes_of, rooms_beside

MIN_WALL = 0.3  # a shorter one has no room for its figures
OFF_THE_WALL, FIGURES = 0.2, 0.11  # a length's line, and its size
TAG_SIZE = 0.11


def wall_lengths(floor: Floor) -> Iterator[Dimension]:
    """Inside each room. The line between two areas of an open plan is no wall."""
    for room in floor.rooms:
        for ends in sides_of(shapely.simplify(room.outline, 0.002)):
            is_wall = floor.walls.intersection(shapely.LineString(ends).buffer(0.02)).area > 0.003
            if is_wall and math.dist(*ends) >= MIN_WALL:
                yield Dimension(ends, OFF_THE_WALL, FIGURES)


def block(opening: Opening, floor: Floor, name: str, tag: str) -> Block:
    """Its origin is the opening's middle, and its x runs along the wall.

    Its tag lies outdoors if it can, but not under the sign of an entrance.
    """
    middle, along, right = axes_of(opening)
    side = right if bool(rooms_beside(opening, floor)[0]) != opening.entrance else -right
    upright = bool(abs(along[0]) >= abs(along[1]))
    centre = middle + side * (opening.thickness / 2 + TAG_SIZE * 0.7)
    baseline = centre + TAG_SIZE * 0.35 * np.array([0, -1] if upright else [1, 0])
    pose = Pose(middle[0], middle[1], float(bearing_of(-right)))
    return Block(name, pose, Text(tag, baseline, TAG_SIZE, upright=upright))
