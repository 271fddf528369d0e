"""The flight between two storeys that share a frame, as each of them shows it. In metres."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import LineString, Point, Polygon
from shapely.ops import substring

from floorplan.assembly.storeys.parameters import StoreyParameters
from floorplan.assembly.storeys.stairwells import with_stairwell, without_railings
from floorplan.core.geometry import Floats, length_of, right_of
from floorplan.core.plan import Direction, Flight, Floor
from floorplan.core.shapes import polygons_of

NEAR_ROOM = 0.3  # across a wall; a flight farther from every room is not drawn on that floor


def with_flights(
    storeys: Sequence[Floor], usual_height: float, params: StoreyParameters
) -> list[Floor]:
    """Takes storeys from the bottom up. A flight replaces the marks of stairs that it meets."""
    storeys = list(storeys)
    treads = np.reshape(
        [
            [*c.floor_from_camera.position, (floor.elevation or 0) + c.height - usual_height]
            for floor in storeys
            for c in floor.cameras
            if c.on_stairs
        ],
        (-1, 3),
    )
    marks = [[flight.outline for flight in floor.stairs] for floor in storeys]
    flights: list[list[Flight]] = [[] for _ in storeys]
    for k in range(len(storeys) - 1):
        lower, upper = storeys[k : k + 2]
        rise = (upper.elevation or 0) - (lower.elevation or 0)
        own = treads - [0, 0, lower.elevation or 0]
        own = own[abs(own[:, 2] - rise / 2) < rise / 2 - params.min_step]
        if len(own):
            path = _through(own[own[:, 2].argsort()], rise, lower, upper, params)
        else:
            path = _along_marks(lower, upper, params)
        if path:
            [strip] = polygons_of(
                path.buffer(params.width / 2, cap_style="flat", join_style="mitre")
            )
            flights[k] += _shown(Flight(strip, "up", path, rise), lower, flights[k])
            storeys[k + 1] = upper = with_stairwell(
                without_railings(upper, strip), strip, path, params
            )
            flights[k + 1] += _shown(Flight(strip, "down", path, rise), upper, [])
    ends: dict[int, Direction] = {0: "up", len(storeys) - 1: "down"}
    for k, floor in enumerate(storeys):
        way = ends.get(k) if len(storeys) > 1 else None
        taken = shapely.union_all([flight.outline for flight in flights[k]])
        rest = [mark for mark in marks[k] if not mark.dwithin(taken, params.clearance)]
        ways = [Flight(mark, None if flights[k] or len(rest) > 1 else way) for mark in rest]
        storeys[k] = replace(floor, stairs=(*flights[k], *ways))
    return storeys


def _through(
    treads: Floats, rise: float, lower: Floor, upper: Floor, params: StoreyParameters
) -> LineString | None:
    """The walking line through the shots' `treads` [n, 3], from the foot to the head."""
    points = [treads[0, :2]]
    ahead: list[Floats] = []
    for tread in treads[1:, :2]:
        step = tread - points[-1]
        legs = np.diag(step)[np.argsort(-abs(step))]
        if ahead and legs[0] @ ahead[-1] <= 0:
            legs = legs[::-1]  # it runs on before it turns
        for leg in legs[length_of(legs) > params.width / 2]:
            points.append(points[-1] + leg)
            ahead.append(leg / length_of(leg))
    ahead = ahead or [-_to_landing(points[0], lower)]
    foot = _run_out(points[0], -ahead[0], treads[0, 2] / params.slope, lower, params)
    head = _run_out(points[-1], ahead[-1], (rise - treads[-1, 2]) / params.slope, upper, params)
    path = LineString([*foot[::-1], *points, *head]).simplify(0.01)
    return LineString(path.coords) if path.is_simple else None


def _standing(floor: Floor) -> Floats:
    return np.array([c.floor_from_camera.position for c in floor.cameras if not c.on_stairs])


def _to_landing(point: Floats, floor: Floor) -> Floats:
    """The axis from a shot on a flight towards the camera that is most nearly in line with it."""
    steps = _standing(floor) - point
    step = steps[(length_of(steps) + 2 * abs(steps).min(1)).argmin()]
    return np.eye(2)[abs(step).argmax()] * np.copysign(1, step)


def _run_out(
    start: Floats, ahead: Floats, run: float, floor: Floor, params: StoreyParameters
) -> list[Floats]:
    """The last stretch: straight if a camera stands that way, else turning to the nearest one."""
    steps = (_standing(floor) - start) @ np.column_stack([ahead, right_of(ahead)])
    steps = steps[(length_of(steps) < params.reach) & (steps[:, 0] > -params.in_line)]
    if not len(steps) or ((steps[:, 0] > 0) & (abs(steps[:, 1]) < params.in_line)).any():
        return [start + run * ahead]
    along, across = steps[length_of(steps).argmin()]
    if along > run or abs(across) < params.in_line:
        return [start + run * ahead]
    along = max(along, 0)
    corner = start + along * ahead
    return [
        corner,
        corner + np.copysign(max(run - along, params.in_line), across) * right_of(ahead),
    ]


def _along_marks(lower: Floor, upper: Floor, params: StoreyParameters) -> LineString | None:
    """A straight flight over both storeys' marks, if free floor tells its foot from its head."""
    pairs = [(a.outline, b.outline) for a in lower.stairs for b in upper.stairs]
    both = max(pairs, key=lambda pair: pair[0].intersection(pair[1]).area, default=None)
    if both is None or not both[0].intersects(both[1]):
        return None
    box = np.reshape(both[0].union(both[1]).bounds, (2, 2))
    along = np.eye(2)[np.ptp(box, axis=0).argmax()]
    ends = box * along + np.array(min(both, key=shapely.area).centroid.coords) * (1 - along)
    beyond = shapely.points(ends + params.clearance * np.outer([-1, 1], along))
    free = np.array(
        [shapely.contains(shapely.union_all(f.spaces()), beyond) for f in (lower, upper)], float
    )
    shift = np.subtract(both[1].centroid.coords[0], both[0].centroid.coords[0]) @ along
    rises = np.trace(free) - np.trace(free[::-1]) + shift / params.clearance
    return LineString(ends[:: int(np.sign(rises))]) if abs(rises) >= 1 else None


def _shown(flight: Flight, floor: Floor, drawn: list[Flight]) -> list[Flight]:
    """The part that is not over or under other rooms. Over another flight, it is cut halfway."""
    assert flight.path
    end = Point(flight.path.coords[0 if flight.direction == "up" else -1])
    *others, _ = sorted(floor.spaces(), key=end.distance, reverse=True)
    outline = flight.outline.difference(shapely.union_all([floor.walls, *others]))
    if any(outline.intersection(each.outline).area > outline.area / 4 for each in drawn):
        half = substring(flight.path, 0, 0.5, normalized=True)
        outline = outline.intersection(half.buffer(1, cap_style="flat", join_style="mitre"))
        drawn[:] = [f for each in drawn for f in _largest(each, each.outline.difference(outline))]
    return [
        each
        for each in _largest(flight, outline)
        if shapely.dwithin(floor.spaces(), each.outline, NEAR_ROOM).any()
    ]


def _largest(flight: Flight, shape: shapely.Geometry) -> list[Flight]:
    parts: list[Polygon] = sorted(polygons_of(shape), key=shapely.area)
    return [replace(flight, outline=part) for part in parts[-1:]]
