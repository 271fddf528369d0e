"""The end of a bathroom that may hold a shower or a bath, by its shower head. Metres."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from floorplan.core.geometry import Floats, cast, direction
from floorplan.core.plan import Fixture
from floorplan.core.shapes import sides_of
from floorplan.looks.fitting import BATH, support_of
from floorplan.looks.places import Site, fixture_at, rectangles, taken_by
from floorplan.looks.showers import is_bath_sized

WIDTHS, DEPTH = (0.75, 2.4), 0.78  # from wall to wall; between a bath's depth and a shower's
REACH = 0.2  # from an alcove to where its shower head meets the wall
MIN_SUPPORT, BATH_WEIGHT = 0.12, 3  # a faint box of a bath will do, since SigLIP must agree


def alcoves_of(site: Site, others: Sequence[Fixture]) -> list[Fixture]:
    """The likeliest place for a bath and for a shower, unless the room has that already.

    SigLIP takes a bath with a shower over it for a stall. So an alcove of a bath's size is proposed
    as a shower only if a tripod stood in it.
    """
    own = [each for each in others if site.room.outline.contains(each.outline.centroid)]
    backs = [side for side in site.sides if WIDTHS[0] < math.dist(*side) < WIDTHS[1]]
    if not backs:
        return []
    places = rectangles(np.array(backs), DEPTH)
    found: list[Fixture] = []
    outlines = np.asarray(shapely.polygons(places))
    support = (_heads(site, places) + BATH_WEIGHT * support_of(BATH, site, places)) * site.is_free(
        places
    )
    for k in np.argsort(-support)[: (support > MIN_SUPPORT).sum()]:
        alcove = fixture_at(places[k], "shower")
        if is_bath_sized(alcove) and not site.holds_camera(outlines[k]):
            alcove = replace(alcove, kind="bath")
        is_new = all(each.kind != alcove.kind for each in (*own, *found))
        if is_new and not taken_by([*own, *found]).intersects(outlines[k]):
            found.append(alcove)
    return found


def _heads(site: Site, places: Floats) -> Floats:
    """[places]: the chance of a shower head over each, summed over the views."""
    total, walls = np.zeros(len(places)), sides_of(site.room.outline)
    for sight in site.sights:
        bearings = sight.boxes[:, :2].mean(1)
        ranges = cast(walls - sight.position, bearings)
        ranges = np.where(np.isfinite(ranges), ranges, 0).max(1, initial=0)
        heads = shapely.points(sight.position + ranges[:, None] * direction(bearings))
        is_over = shapely.dwithin(shapely.polygons(places[:, None]), heads, REACH)
        total += (is_over * sight.chances("shower") * (ranges > 0)).max(1, initial=0)
    return total
