"""Photographs in, a plan out: load, lay out, pair, place, adjust, fuse."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from floorplan.assembly.adjust import adjusted
from floorplan.assembly.evidence import Evidence
from floorplan.assembly.fusion import fuse
from floorplan.assembly.gaps import explain_gap, weak_joins
from floorplan.assembly.heights import relative_heights, rescaled_layout, rescaled_match
from floorplan.assembly.likeness import thumbnail
from floorplan.assembly.lintels import door_tops
from floorplan.assembly.pose_graph import join_sure
from floorplan.assembly.scale import estimate_scale
from floorplan.assembly.slim_joins import join_slim
from floorplan.errors import FloorplanError
from floorplan.floor_names import floor_of
from floorplan.floors import name_floors
from floorplan.observations import Footing, RoomLayout
from floorplan.photos import Panorama, UnusablePhoto, load_panorama
from floorplan.plan import FloorPlan, Scale, Unplaced
from floorplan.progress import Track, untracked
from floorplan.tour import MIN_OVERLAP, ObservedTour

if TYPE_CHECKING:
    from floorplan.models.inference import Encoded, Predictor

OFF_THE_FLOOR = {Footing.OUTDOORS: "outdoors", Footing.STAIRS: "on stairs"}


class NothingUsable(FloorplanError):
    def __init__(self, unplaced: Sequence[Unplaced]) -> None:
        first = unplaced[0]
        others = f" (and {len(unplaced) - 1} more left out)" if len(unplaced) > 1 else ""
        super().__init__(f"No usable panorama. {first.file}: {first.reason}{others}.")


def reconstruct(
    photos: Mapping[str, Path],
    predictor: "Predictor",
    camera_height: float | None = None,
    track: Track = untracked,
) -> FloorPlan:
    """The plan of a tour, from its photographs by name."""
    return draw_plan(observe(photos, predictor, track), camera_height, track)


def single_room(
    file: str, panorama: Panorama, predictor: "Predictor", camera_height: float | None = None
) -> tuple[FloorPlan, RoomLayout]:
    """The plan of one panorama's room, and the layout that it was drawn from."""
    [result] = predictor.map(lambda photo: _lay_out(file, photo, predictor), [panorama])
    if isinstance(result, Unplaced):
        raise NothingUsable([result])
    tour = ObservedTour([file], [result.layout], np.zeros((1, 1)), [], [])
    return draw_plan(tour, camera_height), result.layout


def observe(
    photos: Mapping[str, Path], predictor: "Predictor", track: Track = untracked
) -> ObservedTour:
    """Runs the networks: on each panorama, and on each pair that may share a floor."""

    def read(file: str) -> "tuple[str, Encoded | Unplaced]":
        try:
            return file, _lay_out(file, load_panorama(photos[file]), predictor)
        except UnusablePhoto as reason:
            return file, Unplaced(file, str(reason))

    results = dict(track(predictor.map(read, photos), "Finding rooms", len(photos)))
    unplaced = [result for result in results.values() if isinstance(result, Unplaced)]
    rooms = {file: result for file, result in results.items() if not isinstance(result, Unplaced)}

    floors = [floor_of(file) for file in rooms]
    pairs = [
        (a, b)
        for a, b in combinations(range(len(rooms)), 2)
        if floors[a] == floors[b] or not (floors[a] and floors[b])
    ]
    overlap, matches = np.full((len(rooms), len(rooms)), -np.inf), []
    for match in track(predictor.match(list(rooms.values()), pairs), "Matching pairs", len(pairs)):
        overlap[match.a, match.b] = overlap[match.b, match.a] = match.overlap
        if match.overlap >= MIN_OVERLAP:
            matches.append(match)
    layouts = [room.layout for room in rooms.values()]
    return ObservedTour(list(rooms), layouts, overlap, matches, unplaced)


def draw_plan(
    tour: ObservedTour, camera_height: float | None = None, track: Track = untracked
) -> FloorPlan:
    if not tour.files:
        raise NothingUsable(tour.unplaced)
    heights = relative_heights(tour.layouts, tour.matches)
    layouts = list(map(rescaled_layout, tour.layouts, heights))
    matches = (rescaled_match(match, heights) for match in tour.matches)
    scale = Scale(camera_height, "given") if camera_height else estimate_scale(layouts)
    unit = scale.camera_height

    evidence = Evidence.of(layouts, matches, tour.overlap)
    groups, options_left = join_slim(join_sure(evidence), evidence, unit)

    drawn, unplaced = {}, list(tour.unplaced)
    for group in track(groups, "Fitting walls", len(groups)):
        views = adjusted(group.views(layouts, unit), group.links, unit)
        # Each camera measures in its own height again, which is the one that the plan states.
        own = {
            tour.files[k]: replace(view, layout=tour.layouts[k], height=view.height * heights[k])
            for k, view in views.items()
        }
        if floor := fuse(own, "", joined=False):
            drawn[floor.cameras[0].file] = floor, group
        else:
            unplaced += [Unplaced(file, "no room found in it") for file in own]
    if not drawn:
        raise NothingUsable(unplaced)

    on_stairs = any(entry.reason == OFF_THE_FLOOR[Footing.STAIRS] for entry in unplaced)
    floors = []
    for floor in name_floors([floor for floor, _ in drawn.values()], on_stairs):
        _, group = drawn[floor.cameras[0].file]
        reason, advice = None, weak_joins(group, tour.files)
        if not floor.joined:
            reason, mend = explain_gap(group, options_left, tour.files)
            advice.insert(0, mend)
        floors.append(replace(floor, apart_because=reason, advice=tuple(advice)))
    return FloorPlan(tuple(floors), tuple(unplaced), scale)


def _lay_out(file: str, panorama: Panorama, predictor: "Predictor") -> "Encoded | Unplaced":
    encoded = predictor.encode(panorama.pixels)
    if reason := OFF_THE_FLOOR.get(encoded.layout.footing):
        return Unplaced(file, reason)
    tops, small = door_tops(panorama.pixels, encoded.layout), thumbnail(panorama.pixels)
    return replace(encoded, found=replace(encoded.layout, door_tops=tops, thumbnail=small))
