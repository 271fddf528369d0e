"""A shut front door that the layouts took for wall. Lengths are in metres."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import LineString

from floorplan.assembly.dimensions import DOOR_HEIGHT, JAMB, OUTER_THICKNESS
from floorplan.core.plan import Floor, Opening
from floorplan.core.shapes import sides_of
from floorplan.looks.bands import band_for
from floorplan.looks.crops import Cropper
from floorplan.looks.lines import shifted
from floorplan.looks.looker import Looker
from floorplan.looks.neighbours import rooms_at
from floorplan.looks.openings import PRIVATE, entrance_chance
from floorplan.looks.places import along
from floorplan.looks.sights import Sight
from floorplan.models.siglip.prompts import OPENINGS

WALLS, MOST_WALLS = (1.0, 2.4), 6  # the lengths of a hall's end wall; the shortest are looked at
MIN_CHANCE = 0.4
WIDTH, MIN_SUPPORT = 0.9, 0.04  # of the door that is fitted to the detector's boxes


def with_missed_entrance(floors: Sequence[Floor], looker: Looker) -> list[Floor]:
    """In a home that has none, SigLIP picks among the short blank walls, and OWL-ViT places it."""
    if any(door.entrance for floor in floors for door in floor.doors):
        return list(floors)
    walls = [(k, wall) for k, floor in enumerate(floors) if floor.joined for wall in _blank(floor)]
    walls.sort(key=lambda each: each[1].line.length)
    crops = [(k, w, c) for k, w in walls if (c := Cropper(floors[k]).of_opening(w))][:MOST_WALLS]
    looker.look((crop for _, _, crop in crops), "Looking for the entrance")
    chances = [entrance_chance(wall, looker.answer([crop], OPENINGS)) for _, wall, crop in crops]
    if max(chances, default=0) < MIN_CHANCE:
        return list(floors)

    k, wall, crop = crops[int(np.argmax(chances))]
    found = _door_in(wall, crop.digest, floors[k], looker)
    return [replace(f, doors=(*f.doors, *found)) if f is floors[k] else f for f in floors]


def _door_in(wall: Opening, digest: str, floor: Floor, looker: Looker) -> list[Opening]:
    [room], camera = rooms_at(wall, floor), next(c for c in floor.cameras if c.digest == digest)
    looker.look([band := band_for(camera, room, floor)], "Placing the entrance")
    # Each place reaches from the wall's middle to its face, and the door is that front.
    places = along(shapely.get_coordinates(wall.line), WIDTH, wall.thickness / 2)
    sight = Sight.of(camera, looker.found(band))
    support = sight.support(places[:, [3, 2, 2, 3]], (0, DOOR_HEIGHT), "door")
    door = replace(wall, line=LineString(places[support.argmax(), :2]), kind="hinged")
    return [replace(door, entrance=True)] if support.max() > MIN_SUPPORT else []


def _blank(floor: Floor) -> Iterator[Opening]:
    """The short outer walls that have no opening, each as one, with its room on the left."""
    openings = [each.line for each in (*floor.doors, *floor.windows)]
    for room in floor.rooms:
        for side in sides_of(room.outline) if room.kind not in PRIVATE else ():
            if WALLS[0] < (length := math.dist(*side)) < WALLS[1]:
                face = LineString(side + np.outer([1, -1], side[1] - side[0]) * JAMB / length)
                wall = Opening(shifted(face, -OUTER_THICKNESS / 2), OUTER_THICKNESS)
                is_outer = floor.walls.covers(wall.line) and rooms_at(wall, floor) == [room]
                if is_outer and not wall.footprint().intersects(openings).any():
                    yield wall
