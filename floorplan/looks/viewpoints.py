"""Which cameras show a room's walls best, between them. Lengths are in metres."""

import numpy as np
import shapely

from floorplan.core.geometry import length_of
from floorplan.core.plan import Camera, Floor, Room
from floorplan.core.shapes import sides_of
from floorplan.looks.places import along

ON_THRESHOLD = 0.45  # a camera so far outside a room still shows it
SPACING, INSET = 0.3, 0.3  # of the points that stand for fixtures: along a wall, and before it
NEAREST, FARTHEST = 0.9, 2.0  # between these a fixture is neither warped nor small
FIRST_VIEW = 0.7  # of a point's worth; the rest is for a second view, which confirms it
OUTSIDE = 0.7  # times the worth of a view from the threshold, half of which shows another room
MIN_GAIN = 0.2  # of the first camera's, for another to be worth its time


def cameras_for(room: Room, floor: Floor, most: int) -> list[Camera]:
    strips = np.concatenate([along(s, SPACING, 2 * INSET, SPACING) for s in sides_of(room.outline)])
    points, solid = strips.mean(1), floor.solid_walls()
    inward = (points - strips[:, :2].mean(1)) / INSET
    shapely.prepare(solid)
    worths = {}
    for camera in floor.cameras:
        if camera.digest and not camera.on_stairs:
            gap, ways = (
                room.outline.distance(camera.point),
                camera.floor_from_camera.position - points,
            )
            if gap < ON_THRESHOLD:
                ranges = length_of(ways).clip(1e-6)
                facing = 0.5 + 0.5 * ((ways * inward).sum(1) / ranges).clip(0)
                size = np.minimum(ranges / NEAREST, FARTHEST / ranges).clip(max=1) ** 2
                rays = shapely.linestrings(np.stack([points, points + ways], 1))
                is_seen = ~shapely.intersects(solid, rays)
                worths[camera] = is_seen * facing * size * (OUTSIDE if gap else 1)

    chosen: list[Camera] = []
    shown, least = np.zeros(len(points)), 0.0
    while worths and len(chosen) < most:
        gains = {c: (own - FIRST_VIEW * np.minimum(own, shown)).sum() for c, own in worths.items()}
        best = max(gains, key=gains.__getitem__)
        if gains[best] <= least:
            break
        chosen.append(best)
        shown, least = np.maximum(shown, worths.pop(best)), least or MIN_GAIN * gains[best]
    return chosen
