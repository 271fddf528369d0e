"""Where each floor stands in the model.

No photograph ties two floors together. So each is turned and slid over the one below until their
stairs and walls agree best, which is a guess where they have neither in common.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely import Polygon

from floorplan.assembly.axes import QUARTER_TURN
from floorplan.core.geometry import Floats, Pose
from floorplan.core.plan import Floor
from floorplan.export.drawing.arrange import around, offsets

BETWEEN_FLOORS = 0.3  # metres, from a ceiling to the floor above
GAP = 3.0  # metres beside a group that could not be joined: too wide to read as a corridor
STEP = 0.1  # metres between the positions that are tried
MAX_STEPS = 300  # across a floor; a larger one is tried more coarsely
# The worth of a square metre in common, of: footprint, walls, outer walls, stairs.
WORTH = np.array([1.0, 2.0, 6.0, 25.0])


@dataclass(frozen=True)
class Stand:
    home_from_floor: Pose
    elevation: float


def stands(floors: Sequence[Floor]) -> list[Stand]:
    """Floors rise in their order. The other groups stand beside them, on the ground."""
    found, below, elevation = {}, None, 0.0
    boxes = []
    for number, floor in enumerate(floors):
        if floor.joined:
            pose = _over(below, floor) if below else Pose()
            found[number], below = Stand(pose, elevation), floor.moved(pose)
            elevation += floor.ceiling + BETWEEN_FLOORS
            boxes.append(below.walls.bounds)
    apart = {k: floor.walls.bounds for k, floor in enumerate(floors) if not floor.joined}
    home = [around(boxes, np.zeros((len(boxes), 2)))] if boxes else []
    moves = offsets([*home, *apart.values()], GAP)[len(home) :]
    found |= {number: Stand(Pose(*move), 0.0) for number, move in zip(apart, moves, strict=True)}
    return [found[number] for number in range(len(floors))]


def _over(below: Floor, floor: Floor) -> Pose:
    widest = max(np.ptp(np.reshape(f.walls.bounds, (2, 2)), axis=0).max() for f in (below, floor))
    step = max(STEP, widest / MAX_STEPS)
    under, corner = _raster(below, step)
    tried = []
    for turn in (Pose(heading=quarters * QUARTER_TURN) for quarters in range(4)):
        above, origin = _raster(floor.moved(turn), step)
        reach = np.array(above.shape[:2]) - 1
        padded = np.pad(under, [(reach[0],) * 2, (reach[1],) * 2, (0, 0)])
        scores = cv2.matchTemplate(padded, (above * WORTH).astype(np.float32), cv2.TM_CCORR)
        cell = np.array(np.unravel_index(scores.argmax(), scores.shape)) - reach
        tried.append((scores.max(), Pose(*(corner + cell * step - origin)) @ turn))
    return max(tried, key=lambda scored: scored[0])[1]


def _raster(floor: Floor, step: float) -> tuple[Floats, Floats]:
    """[x, y, len(WORTH)], and the position [2] of its first cell."""
    footprint = shapely.union_all([floor.walls, *(room.outline for room in floor.rooms)])
    footprint = footprint.buffer(0.01, join_style="mitre")
    outer = footprint.difference(footprint.buffer(-2 * step, join_style="mitre"))
    shapes = [footprint, floor.walls, outer, shapely.union_all([Polygon(), *floor.stairs])]
    shapely.prepare(shapes)
    left, bottom, right, top = footprint.bounds
    x, y = np.mgrid[left + step / 2 : right : step, bottom + step / 2 : top : step]
    layers = np.stack([shapely.contains_xy(shape, x, y) for shape in shapes], -1)
    blurred = cv2.GaussianBlur(layers.astype(np.float32), (0, 0), 0.8)
    return np.asarray(blurred, np.float32), np.array([left, bottom])
