"""What the networks saw goes in, and a plan comes out: scale, join, adjust, fuse, name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from floorplan.assembly.alignment.advice import explain_gap, weak_joins
from floorplan.assembly.alignment.layouts import align_layouts
from floorplan.assembly.floors import name_floors
from floorplan.assembly.fusion import fuse
from floorplan.assembly.poses.heights import relative_heights, rescaled_layout, rescaled_match
from floorplan.assembly.poses.merging import merge_components
from floorplan.assembly.poses.pose_graph import PoseGraph
from floorplan.assembly.poses.scale import estimate_scale
from floorplan.assembly.rooms.description import described
from floorplan.assembly.walls.bundle_adjustment import bundle_adjusted
from floorplan.core.errors import FloorplanError
from floorplan.core.floor_names import FloorName, floors_by_folder, on_other_floors
from floorplan.core.geometry import Floats
from floorplan.core.observations import SceneClass
from floorplan.core.plan import Floor, FloorPlan, Scale, Unplaced
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import small_matrices
from floorplan.core.tour import OFF_THE_FLOOR, ObservedTour

MAX_REASONS = 3  # in the one line of an error


@dataclass(frozen=True)
class Constraints:
    """What the user says of the photographs, by file."""

    floors: Mapping[str, FloorName]
    joins: Sequence[tuple[str, str]] = ()
    separations: Sequence[
        tuple[str, str]
    ] = ()  # two that no join but an ordered one may bring together


class NoUsablePanorama(FloorplanError):
    def __init__(self, unplaced: Sequence[Unplaced]) -> None:
        firsts = {entry.reason: entry.file for entry in reversed(unplaced)}
        shown = [e for e in unplaced if firsts[e.reason] == e.file][:MAX_REASONS]
        more = f" (and {len(unplaced) - len(shown)} more left out)" * (len(unplaced) > len(shown))
        reasons = "; ".join(f"{entry.file}: {entry.reason}" for entry in shown)
        super().__init__(f"No usable panorama. {reasons}{more}.")


@small_matrices()
def draw_plan(
    tour: ObservedTour,
    camera_height: float | None = None,
    track: Track = untracked,
    constraints: Constraints | None = None,
) -> FloorPlan:
    if not tour.files:
        raise NoUsablePanorama(tour.unplaced)
    constraints = constraints or Constraints(floors_by_folder(tour.files))
    heights = relative_heights(tour.layouts, tour.matches)
    layouts = list(map(rescaled_layout, tour.layouts, heights, strict=True))
    matches = (rescaled_match(match, heights) for match in tour.matches)
    scale = Scale(camera_height, "given") if camera_height else estimate_scale(layouts)
    unit = scale.camera_height

    graph = PoseGraph.of(layouts, matches, _allowed_overlap(tour, constraints))
    forced = _numbered(constraints.joins, tour)
    components, options_left = align_layouts(merge_components(graph), graph, unit, forced)

    drawn, unplaced = {}, list(tour.unplaced)
    for component in track(components, "Fitting walls", len(components)):
        views = bundle_adjusted(component.views(layouts, unit), component.links, unit)
        # Each camera measures in its own height again, which is the one that the plan states.
        own = {
            tour.files[k]: replace(view, layout=tour.layouts[k], height=view.height * heights[k])
            for k, view in views.items()
        }
        if floor := fuse(own):
            drawn[floor.cameras[0].file] = described(floor, list(own.values())), component
        else:
            unplaced += [Unplaced(file, "no room found in it") for file in own]
    if not drawn:
        raise NoUsablePanorama(unplaced)

    on_stairs = any(entry.reason == OFF_THE_FLOOR[SceneClass.STAIRS] for entry in unplaced)
    floors = []
    for floor in name_floors([floor for floor, _ in drawn.values()], constraints.floors, on_stairs):
        _, component = drawn[floor.cameras[0].file]
        reason, advice = None, weak_joins(component, tour.files)
        if not floor.joined:
            reason, mend = explain_gap(component, options_left, tour.files)
            advice.insert(0, mend)
        floors.append(
            _with_digests(replace(floor, apart_because=reason, advice=tuple(advice)), tour)
        )
    return FloorPlan(tuple(floors), tuple(unplaced), scale, tour.pictures)


def _allowed_overlap(tour: ObservedTour, constraints: Constraints) -> Floats:
    apart = on_other_floors([constraints.floors.get(file) for file in tour.files])
    for a, b in _numbered(constraints.separations, tour):
        apart[a, b] = apart[b, a] = True
    return np.where(apart, -np.inf, tour.overlap)


def _numbered(pairs: Sequence[tuple[str, str]], tour: ObservedTour) -> list[tuple[int, int]]:
    number = {file: k for k, file in enumerate(tour.files)}
    return [(number[a], number[b]) for a, b in pairs if a in number and b in number]


def _with_digests(floor: Floor, tour: ObservedTour) -> Floor:
    cameras = (replace(camera, digest=tour.digests.get(camera.file)) for camera in floor.cameras)
    return replace(floor, cameras=tuple(cameras))
