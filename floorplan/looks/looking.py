"""The second look: cuts each floor's crops, asks the model of them, and mends the plan."""

from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from dataclasses import replace
from itertools import chain, groupby

import cv2
import numpy as np
from shapely import LineString, Polygon

from floorplan.core.digests import code_digest, digest_of
from floorplan.core.geometry import Floats
from floorplan.core.plan import Floor, FloorPlan
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import in_threads, small_matrices
from floorplan.looks.crops import Crop, Cropper, cut
from floorplan.looks.names import with_names, with_presumed
from floorplan.looks.openings import is_plain_door, with_entrances, with_openings
from floorplan.looks.showers import with_showers_joined
from floorplan.models.siglip.eye import SIDE, Eye
from floorplan.models.siglip.prompts import OPENINGS, ROOMS, Chances, Question, chances


@small_matrices()
def second_look(
    plan: FloorPlan, eye: Eye | None, kept: MutableMapping[str, Floats], track: Track = untracked
) -> FloorPlan:
    """`kept` holds the crops' vectors from run to run. Those that are not used leave it."""
    if eye is None:
        return plan
    rooms: dict[Polygon, Sequence[Crop]] = {}
    openings: dict[LineString, Sequence[Crop]] = {}
    for floor in plan.floors:
        cropper = Cropper(floor)
        rooms |= {room.outline: cropper.of_area(room.outline) for room in floor.rooms}
        asked = [*(door for door in floor.doors if not is_plain_door(door, floor)), *floor.windows]
        openings |= {each.line: [crop] for each in asked if (crop := cropper.of_opening(each))}
    vectors = _embedded(chain(*rooms.values(), *openings.values()), plan, eye, kept, track)

    def answers[Key](crops: Mapping[Key, Sequence[Crop]], question: Question) -> dict[Key, Chances]:
        own = {key: [vectors[crop] for crop in each] for key, each in crops.items() if each}
        return {key: chances(np.array(each, np.float32), question) for key, each in own.items()}

    of_rooms, of_openings = answers(rooms, ROOMS), answers(openings, OPENINGS)
    floors: list[Floor] = []
    for floor in plan.floors:
        floor = with_showers_joined(with_names(floor, of_rooms, of_openings), of_rooms, of_openings)
        floors.append(with_openings(floor, of_openings))
    floors = with_entrances(with_presumed(floors, of_rooms), of_openings)
    return replace(plan, floors=tuple(floors))


def _embedded(
    crops: Iterable[Crop],
    plan: FloorPlan,
    eye: Eye,
    kept: MutableMapping[str, Floats],
    track: Track,
) -> dict[Crop, Floats]:
    version = eye.key, code_digest("floorplan.looks")
    keys = {crop: f"{crop.digest} {digest_of(repr(crop), *version)}" for crop in crops}
    new = sorted((crop for crop in keys if keys[crop] not in kept), key=lambda crop: crop.digest)

    def embed(own: list[Crop]) -> dict[str, Floats]:
        jpeg = np.frombuffer(plan.pictures[own[0].digest], np.uint8)
        picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), np.uint8)
        return {keys[c]: eye.embed(cut(c, picture, SIDE)).astype(np.float16) for c in own}

    if groups := [list(own) for _, own in groupby(new, lambda crop: crop.digest)]:
        for found in track(in_threads(embed, groups), "Taking a second look", len(groups)):
            kept.update(found)
    for key in kept.keys() - keys.values():
        del kept[key]
    return {crop: kept[key] for crop, key in keys.items()}
