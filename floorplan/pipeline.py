"""A folder of photographs to its plan, one call a stage. docs/design.md describes each."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from floorplan.assembly.floors import compose_plan
from floorplan.assembly.fusion import fuse
from floorplan.assembly.parameters import DEFAULTS, Parameters
from floorplan.assembly.rooms.description import describe
from floorplan.assembly.rooms.naming import with_numbers
from floorplan.assembly.solving import adjust, solve_poses
from floorplan.assembly.storeys.resection import with_stair_shots
from floorplan.core.constraints import UNCONSTRAINED, Constraints
from floorplan.core.plan import FloorPlan
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import meanwhile, small_matrices
from floorplan.core.tour import NoUsablePanorama, ObservedTour
from floorplan.corrections.edits import apply_edits, report_misfit
from floorplan.corrections.lines import Corrections
from floorplan.corrections.placing import (
    after_puts,
    before_puts,
    check_used,
    constraints_of,
    puts_of,
)
from floorplan.corrections.pointing.applying import OnMisfit
from floorplan.export.plan_json import as_stored, plan_digest
from floorplan.frontend.cache import Cache
from floorplan.frontend.drafts import Draft, draft_key
from floorplan.frontend.matching import match_pairs
from floorplan.frontend.selection import encode_shots
from floorplan.looks.looking import second_look
from floorplan.models.inference.predictor import Predictor
from floorplan.models.siglip.eye import Eye
from floorplan.photos.finding import TourFolder
from floorplan.photos.preparing import level
from floorplan.store.layout_files import remove_layouts


def reconstruct(
    folder: TourFolder,  # from `find_photos`
    corrections: Corrections,
    predictor: Predictor,
    eye: Eye | None,
    camera_height: float | None,
    results: Path | None,
    track: Track,
    on_remove: Callable[[Path], object],
) -> FloorPlan:
    plan = draft(folder, corrections, predictor, eye, camera_height, results, track)
    plan = finish(plan, corrections)
    left_out = constraints_of(corrections, folder.photos).left_out
    for path in remove_layouts(folder, results, left_out) if results else ():
        on_remove(path)
    return plan


def draft(
    folder: TourFolder,
    corrections: Corrections,
    predictor: Predictor,
    eye: Eye | None,
    camera_height: float | None,
    results: Path | None,
    track: Track,
) -> FloorPlan:
    """The plan under those corrections that bear on how photographs are joined."""
    constraints, cache = constraints_of(corrections, folder.photos), Cache(results, predictor.key)
    shots = encode_shots(folder.photos, level, predictor, constraints, cache, track)
    tour = match_pairs(shots, predictor, constraints, cache, track)
    key = draft_key(tour, constraints, camera_height, eye and eye.key, puts_of(corrections))
    cache.draft = cache.draft if cache.draft and cache.draft.key == key else None
    cache.save(tour)

    check_used(corrections, tour)
    if cache.draft is None:
        if earlier := before_puts(corrections, constraints):
            before = assemble(tour, camera_height, earlier)
            constraints = after_puts(corrections, constraints, before)
        with meanwhile(eye.loaders if eye else ()):
            plan = assemble(tour, camera_height, constraints, track)
            looked = second_look(as_stored(plan), eye, cache.looks, track)
        cache.draft = Draft.of(key, replace(as_stored(looked), scale=plan.scale), tour)
        cache.save(tour)
    return with_numbers(cache.draft.plan(tour))


def finish(
    plan: FloorPlan, corrections: Corrections, on_misfit: OnMisfit = report_misfit
) -> FloorPlan:
    """A draft with the other corrections."""
    plan = as_stored(apply_edits(plan, corrections, on_misfit))
    return replace(plan, origin=plan_digest(plan))


@small_matrices()
def assemble(
    tour: ObservedTour,
    camera_height: float | None,
    constraints: Constraints = UNCONSTRAINED,
    track: Track = untracked,
    params: Parameters = DEFAULTS,
) -> FloorPlan:
    """The stages that need no network."""
    if not tour.files:
        raise NoUsablePanorama(tour.unplaced)
    params = replace(params, calibration=tour.calibration)
    tour = with_stair_shots(tour, constraints, params.storeys)
    solution = solve_poses(tour, constraints, camera_height, params)
    floors = {}
    for component in track(solution.components, "Fitting walls", len(solution.components)):
        views = adjust(component, solution, params)
        if floor := fuse(views, params):
            floors[component] = describe(floor, list(views.values()), params)
    return compose_plan(floors, solution, constraints, params)
