"""What the cameras in a room say of it: its name, its ceiling, and how sure they are."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from floorplan.assembly.views import View
from floorplan.geometry import length_of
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
MIN_NAME_CHANCE = 0.85  # no name is better than a wrong one
NEAR = 0.3  # metres outside a room that a camera on its threshold, or a point of its walls, may lie
# A view with under half of its walls in a room, such as one from a threshold, names the other room.
MIN_SHARE = 0.5
STEP = 0.1  # metres between the points of an outline that are checked
HALF_SEEN = 0.3  # metres of error at which a point counts as half seen


def describe_room(outline: Polygon, views: Sequence[View]) -> Room:
    views = sorted(views, key=lambda view: outline.distance(shapely.Point(view.position)))
    reach = outline.buffer(NEAR)
    inside = [view for view in views if shapely.contains_xy(reach, *view.position)]
    ceiling = np.median([view.layout.ceiling * view.height for view in inside or views[:1]])

    kinds = [
        view.layout.kinds
        for view in inside
        if view.layout.kinds is not None
        and np.average(shapely.contains_xy(reach, *view.points.T), weights=view.depth) > MIN_SHARE
    ]
    name = UNNAMED
    if kinds and (chances := np.mean(kinds, 0)).max() > MIN_NAME_CHANCE:
        name = NAMES.get(ROOM_KINDS[chances.argmax()], UNNAMED)
    placed = max(view.confidence for view in inside or views[:1])
    return Room(name, outline, float(ceiling), placed * _share_seen(outline, views))


def _share_seen(outline: Polygon, views: Sequence[View]) -> float:
    """Of the outline. Each point counts by the view that has the nearest, surest wall there."""
    steps = np.arange(0, outline.exterior.length, STEP)
    points = shapely.get_coordinates(shapely.line_interpolate_point(outline.exterior, steps))
    errors = np.full(len(points), np.inf)
    for view in views:
        columns = view.columns_of(points)
        off = length_of(points - view.position) - view.depth[columns]
        errors = np.minimum(errors, np.hypot(off, view.error[columns]))
    return float(np.mean(1 / (1 + (errors / HALF_SEEN) ** 2)))
