"""Sets a loose group against a door, and puts storeys in order. Metres."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product

import numpy as np
import shapely

from floorplan.assembly.alignment.doorways import door_to_door, exits
from floorplan.assembly.alignment.fit import PartialPlan, measure_fit
from floorplan.assembly.alignment.odds import features_of, log_odds
from floorplan.assembly.dimensions import USUAL_THICKNESS
from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.poses.pose_graph import Hypothesis
from floorplan.assembly.storeys.overlay import stacked
from floorplan.core.calibration import ALIGNMENT
from floorplan.core.geometry import Floats, Pose
from floorplan.core.plan import Direction, Flight, FloorPlan, Opening
from floorplan.core.shapes import grown
from floorplan.corrections.pointing.faces import reshaped, with_rooms
from floorplan.corrections.pointing.openings import opening_at
from floorplan.corrections.pointing.spots import Misfit

ANY_WIDTHS = replace(DEFAULTS.alignment, max_width_mismatch=math.inf)  # the user knows the door
UNSEEN = Hypothesis([], [], np.empty((0, 3)), [], 0, 0, 0)  # no photograph speaks for or against
GROUP, NUMBERED = re.compile(r"^Unjoined group \d+"), re.compile(r"Floor \d+")


@dataclass(frozen=True)
class Place:
    """Where a loose group fits, door to door."""

    host: int
    door: Opening  # of the group
    host_door: Opening
    host_from_group: Pose
    odds: float  # logarithm


def places_for(plan: FloorPlan, number: int) -> list[Place]:
    """The likeliest first."""
    group, params = plan.floors[number], DEFAULTS.alignment
    loose, places = PartialPlan.of(group, [], params), []
    for k, host in enumerate(plan.floors):
        fixed = PartialPlan.of(host, [], params)
        for host_door, door in product(host.doors, group.doors) if k != number else ():
            for pose in _poses(fixed, host_door, loose, door):
                overlap, share = fixed.overlap(loose, pose)
                if share <= params.max_shared:
                    fit = measure_fit(fixed, loose, pose, params)
                    features = features_of((fixed, loose), pose, UNSEEN, fit, 0, overlap)
                    places.append(Place(k, door, host_door, pose, log_odds(features, ALIGNMENT)))
    return sorted(places, key=lambda place: -place.odds)


def attach(plan: FloorPlan, number: int, at: Floats, host_number: int, to: Floats) -> FloorPlan:
    """Where the two overlap a little, the group gives way."""
    group, host, params = plan.floors[number], plan.floors[host_number], DEFAULTS.alignment
    if number == host_number:
        raise Misfit("those two are joined already")
    if group.joined:
        raise Misfit(f"{group.name} is a storey, and only a loose group can be attached")
    door, host_door = opening_at(group, "door", at), opening_at(host, "door", to)
    fixed, loose = (PartialPlan.of(floor, [], params) for floor in (host, group))
    pose = next(_poses(fixed, host_door, loose, door), None)
    if pose is None:
        raise Misfit("one of those doors leads to a room already")
    if fixed.overlap(loose, pose)[1] > params.max_shared:
        raise Misfit("the rooms would overlap")

    moved = replace(group, doors=tuple(d for d in group.doors if d is not door)).moved(pose)
    taken = grown(fixed.rooms, USUAL_THICKNESS - 0.002)
    rooms = [piece for room in moved.rooms for piece in reshaped(room, room.outline - taken)[:1]]
    both = replace(
        host,
        cameras=host.cameras + moved.cameras,
        doors=host.doors + moved.doors,
        windows=host.windows + moved.windows,
        stairs=host.stairs + moved.stairs,
        fixtures=host.fixtures + moved.fixtures,
    )
    changed = shapely.union_all([moved.walls, *(room.outline for room in rooms)])
    floors = list(plan.floors)
    floors[host_number] = with_rooms(both, [*host.rooms, *rooms], changed)
    del floors[number]
    numbers = count(1)
    named = (
        f if f.joined else replace(f, name=GROUP.sub(f"Unjoined group {next(numbers)}", f.name))
        for f in floors
    )
    return replace(plan, floors=tuple(named))


def _poses(
    fixed: PartialPlan, host_door: Opening, loose: PartialPlan, door: Opening
) -> Iterator[Pose]:
    """One, if both doors lead nowhere yet."""
    ours, theirs = (
        exits(fixed.rooms, (host_door,), ANY_WIDTHS),
        exits(loose.rooms, (door,), ANY_WIDTHS),
    )
    return door_to_door(ours, theirs, ANY_WIDTHS)


def in_order(plan: FloorPlan, order: Sequence[int]) -> FloorPlan:
    """`order` is storeys from the bottom up. Others keep their places, as do plain numbers."""
    if len(set(order)) < len(order) or not all(plan.floors[k].joined for k in order):
        raise Misfit("each of its photographs must be on a storey of its own")
    if list(order) == sorted(order):
        return plan
    floors = list(plan.floors)
    for place, k in zip(sorted(order), order, strict=True):
        floors[place] = plan.floors[k]
    storeys = [floor for floor in floors if floor.joined]
    names = iter([f.name for f in plan.floors if f.joined and NUMBERED.fullmatch(f.name)])
    ways: dict[int, Direction] = {0: "up", len(storeys) - 1: "down"}
    stacked_anew = [
        replace(
            floor,
            name=next(names) if NUMBERED.fullmatch(floor.name) else floor.name,
            elevation=stand.elevation,
            stacked_by="walls",
            stairs=tuple(_leading(flight, ways.get(k)) for flight in floor.stairs),
        )
        for k, (floor, stand) in enumerate(
            zip(storeys, stacked([replace(f, elevation=0.0) for f in storeys]), strict=True)
        )
    ]
    return replace(plan, floors=(*stacked_anew, *(f for f in floors if not f.joined)))


def _leading(flight: Flight, way: Direction | None) -> Flight:
    if way is None or flight.direction in (None, way):
        return flight
    path = flight.path and shapely.LineString(flight.path.coords[::-1])
    return replace(flight, direction=way, path=path)
