"""Composes the plan: which components are floors of the home, and which are loose rooms."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from floorplan.assembly.alignment.advice import explain_gap, weak_joins
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.poses.components import Component
from floorplan.assembly.rooms.parameters import RoomParameters
from floorplan.assembly.solving import Solution
from floorplan.core.constraints import Constraints
from floorplan.core.floor_names import FloorName, numbered
from floorplan.core.observations import SceneClass
from floorplan.core.plan import Floor, FloorPlan, Unplaced
from floorplan.core.tour import OFF_THE_FLOOR, NoUsablePanorama


def compose_plan(
    fused: Mapping[Component, Floor],
    solution: Solution,
    constraints: Constraints,
    params: Parameters,
) -> FloorPlan:
    """With its floors named, and with advice on whatever lies apart or is weakly joined."""
    tour = solution.tour
    empty = (k for each in solution.components if each not in fused for k in each.cameras)
    unplaced = (*tour.unplaced, *(Unplaced(tour.files[k], "no room found in it") for k in empty))
    if not fused:
        raise NoUsablePanorama(unplaced)

    on_stairs = any(entry.reason == OFF_THE_FLOOR[SceneClass.STAIRS] for entry in unplaced)
    has_stairs = on_stairs or any(floor.stairs for floor in fused.values())
    components = {floor.cameras: component for component, floor in fused.items()}
    floors = []
    for floor in name_floors(list(fused.values()), constraints.floors, on_stairs, params.rooms):
        component = components[floor.cameras]
        reason, advice = None, weak_joins(component, tour.files)
        if not floor.joined:
            is_large = len(floor.cameras) >= params.rooms.min_floor_cameras
            may_be_storey = has_stairs and (is_large or bool(floor.stairs))
            reason, mends = explain_gap(
                component, solution.gaps[component], tour.files, may_be_storey
            )
            advice = mends + advice
        cameras = tuple(replace(c, digest=tour.digests.get(c.file)) for c in floor.cameras)
        floors.append(replace(floor, cameras=cameras, apart_because=reason, advice=tuple(advice)))
    return FloorPlan(tuple(floors), unplaced, solution.scale, tour.pictures)


def name_floors(
    groups: Sequence[Floor],
    known: Mapping[str, FloorName],
    shot_on_stairs: bool,
    params: RoomParameters,
) -> list[Floor]:
    """Takes groups from the largest down. Gives the floors from the bottom up, then the rest."""
    named: dict[FloorName, Floor] = {}
    unnamed, apart = [], []
    has_stairs = shot_on_stairs or any(group.stairs for group in groups)
    for group in groups:
        name = next(filter(None, (known.get(camera.file) for camera in group.cameras)), None)
        if name and name not in named:
            named[name] = group
        elif not name and (
            group is groups[0] or (has_stairs and _is_floor(group, groups[0], params))
        ):
            unnamed.append(group)
        else:
            apart.append((group, f" ({name.text})" if name else ""))

    taken = {name.text.casefold() for name in named}
    free = (name for name in map(numbered, count(1)) if name.text.casefold() not in taken)
    named |= zip(free, unnamed, strict=False)
    return [replace(named[name], name=name.text, joined=True) for name in sorted(named)] + [
        replace(group, name=f"Unjoined group {number}{where}", joined=False)
        for number, (group, where) in enumerate(apart, 1)
    ]


def _is_floor(group: Floor, largest: Floor, params: RoomParameters) -> bool:
    """In a home with stairs. Two groups that saw one flight from the same end would have joined."""
    is_large = (
        len(group.cameras) >= params.min_floor_cameras
        and group.area > params.min_floor_share * largest.area
    )
    return is_large or bool(group.stairs and largest.stairs)
