"""A tour from end to end: read its corrections, run the networks, join and draw, mend."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from floorplan.core.plan import FloorPlan
from floorplan.core.progress import Track
from floorplan.corrections import joining
from floorplan.corrections.lines import Join, LeaveOut, OnFloor
from floorplan.corrections.reading import read_corrections
from floorplan.corrections.rooms import mended
from floorplan.export.plan_json import as_stored, plan_digest
from floorplan.frontend.cache import Cache
from floorplan.frontend.matching import observe
from floorplan.models.inference.predictor import Predictor
from floorplan.photos.finding import files_in
from floorplan.store.layout_files import remove_layouts
from floorplan.store.ownership import claim


def tour_plan(
    folder: Path,
    photos: Mapping[str, Path],
    predictor: Predictor,
    camera_height: float | None,
    results: Path | None,
    track: Track,
    on_remove: Callable[[Path], object],
) -> FloorPlan:
    lines = read_corrections(folder, photos, results)
    joining.check_consistent(lines)
    left_out = {line.file for line in lines if isinstance(line, LeaveOut)}
    placings = [line for line in lines if isinstance(line, OnFloor | Join)]

    cache = Cache(results, predictor.key)
    tour = observe(
        photos,
        predictor,
        track,
        cache,
        floors=joining.named_floors(lines, [file for file in photos if file not in left_out]),
        wanted={file for line in placings for file in joining.files_of(line)},
        linked=[line.files for line in placings if isinstance(line, Join) and line.wanted],
        left_out=left_out,
    )
    if results and tour.files:
        claim(results, tour.pictures.keys(), tour.pictures, tour.digests.values())
        cache.save()

    plan = as_stored(mended(joining.joined_plan(tour, lines, camera_height, track), lines))
    if results and left_out:
        folders = dict.fromkeys([results, *(path.parent for path in files_in(folder))])
        for path in remove_layouts(folders, [photos[file] for file in left_out]):
            on_remove(path)
    return replace(plan, origin=plan_digest(plan))
