"""What the cameras show of a floor's rooms: their names, ceilings, doors, and how sure they are."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import Polygon

from floorplan.assembly.openings.swings import with_swings
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.rooms.naming import KINDS_BY_NAME, RoomClassifier
from floorplan.assembly.rooms.open_plans import named_areas
from floorplan.assembly.rooms.parameters import RoomParameters
from floorplan.assembly.rooms.stairs import find_stairs
from floorplan.assembly.views import View
from floorplan.assembly.walls.support import share_seen
from floorplan.core.plan import Flight, Floor, Room


def describe(floor: Floor, views: Sequence[View], params: Parameters) -> Floor:
    """A floor from `fuse`, with its open plans divided, and all that is not walls or openings."""
    outlines = [room.outline for room in floor.rooms]
    stairs, doors = (
        tuple(map(Flight, find_stairs(outlines, views, params.rooms))),
        with_swings(floor, views, params.openings),
    )
    floor = replace(floor, stairs=stairs, doors=doors)
    classifier, rooms = RoomClassifier(floor, views, params.rooms), []
    for outline in outlines:
        seen = share_seen(outline, views, params.walls)
        rooms += [
            _room(name, area, views, seen, params.rooms)
            for name, area in named_areas(outline, classifier, views, params.rooms)
        ]
    return replace(floor, rooms=tuple(rooms))


def _room(
    name: str, outline: Polygon, views: Sequence[View], seen: float, params: RoomParameters
) -> Room:
    gaps = shapely.distance(outline, shapely.points([view.position for view in views]))
    inside = [views[k] for k in np.flatnonzero(gaps <= max(params.near_room, gaps.min())).tolist()]
    ceiling = np.median([view.layout.ceiling * view.height for view in inside])
    confidence = seen * max(view.confidence for view in inside)
    return Room(name, outline, float(ceiling), confidence, KINDS_BY_NAME.get(name))
