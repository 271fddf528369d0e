"""All of a tour's poses: heights, scale, the pose graph, and then layout alignment."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from floorplan.assembly.alignment.layouts import Gap, align_layouts
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.poses.baselines import combined, sighted_pair
from floorplan.assembly.poses.components import Component
from floorplan.assembly.poses.heights import relative_heights, rescaled_layout, rescaled_match
from floorplan.assembly.poses.merging import merge_components
from floorplan.assembly.poses.pose_graph import PoseGraph, relative_poses
from floorplan.assembly.poses.relative_pose import PairPose
from floorplan.assembly.poses.scale import tour_scale
from floorplan.assembly.views import View
from floorplan.assembly.walls.bundle_adjustment import bundle_adjusted
from floorplan.core.constraints import Constraints, indices_of
from floorplan.core.floor_names import on_other_floors
from floorplan.core.geometry import Floats
from floorplan.core.observations import RoomLayout
from floorplan.core.plan import Scale
from floorplan.core.tour import ObservedTour


@dataclass(frozen=True, eq=False)
class Solution:
    tour: ObservedTour
    scale: Scale
    heights: Floats  # [cameras], each as a share of the scale's camera height
    layouts: list[RoomLayout]  # in the scale's camera height, as the poses are
    components: list[Component]  # the largest first
    gaps: dict[Component, Gap]


def solve_poses(
    tour: ObservedTour, constraints: Constraints, camera_height: float | None, params: Parameters
) -> Solution:
    graph, heights = pose_graph(tour, constraints, params)
    scale = tour_scale(graph.layouts, camera_height, params)
    forced = dict(
        zip(indices_of(constraints.joins, tour.files), constraints.joins.values(), strict=True)
    )
    components = merge_components(graph, params.calibration)
    aligned = align_layouts(components, graph, scale.camera_height, forced, params)
    return Solution(tour, scale, heights, list(graph.layouts), *aligned)


def pose_graph(
    tour: ObservedTour, constraints: Constraints, params: Parameters
) -> tuple[PoseGraph, Floats]:
    """In the usual camera's height, with each camera's height as a share of that."""
    heights = relative_heights(tour.layouts, tour.matches, params.poses)
    layouts = list(map(rescaled_layout, tour.layouts, heights, strict=True))
    matches = (rescaled_match(match, heights) for match in tour.matches)
    pairs = {(pair.a, pair.b): pair for pair in relative_poses(layouts, matches, params.poses)}
    overlap = _allowed_overlap(tour, constraints)
    for pair in _sighted_pairs(tour, heights, params):
        ends = pair.a, pair.b
        pairs[ends] = combined(pair, pairs[ends], params.poses) if ends in pairs else pair
    return PoseGraph(layouts, pairs.values(), overlap, params.poses), heights


def adjust(component: Component, solution: Solution, params: Parameters) -> dict[str, View]:
    """Its views after bundle adjustment, by file. Each measures in its own camera's height."""
    tour, unit = solution.tour, solution.scale.camera_height
    views = component.views(solution.layouts, unit, params.views)
    return {
        tour.files[k]: replace(
            view, layout=tour.layouts[k], height=view.height * solution.heights[k]
        )
        for k, view in bundle_adjusted(views, component.links, unit, params).items()
    }


def _sighted_pairs(tour: ObservedTour, heights: Floats, params: Parameters) -> Iterator[PairPose]:
    for files, line in tour.sightlines.items():
        for ends in indices_of([files], tour.files):
            overlap = float(np.nan_to_num(tour.overlap[ends]))
            if pair := sighted_pair(ends, line, tour.layouts, heights, overlap, params.poses):
                yield pair


def _allowed_overlap(tour: ObservedTour, constraints: Constraints) -> Floats:
    apart = on_other_floors([constraints.floors.get(file) for file in tour.files])
    for a, b in indices_of(constraints.separations, tour.files):
        apart[a, b] = apart[b, a] = True
    return np.where(apart, -np.inf, tour.overlap)
