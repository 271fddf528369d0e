"""Photographs in, a plan out: load, lay out, pair, place, fuse."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from floorplan.assembly.fusion import fuse
from floorplan.assembly.pose_graph import Group, place_cameras
from floorplan.assembly.views import View
from floorplan.errors import FloorplanError
from floorplan.models.inference import Encoded, Predictor
from floorplan.observations import RoomLayout
from floorplan.photos import Panorama, UnusablePhoto, load_panorama
from floorplan.plan import Floor, FloorPlan, Scale, Unplaced
from floorplan.progress import Track, untracked


class NothingUsable(FloorplanError):
    def __init__(self, unplaced: Sequence[Unplaced]) -> None:
        first = unplaced[0]
        others = f" (and {len(unplaced) - 1} more left out)" if len(unplaced) > 1 else ""
        super().__init__(f"No usable panorama. {first.file}: {first.reason}{others}.")


def reconstruct(
    photos: Mapping[str, Path],
    predictor: Predictor,
    camera_height: float | None = None,
    track: Track = untracked,
) -> FloorPlan:
    """The plan of a tour, from its photographs by name."""
    encoded, unplaced = _lay_out(photos, predictor, track)
    if not encoded:
        raise NothingUsable(unplaced)
    layouts = {file: panorama.layout for file, panorama in encoded.items()}
    matches = predictor.match_all(list(encoded.values()))
    matches_seen = track(matches, "Matching pairs", math.comb(len(encoded), 2))
    groups = place_cameras(list(layouts.values()), matches_seen)
    return _draw_up(layouts, track(groups, "Fitting walls", len(groups)), camera_height, unplaced)


def single_room(
    file: str, panorama: Panorama, predictor: Predictor, camera_height: float | None = None
) -> tuple[FloorPlan, RoomLayout]:
    """The plan of one panorama's room, and the layout that it was drawn from."""
    [encoded] = predictor.map(predictor.encode, [panorama.pixels])
    groups = place_cameras([encoded.layout], [])
    return _draw_up({file: encoded.layout}, groups, camera_height, []), encoded.layout


def _lay_out(
    photos: Mapping[str, Path], predictor: Predictor, track: Track
) -> tuple[dict[str, Encoded], list[Unplaced]]:
    def read(file: str) -> tuple[str, Encoded | Unplaced]:
        try:
            return file, predictor.encode(load_panorama(photos[file]).pixels)
        except UnusablePhoto as reason:
            return file, Unplaced(file, str(reason))

    results = dict(track(predictor.map(read, photos), "Finding rooms", len(photos)))
    encoded = {file: result for file, result in results.items() if isinstance(result, Encoded)}
    return encoded, [result for result in results.values() if isinstance(result, Unplaced)]


def _draw_up(
    layouts: Mapping[str, RoomLayout],
    groups: Iterable[Group],
    camera_height: float | None,
    unplaced: Sequence[Unplaced],
) -> FloorPlan:
    """The first group is the floor, and the rest are drawn apart."""
    scale = Scale(camera_height, "given") if camera_height else _estimate_scale(layouts.values())
    height, files, left_out = scale.camera_height, list(layouts), list(unplaced)
    floors: list[Floor] = []
    for group in groups:
        views = {
            files[camera]: View(layouts[files[camera]], pose.scaled(height), height)
            for camera, pose in group.items()
        }
        name = f"Unjoined group {len(floors)}" if floors else "Floor 1"
        if floor := fuse(views, name, joined=not floors):
            floors.append(floor)
        else:
            left_out += [Unplaced(file, "no room found in it") for file in views]
    if not floors:
        raise NothingUsable(left_out)
    return FloorPlan(tuple(floors), tuple(left_out), scale)


def _estimate_scale(layouts: Iterable[RoomLayout]) -> Scale:
    heights = [layout.camera_height for layout in layouts if layout.camera_height]
    if not heights:
        raise FloorplanError("These weights do not estimate the scale: give --camera-height.")
    return Scale(round(statistics.median(heights), 3), "estimated")
