"""The second look: cuts each floor's crops, asks the model of them, and mends the plan."""

from collections.abc import Iterable, MutableMapping, Sequence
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
from floorplan.looks.crops import Crop, Cropper, WallCrop, cut, measure
from floorplan.looks.names import with_names, with_presumed
from floorplan.looks.openings import is_plain_door, with_entrances, with_openings
from floorplan.looks.showers import with_showers_joined
from floorplan.models.siglip.eye import SIDE, Eye
from floorplan.models.siglip.prompts import OPENINGS, ROOMS, Chances, Question, chances

type Look = tuple[Crop, bool]  # and whether the model looks, or heights are measured


@small_matrices()
def second_look(
    plan: FloorPlan, eye: Eye | None, kept: MutableMapping[str, Floats], track: Track = untracked
) -> FloorPlan:
    """`kept` holds the crops' vectors from run to run. Those that are not used leave it."""
    if eye is None:
        return plan
    rooms: dict[Polygon, list[Crop]] = {}
    walls: dict[LineString, WallCrop] = {}
    plain: set[LineString] = set()
    for floor in plan.floors:
        cropper = Cropper(floor)
        rooms |= {room.outline: [*cropper.of_area(room.outline)] for room in floor.rooms}
        crops = {each.line: cropper.of_opening(each) for each in (*floor.doors, *floor.windows)}
        walls |= {line: crop for line, crop in crops.items() if crop}
        plain |= {door.line for door in floor.doors if is_plain_door(door, floor)}
    asked = {line: crop for line, crop in walls.items() if line not in plain}
    wanted = [(crop, True) for crop in chain(*rooms.values(), asked.values())]
    found = _looked([*wanted, *((crop, False) for crop in walls.values())], plan, eye, kept, track)

    def answer(crops: Sequence[Crop], question: Question) -> Chances:
        return chances(np.array([found[crop, True] for crop in crops], np.float32), question)

    of_rooms = {outline: answer(crops, ROOMS) for outline, crops in rooms.items() if crops}
    of_openings = {line: answer([crop], OPENINGS) for line, crop in asked.items()}
    heights = {line: found[crop, False] for line, crop in walls.items()}
    floors: list[Floor] = []
    for floor in plan.floors:
        floor = with_names(floor, of_rooms, of_openings)
        floor = with_showers_joined(floor, of_rooms, of_openings)
        floors.append(with_openings(floor, of_openings, heights))
    floors = with_entrances(with_presumed(floors, of_rooms), of_openings)
    return replace(plan, floors=tuple(floors))


def _looked(
    looks: Iterable[Look],
    plan: FloorPlan,
    eye: Eye,
    kept: MutableMapping[str, Floats],
    track: Track,
) -> dict[Look, Floats]:
    version = eye.key, code_digest("floorplan.looks")
    keys = {look: f"{look[0].digest} {digest_of(repr(look), *version)}" for look in looks}
    new = sorted((look for look in keys if keys[look] not in kept), key=keys.__getitem__)

    def look_at(own: list[Look]) -> dict[str, Floats]:
        jpeg = np.frombuffer(plan.pictures[own[0][0].digest], np.uint8)
        picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), np.uint8)
        return {
            keys[crop, by_model]: measure(crop, picture)
            if isinstance(crop, WallCrop) and not by_model
            else eye.embed(cut(crop, picture, SIDE)).astype(np.float16)
            for crop, by_model in own
        }

    if groups := [list(own) for _, own in groupby(new, lambda look: look[0].digest)]:
        for found in track(in_threads(look_at, groups), "Taking a second look", len(groups)):
            kept.update(found)
    for key in kept.keys() - keys.values():
        del kept[key]
    return {look: kept[key] for look, key in keys.items()}
