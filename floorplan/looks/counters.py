"""A kitchen's counters: the stretches of wall before which low cabinets are seen. Metres."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import LineString

from floorplan.core.geometry import Bools, Floats, length_of
from floorplan.core.plan import Fixture, Opening
from floorplan.looks.fitting import HOB, SINK, best_of
from floorplan.looks.lines import shifted
from floorplan.looks.places import Site, along, fixture_at, rectangles, taken_by
from floorplan.looks.sights import Sight

DEPTH, HEIGHT = 0.6, 0.9
STEP = 0.1  # along a wall
UNITS = "counter", "cabinet", "oven", "dishwasher", "hob"
NO_UNITS = "fridge", "table", "sofa", "wardrobe", "bed"
LEEWAY = 0.3  # by which a unit's box may rise above the counter, with what stands on that
BELOW = 0.1  # radians, by which it may reach below the floor line
PRIOR_WEIGHT = 0.01  # against a counter: that of one view from 9 m
SURE, MAYBE = 0.11, 0.055  # support: somewhere in a run, and all along it
MAX_GAP, MIN_LENGTH = 0.4, 0.5  # a unit that was missed; and most of one that is sure
MIN_FURTHER = 0.8  # the same for a further run, which is more often furniture
SNAP = 0.25  # a run that ends so near a corner reaches it
IN_WALL = 0.15  # from a face to the line of an opening in it
INSET = 0.06  # of a sink or a hob, from the counter's back and its front


def counters(site: Site, fronts: Sequence[Opening]) -> list[Fixture]:
    """The surest first. What it hides, or what is seen before it, then supports no other.

    A wall with the `fronts` of cupboards in it has its units behind it, and so gets none.
    """
    middles = shapely.MultiPoint([front.line.centroid for front in fronts])
    sides = (side for side in site.sides if not LineString(side).dwithin(middles, IN_WALL))
    walls = [along(side, STEP, DEPTH, STEP) for side in sides]
    found: list[Fixture] = []
    while runs := [run for own in walls if len(own) for run in _runs(own, site, found)]:
        found.append(max(runs, key=lambda run: run[0])[1])
    return found


def insets(runs: Sequence[Fixture], site: Site) -> list[Fixture]:
    """The sink and the hob."""
    places = {
        shape: np.concatenate([_reachable(run, w, runs) for run in runs for w in shape.widths])
        for shape in ((SINK, HOB) if runs else ())
    }
    return [
        Fixture(each.kind, shifted(each.back, INSET), DEPTH - 2 * INSET)
        for each in best_of(places, site, [])
    ]


def _reachable(run: Fixture, width: float, runs: Sequence[Fixture]) -> Floats:
    """The places in a counter that one can stand before: not those in a corner."""
    places = along(np.array(run.back.coords), width, DEPTH)
    steps = 1.5 * places[:, 2:].mean(1) - 0.5 * places[:, :2].mean(1)
    return places[~shapely.contains_xy(taken_by(runs), *steps.T)]


def _runs(strips: Floats, site: Site, found: Sequence[Fixture]) -> list[tuple[float, Fixture]]:
    """Along one wall, each with the sum of its support."""
    backs, fronts, taken = strips[:, :2].mean(1), strips[:, 2:].mean(1), taken_by(found)
    votes, weights, explained = np.zeros((3, len(strips)))
    for sight, is_seen in site.seeing((backs + fronts) / 2):
        ways = sight.position - fronts
        ranges = length_of(ways).clip(1e-6)
        facing = ((ways * (fronts - backs)).sum(1) / DEPTH / ranges).clip(0)
        beyond = fronts - ways / ranges[:, None] * 2 * DEPTH
        rays = shapely.linestrings(np.stack([fronts + ways, beyond], 1))
        is_new, weight = ~shapely.intersects(taken, rays), is_seen * facing / (1 + ranges) ** 2
        votes += is_new * weight * _support(sight, backs, fronts)
        weights += is_new * weight
        explained += ~is_new * weight
    support = votes / (weights + PRIOR_WEIGHT)
    is_free = site.is_free(strips) & ~shapely.intersects(taken, shapely.polygons(strips))
    marked = _filled((support > MAYBE) | (explained > weights)) & is_free
    runs = []
    for run in _stretches(marked):
        back = np.array([[strips[run][0, 0], strips[run][-1, 1]]])
        counter = fixture_at(rectangles(back, DEPTH)[0], "counter")
        is_long = (support[run] > SURE).sum() * STEP >= (MIN_FURTHER if found else MIN_LENGTH)
        # With a camera in it, the wall is the front of the cabinets.
        if is_long and not site.holds_camera(counter.outline):
            runs.append((float(support[run].sum()), counter))
    return runs


def _filled(marked: Bools) -> Bools:
    """Across small gaps, and on to the wall's ends."""
    filled = marked.copy()
    for gap in _stretches(~marked):
        is_at_end = gap.start == 0 or gap.stop == len(marked)
        filled[gap] = (gap.stop - gap.start) * STEP <= (SNAP if is_at_end else MAX_GAP)
    return filled


def _stretches(marked: Bools) -> list[slice]:
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def _support(sight: Sight, backs: Floats, fronts: Floats) -> Floats:
    """[strips]: the chance of a low unit's box over each front, less that of anything else."""
    top, bottom = sight.dips(fronts, HEIGHT)[:, None], sight.dips(fronts, 0)[:, None]
    tops, bottoms, spans = sight.boxes[:, 2], sight.boxes[:, 3], sight.spans(fronts)
    covered = (np.minimum(bottom, bottoms) - np.maximum(top, tops)).clip(0) / (bottom - top + 1e-6)
    covered = (2 * covered).clip(max=1) * spans
    is_low = tops > sight.dips(backs, HEIGHT + LEEWAY).min()
    # A box that reaches much lower shows something nearer, such as an island.
    is_there = bottoms < BELOW + np.where(spans, bottom, 0).max(0)
    units = (covered * is_low * is_there * sight.chances(*UNITS)).max(1, initial=0)
    # Past a counter's end its side panel is seen behind the front, but nothing is at the back.
    units *= (sight.spans(backs) * sight.chances(*UNITS)).any(1)
    return units - (covered * sight.chances(*NO_UNITS)).max(1, initial=0) / 2
