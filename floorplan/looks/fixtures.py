"""Finds each room's fixtures, from the few panoramas that show its walls best."""

from collections.abc import Sequence
from dataclasses import replace

from floorplan.core.plan import Fixture, Floor, Opening, Room
from floorplan.looks.alcoves import alcoves_of
from floorplan.looks.bands import band_for
from floorplan.looks.counters import counters, insets
from floorplan.looks.crops import Cropper
from floorplan.looks.fitting import BASIN, BATH, FIREPLACE, TOILET, fitted
from floorplan.looks.looker import Looker
from floorplan.looks.places import Site
from floorplan.looks.showers import wet_kind
from floorplan.looks.sights import Sight
from floorplan.looks.viewpoints import cameras_for
from floorplan.models.siglip.prompts import WET

MOST_VIEWS = {"bath": 2, "kitchen": 2, "living": 1, "dining": 1}  # of a small room
AREA_PER_VIEW, MAX_VIEWS = 10.0, 6  # a kitchen gets one more for so many m², up to a limit


def with_fixtures(
    floors: Sequence[Floor], fronts: Sequence[Sequence[Opening]], looker: Looker
) -> list[Floor]:
    """`fronts` are each floor's doors that proved to be none."""
    bands = {
        (k, room): {c: band_for(c, room, floor) for c in cameras_for(room, floor, _views(room))}
        for k, floor in enumerate(floors)
        for room in floor.rooms
        if room.kind in MOST_VIEWS
    }
    looker.look((band for own in bands.values() for band in own.values()), "Finding fixtures")
    found = [list(floor.fixtures) for floor in floors]
    alcoves = []
    for (k, room), own in bands.items():
        site = Site(room, floors[k], [Sight.of(c, looker.found(band)) for c, band in own.items()])
        found[k] += _fixtures(site, found[k], fronts[k])
        for alcove in alcoves_of(site, found[k]) if room.kind == "bath" else ():
            if crop := Cropper(floors[k]).of_fixture(alcove):
                alcoves.append((k, alcove, crop))

    looker.look((crop for _, _, crop in alcoves), "Checking baths and showers")
    for k, alcove, crop in alcoves:
        if wet_kind(looker.answer([crop], WET)) == alcove.kind:
            found[k].append(alcove)
    return [replace(f, fixtures=tuple(own)) for f, own in zip(floors, found, strict=True)]


def _views(room: Room) -> int:
    more = int(room.area / AREA_PER_VIEW) if room.kind == "kitchen" else 0
    return min(MOST_VIEWS[room.kind or ""] + more, MAX_VIEWS)


def _fixtures(site: Site, others: Sequence[Fixture], fronts: Sequence[Opening]) -> list[Fixture]:
    if site.room.kind == "bath":
        return fitted([TOILET, BASIN, BATH], site, others)
    runs = counters(site, fronts) if site.room.kind == "kitchen" else []
    return [*runs, *insets(runs, site), *fitted([FIREPLACE], site, [*others, *runs])]
