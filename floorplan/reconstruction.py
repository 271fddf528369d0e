"""A tour from end to end: read its corrections, run the networks, join and draw, mend."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from floorplan.cache import Cache
from floorplan.corrections import joining
from floorplan.corrections.lines import Join, LeaveOut, OnFloor
from floorplan.corrections.reading import read_corrections
from floorplan.corrections.rooms import mended
from floorplan.export.plan_json import as_stored
from floorplan.models.inference import Predictor
from floorplan.observing import observe
from floorplan.plan import FloorPlan, Unplaced
from floorplan.progress import Track


def tour_plan(
    folder: Path,
    photos: Mapping[str, Path],
    predictor: Predictor,
    camera_height: float | None,
    cache_folder: Path | None,
    track: Track,
) -> FloorPlan:
    lines = read_corrections(folder, photos)
    joining.check_consistent(lines)
    dropped = sorted({line.file for line in lines if isinstance(line, LeaveOut)})
    photos = {file: path for file, path in photos.items() if file not in dropped}
    placings = [line for line in lines if isinstance(line, OnFloor | Join)]

    cache = Cache(cache_folder, predictor.key)
    tour = observe(
        photos,
        predictor,
        track,
        cache,
        floors=joining.named_floors(lines, list(photos)),
        wanted={file for line in placings for file in joining.files_of(line)},
        linked=[line.files for line in placings if isinstance(line, Join) and line.wanted],
    )
    if tour.files:
        cache.save()
    left_out = [Unplaced(file, joining.LEFT_OUT) for file in dropped]
    tour = replace(tour, unplaced=tour.unplaced + left_out)

    plan = joining.joined_plan(tour, lines, camera_height, track)
    return as_stored(mended(plan, lines))
