"""A small known home, and what faultless networks would report of it.

It is asymmetric, with a slanted wall and a wall that stands free, so that a mirror image or a
forced box shows. Metres.
"""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import shapely
from shapely import LineString, Polygon, box

from floorplan.assembly.fusion import fuse
from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.rooms.description import describe
from floorplan.assembly.views import View
from floorplan.core.geometry import (
    Pose,
    bearing_of,
    column_at,
    column_bearings,
    direction,
    length_of,
)
from floorplan.core.observations import (
    ROOM_KINDS,
    Boundary,
    Correspondence,
    PairMatch,
    Role,
    RoomLayout,
)
from floorplan.core.shapes import sides_of
from floorplan.core.tour import ObservedTour

HEIGHT, CEILING = 1.5, 2.5
SCREEN = box(2.6, 1.5, 2.72, 3.2)
LIVING = Polygon([(0, 0), (6, 0), (6, 5), (1.5, 5), (0, 3.5)]).difference(SCREEN)
BEDROOM = Polygon([(6.12, 0), (10, 0), (10, 2), (9, 2), (9, 3.4), (6.12, 3.4)])
ROOMS = [LIVING, BEDROOM]
INNER_DOOR, FRONT_DOOR = LineString([(6.06, 0.6), (6.06, 1.5)]), LineString([(4, 5), (4.9, 5)])
WINDOWS = [LineString([(0.8, 0), (2.3, 0)]), LineString([(7.5, 0), (8.7, 0)])]
OPENINGS = [(Role.DOORWAY, INNER_DOOR), (Role.CLOSED_DOOR, FRONT_DOOR)]
OPENINGS += [(Role.WINDOW, window) for window in WINDOWS]
CAMERAS = [
    Pose(1.2, 1.6, 0.3),
    Pose(4.6, 1.1, 2.0),
    Pose(3.6, 4.0, -1.1),
    Pose(7.6, 1.2, -2.7),
    Pose(1.8, 3.9, 1.2),
]
OPEN_FLOOR = shapely.union_all([*ROOMS, INNER_DOOR.buffer(0.07, cap_style="flat")])


def depths(shape, pose, columns=256):
    """From a camera to the edge of the shape, along each column."""
    rays = direction(column_bearings(columns) + pose.heading)[:, None]
    starts, stops = (sides_of(shape) - pose.position).transpose(1, 0, 2)

    def cross(a, b):
        return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]

    with np.errstate(all="ignore"):
        distance = cross(starts, stops) / cross(rays, stops - starts)
    hits = (cross(rays, starts) * cross(rays, stops) <= 0) & (distance > 0)
    return np.where(hits, distance, np.inf).min(1)


def boundary(depth):
    return Boundary(depth / HEIGHT, np.full(len(depth), 0.01))


def layout_at(pose, room=None, openings=OPENINGS):
    if room is None:
        room = next(room for room in ROOMS if shapely.contains_xy(room, pose.x, pose.y))
    near = boundary(depths(room, pose))
    points = shapely.points(pose.apply(near.points * HEIGHT))
    roles = np.full(len(points), Role.WALL)
    for role, line in openings:
        roles[shapely.contains(line.buffer(0.1, cap_style="flat"), points)] = role
    return RoomLayout(
        room=near,
        far=boundary(depths(OPEN_FLOOR, pose)) if room in ROOMS else None,
        ceiling=CEILING / HEIGHT,
        roles=np.eye(len(Role))[roles],
        kinds=np.eye(len(ROOM_KINDS))[ROOM_KINDS.index("bedroom" if room is BEDROOM else "empty")],
        camera_height=HEIGHT,
    )


def correspondence(own, other):
    points = depths(OPEN_FLOOR, own, 128)[:, None] * direction(column_bearings(128))
    seen = (other.inverse() @ own).apply(points)
    reach = depths(OPEN_FLOOR, other, 2048)[column_at(bearing_of(seen), 2048)]
    there = (own.inverse() @ other).position
    return Correspondence(
        covisibility=(length_of(seen) < reach + 0.03).astype(float),
        match=bearing_of(seen),
        certainty=np.ones(128),
        floor_line=layout_at(own).farthest,
        bearing=float(bearing_of(there)),
        distance=math.hypot(*there) / HEIGHT,
    )


def match(a, b, cameras=CAMERAS):
    sides = correspondence(cameras[a], cameras[b]), correspondence(cameras[b], cameras[a])
    return PairMatch(a, b, 6.0 if sides[0].covisibility.sum() > 3 else -6.0, *sides)


def all_matches(cameras=CAMERAS):
    return [match(a, b, cameras) for a, b in combinations(range(len(cameras)), 2)]


def observed(layouts, matches):
    overlap = np.zeros((len(layouts), len(layouts)))
    for each in matches:
        overlap[each.a, each.b] = overlap[each.b, each.a] = each.overlap
    files = [f"{number}.jpg" for number in range(len(layouts))]
    return ObservedTour(files, layouts, overlap, [m for m in matches if m.overlap > 0], [])


def fused(cameras=CAMERAS, layouts=None):
    layouts = layouts or [layout_at(pose) for pose in cameras]
    views = {
        f"{number}.jpg": View(layout, pose, HEIGHT)
        for number, (layout, pose) in enumerate(zip(layouts, cameras, strict=True))
    }
    floor = fuse(views, DEFAULTS)
    return floor and replace(
        describe(floor, [*views.values()], DEFAULTS), name="Floor 1", joined=True
    )


def iou(one, other):
    return one.intersection(other).area / one.union(other).area


def assert_close(pose, expected, distance, degrees):
    error = expected.inverse() @ pose
    assert math.hypot(error.x, error.y) < distance
    assert abs(math.degrees(error.heading)) < degrees
