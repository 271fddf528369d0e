"""Matches keypoints where the pair network fails: on stairs, and for shots that it leaves alone.

Keypoints cost more than all other work on a picture, so they are found in few panoramas.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from heapq import nsmallest

import numpy as np
from scipy.sparse.csgraph import connected_components

from floorplan.core.constraints import FilePair, indices_of
from floorplan.core.geometry import Floats, Ints
from floorplan.core.observations import Sightline
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import in_threads, small_matrices
from floorplan.core.tour import ObservedTour
from floorplan.frontend.cache import Cache
from floorplan.frontend.keypoints import Keypoints, find_keypoints
from floorplan.frontend.two_view import find_sightline

NEIGHBOURS, MORE_NEIGHBOURS = 2, 3  # shots beside stairs: for each one on them, and in all
EACH_SET = 2  # besides, of each set that sees any stairs: from above, little of a flight shows
FAINT_STAIRS = 0.3  # a chance
MAX_PARTNERS = 30  # of a shot on stairs
SURE_OVERLAP = 6.0  # log-odds; it makes sets of shots, of those whose rooms are clear
MAX_LOOSE = 4  # shots, of a set that is tried with others
# For such a set, the most pairs and their least log-odds of overlap: at first, and if those give
# no plain sightline. Each further pair costs a picture's keypoints, and unlikely ones give none.
FIRST_TRY, SECOND_TRY = (2, 0.0), (7, 2.0)
FAIR_SUPPORT, PLAIN_SUPPORT = 12, 25  # patches


@small_matrices()
def with_sightlines(
    tour: ObservedTour,
    descriptors: Mapping[str, Floats | None],
    cache: Cache,
    track: Track = untracked,
) -> ObservedTour:
    """`descriptors` are the networks' global ones, by file."""
    points: dict[str, Keypoints] = {}
    found: dict[FilePair, list[Sightline]] = {}

    rank = {file: k for k, file in enumerate([*tour.files, *tour.on_stairs])}

    def ordered(pair: FilePair) -> FilePair:
        """As the pair network's are."""
        return pair if rank[pair[0]] < rank[pair[1]] else pair[::-1]

    def sight(pairs: Iterable[FilePair], thorough: bool = False) -> None:
        def key(pair: FilePair) -> tuple[str, str]:
            return tour.digests[pair[0]], tour.digests[pair[1]] + " thorough" * thorough

        def sightlines(pair: FilePair) -> list[Sightline]:
            return list(filter(None, [find_sightline(points[pair[0]], points[pair[1]], thorough)]))

        wanted = [
            pair for pair in dict.fromkeys(map(ordered, pairs)) if thorough or pair not in found
        ]
        kept = {
            pair: lines for pair in wanted if (lines := cache.sightlines(key(pair))) is not None
        }
        new = [pair for pair in wanted if pair not in kept]
        if files := sorted({file for pair in new for file in pair} - points.keys()):
            each = in_threads(find_keypoints, (tour.pictures[tour.digests[f]] for f in files))
            points.update(zip(files, track(each, "Matching details", len(files)), strict=True))
        found.update(kept | dict(zip(new, in_threads(sightlines, new), strict=True)))
        for pair in wanted:
            cache.keep_sightlines(key(pair), found[pair])

    is_clear = np.array([not layout.is_vague for layout in tour.layouts], bool)
    sure = (tour.overlap > SURE_OVERLAP) & np.outer(is_clear, is_clear)
    _, sets = connected_components(sure, directed=False)
    sight([*_by_stairs(tour, sets, descriptors), *_loose(tour, sets, *FIRST_TRY)])
    plain = [p for p, lines in found.items() for line in lines if line.support >= PLAIN_SUPPORT]
    for a, b in indices_of(plain, tour.files):
        sets[sets == sets[a]] = sets[b]
    sight(_loose(tour, sets, *SECOND_TRY))
    sight(_unsighted(tour, sets, found), thorough=True)
    return replace(tour, sightlines={pair: line for pair in sorted(found) for line in found[pair]})


def _by_stairs(
    tour: ObservedTour, sets: Ints, descriptors: Mapping[str, Floats | None]
) -> Iterator[FilePair]:
    """Shots on stairs, with each other and with those that see most of a flight."""
    if not tour.on_stairs:
        return
    marks = {k: layout.stairs.chance for k, layout in enumerate(tour.layouts) if layout.stairs}
    doubtful = [k for k in marks if tour.layouts[k].may_be_on_stairs]
    ranked = sorted(marks, key=lambda k: -marks[k].mean())
    beside = ranked[: NEIGHBOURS * len(tour.on_stairs) + MORE_NEIGHBOURS] + doubtful
    for label in np.unique(sets):
        beside += [k for k in ranked if sets[k] == label and marks[k].max() > FAINT_STAIRS][
            :EACH_SET
        ]
    files = [*tour.on_stairs, *(tour.files[k] for k in sorted(set(beside)))]
    looks = {file: np.mean(np.asarray(descriptors[file]), 0) for file in files}
    alone = [tour.files[k] for k in doubtful if (sets == sets[k]).sum() == 1]
    for file in (*tour.on_stairs, *alone):
        gaps = {other: math.dist(looks[file], looks[other]) for other in files if other != file}
        yield from ((file, other) for other in nsmallest(MAX_PARTNERS, gaps, gaps.__getitem__))


def _unsighted(
    tour: ObservedTour, sets: Ints, found: Mapping[FilePair, list[Sightline]]
) -> list[FilePair]:
    """The pairs with shots on stairs, of each set that none of them sights well."""
    labels = dict(zip(tour.files, sets.tolist(), strict=True))
    tried = {pair: labels[pair[0]] for pair in found if pair[0] in labels and pair[1] not in labels}
    sighted = {tried[p] for p in tried for line in found[p] if line.support >= FAIR_SUPPORT}
    return [pair for pair, label in tried.items() if label not in sighted]


def _loose(tour: ObservedTour, sets: Ints, count: int, min_odds: float) -> Iterator[FilePair]:
    """Each small set's likeliest pairs with other shots."""
    for label in np.flatnonzero(np.bincount(sets) <= MAX_LOOSE):
        pairs = np.argwhere((tour.overlap > min_odds) & np.outer(sets == label, sets != label))
        ranked = pairs[np.argsort(-tour.overlap[*pairs.T], kind="stable")]
        yield from ((tour.files[a], tour.files[b]) for a, b in ranked[:count])
