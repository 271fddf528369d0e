"""What the cameras in a room say of it: its name and its ceiling."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from floorplan.assembly.views import View
from floorplan.observations import ROOM_KINDS
from floorplan.plan import Room

UNNAMED = "Room"
NAMES = {
    "living": "Living room",
    "bedroom": "Bedroom",
    "kitchen": "Kitchen",
    "bath": "Bathroom",
    "hall": "Hall",
    "closet": "Closet",
    "dining": "Dining room",
    "office": "Office",
    "laundry": "Laundry",
    "garage": "Garage",
    "stairs": "Stairs",
}
MIN_NAME_CHANCE = 0.7  # no name is better than a wrong one


def describe_room(outline: Polygon, views: Sequence[View]) -> Room:
    """Each view counts by the share of its columns that end in this room."""
    reach = outline.buffer(0.15)
    shares = [shapely.contains_xy(reach, *view.points.T).mean() for view in views]
    near = [outline.distance(shapely.Point(view.position)) < 0.3 for view in views]
    weights = 1e-9 + np.array(shares) ** 3 * near
    ceilings = [view.layout.ceiling * view.height for view in views]
    ceiling = np.quantile(ceilings, 0.5, weights=weights, method="inverted_cdf")

    unknown = np.zeros(len(ROOM_KINDS))
    kinds = [unknown if view.layout.kinds is None else view.layout.kinds for view in views]
    chances = np.average(kinds, 0, weights)
    kind = ROOM_KINDS[chances.argmax()]
    name = NAMES.get(kind, UNNAMED) if chances.max() > MIN_NAME_CHANCE else UNNAMED
    return Room(name, outline, float(ceiling))
