"""What the formats need to know of a door or a window, beyond its own fields. Metres."""

import numpy as np
import shapely

from floorplan.core.geometry import Floats, right_of
from floorplan.core.plan import Floor, Opening, Room

OPENING_TOP, WINDOW_SILL = 2.05, 0.9  # the usual ones
MIN_LINTEL = 0.1
MIN_HEIGHT = 0.1  # of a window
BESIDE = 0.15  # from a wall's face, where its room is looked for


def top_of(opening: Opening, ceiling: float) -> float:
    return min(opening.top or OPENING_TOP, max(ceiling - MIN_LINTEL, ceiling / 2))


def sill_of(window: Opening, ceiling: float) -> float:
    top = top_of(window, ceiling)
    if window.sill is None:
        return min(WINDOW_SILL, top / 2)
    return max(0.0, min(window.sill, top - MIN_HEIGHT))


def axes_of(opening: Opening) -> tuple[Floats, Floats, Floats]:
    """Its middle [2], and unit vectors [2]: from its first end to its second, and to the right."""
    ends = np.array(opening.line.coords)
    along = (ends[1] - ends[0]) / opening.line.length
    return ends.mean(0), along, right_of(along)


def rooms_beside(opening: Opening, floor: Floor) -> tuple[Room | None, Room | None]:
    """On its left and on its right, looking from its first end to its second."""
    middle, _, right = axes_of(opening)

    def room_on(side: int) -> Room | None:
        spot = shapely.Point(middle + side * right * (opening.thickness / 2 + BESIDE))
        nearest = min(floor.rooms, key=lambda room: room.outline.distance(spot))
        return nearest if nearest.outline.distance(spot) < BESIDE else None

    return room_on(-1), room_on(1)


def ceiling_at(opening: Opening, floor: Floor) -> float:
    beside = [room.ceiling for room in rooms_beside(opening, floor) if room]
    return max(beside, default=floor.ceiling)


def tag(letter: str, floor_number: int, number: int) -> str:
    """`D2.03` is the third door of the second floor: in the schedule, the DXF and the IFC."""
    return f"{letter}{floor_number}.{number:02}"
