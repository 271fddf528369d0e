"""The second look: cuts each floor's crops, asks the models of them, and mends the plan."""

from collections.abc import MutableMapping
from dataclasses import replace
from itertools import chain

from shapely import LineString, Polygon

from floorplan.core.geometry import Floats
from floorplan.core.plan import Floor, FloorPlan
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import small_matrices
from floorplan.looks.crops import Crop, Cropper, WallCrop
from floorplan.looks.entrances import with_missed_entrance
from floorplan.looks.fixtures import with_fixtures
from floorplan.looks.halls import with_halls
from floorplan.looks.looker import Heights, Looker
from floorplan.looks.names import with_names, with_presumed
from floorplan.looks.niches import blocks_of, fronts_of, with_niches, with_wardrobes
from floorplan.looks.openings import is_plain_door, with_entrances, with_openings
from floorplan.looks.showers import with_showers_joined
from floorplan.looks.stubs import stubs_of, without_stubs
from floorplan.models.siglip.eye import Eye
from floorplan.models.siglip.prompts import OPENINGS, ROOMS, WET


@small_matrices()
def second_look(
    plan: FloorPlan, eye: Eye | None, kept: MutableMapping[str, Floats], track: Track = untracked
) -> FloorPlan:
    """`kept` holds the models' answers from run to run. Those that are not used leave it."""
    if eye is None:
        return plan
    rooms: dict[Polygon, list[Crop]] = {}
    walls: dict[LineString, WallCrop] = {}
    plain: set[LineString] = set()
    stubs = [stubs_of(floor) for floor in plan.floors]
    blocks = [blocks_of(floor) for floor in plan.floors]
    for k, floor in enumerate(plan.floors):
        cropper = Cropper(floor)
        rooms |= {room.outline: [*cropper.of_area(room.outline)] for room in floor.rooms}
        proposed = *floor.doors, *floor.windows, *stubs[k], *blocks[k]
        crops = {each.line: cropper.of_opening(each) for each in proposed}
        walls |= {line: crop for line, crop in crops.items() if crop}
        plain |= {door.line for door in floor.doors if is_plain_door(door, floor)}
    asked = {line: crop for line, crop in walls.items() if line not in plain}
    looker = Looker(plan.pictures, eye, kept, track)
    wanted = chain(*rooms.values(), asked.values(), map(Heights, walls.values()))
    looker.look(wanted, "Taking a second look")

    of_rooms = {outline: looker.answer(crops, ROOMS) for outline, crops in rooms.items() if crops}
    of_openings = {line: looker.answer([crop], OPENINGS) for line, crop in asked.items()}
    of_wet = {line: looker.answer([crop], WET) for line, crop in asked.items()}
    heights = {line: looker.found(Heights(crop)) for line, crop in walls.items()}
    floors: list[Floor] = []
    for floor in plan.floors:
        floor = with_names(floor, of_rooms, of_openings)
        floor = with_showers_joined(floor, of_rooms, of_openings, of_wet)
        floors.append(with_openings(floor, of_openings, heights))
    floors = with_entrances(with_presumed(floors, of_rooms), of_openings)
    floors = with_missed_entrance(floors, looker)
    fronts = []
    for k, floor in enumerate(floors):
        floor = with_wardrobes(without_stubs(floor, stubs[k], of_openings), blocks[k], of_openings)
        fronts.append(fronts_of(floor, plan.floors[k].doors))
        floors[k] = with_halls(with_niches(floor, fronts[k], of_openings, of_wet))
    floors = with_fixtures(floors, fronts, looker)
    looker.drop_unused()
    return replace(plan, floors=tuple(floors))
