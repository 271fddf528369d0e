"""Composes the plan: its storeys, the groups that lie apart, and what was left out."""

from collections.abc import Mapping
from dataclasses import replace

from floorplan.assembly.alignment.advice import explain_gap, weak_joins
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.poses.components import Component
from floorplan.assembly.solving import Solution
from floorplan.assembly.storeys.building import build_home
from floorplan.core.constraints import Constraints
from floorplan.core.plan import Floor, FloorPlan, Unplaced
from floorplan.core.tour import NoUsablePanorama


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

    has_stairs = bool(tour.on_stairs) or any(floor.stairs for floor in fused.values())
    components = {floor.cameras[0].file: component for component, floor in fused.items()}
    floors, height = [], solution.scale.camera_height
    for floor in build_home(list(fused.values()), tour, constraints.floors, height, params):
        component = components[floor.cameras[0].file]
        reason, advice = None, weak_joins(component, tour.files)
        if not floor.joined:
            is_large = len(floor.cameras) >= params.storeys.min_cameras
            may_be_storey = has_stairs and (is_large or bool(floor.stairs))
            reason, mends = explain_gap(
                component, solution.gaps[component], tour.files, may_be_storey
            )
            advice = mends + advice
        cameras = tuple(replace(c, digest=tour.digests.get(c.file)) for c in floor.cameras)
        floors.append(replace(floor, cameras=cameras, apart_because=reason, advice=tuple(advice)))
    placed = {camera.file for floor in floors for camera in floor.cameras}
    left_out = tuple(entry for entry in unplaced if entry.file not in placed)
    return FloorPlan(tuple(floors), left_out, solution.scale, tour.pictures)
