"""Where each floor stands in the model."""

from collections.abc import Sequence

import numpy as np

from floorplan.assembly.storeys.overlay import Stand, stacked
from floorplan.core.geometry import Pose
from floorplan.core.plan import Floor
from floorplan.export.drawing.arrange import around, offsets

GAP = 3.0  # metres beside a group that could not be joined: too wide to read as a corridor


def stands(floors: Sequence[Floor]) -> list[Stand]:
    """Floors rise in their order. The other groups stand beside them, on the ground."""
    storeys = {k: floor for k, floor in enumerate(floors) if floor.joined}
    found = dict(zip(storeys, stacked(list(storeys.values())), strict=True))
    boxes = [floors[k].moved(stand.home_from_floor).walls.bounds for k, stand in found.items()]
    apart = {k: floor.walls.bounds for k, floor in enumerate(floors) if not floor.joined}
    home = [around(boxes, np.zeros((len(boxes), 2)))] if boxes else []
    moves = offsets([*home, *apart.values()], GAP)[len(home) :]
    found |= {number: Stand(Pose(*move), 0.0) for number, move in zip(apart, moves, strict=True)}
    return [found[number] for number in range(len(floors))]
