"""Matches keypoints where the pair network fails: on stairs, and for shots that it leaves alone.

Keypoints cost about as much as the networks do, so they are found in few panoramas.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from floorplan.core.constraints import FilePair
from floorplan.core.geometry import Floats
from floorplan.core.observations import Sightline
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import in_threads, small_matrices
from floorplan.core.tour import ObservedTour
from floorplan.frontend.cache import Cache
from floorplan.frontend.keypoints import find_keypoints
from floorplan.frontend.two_view import find_sightline

NEIGHBOURS, MORE_NEIGHBOURS = 2, 5  # shots beside stairs: for each one on them, and in all
MAX_PARTNERS = 30  # of a shot on stairs
SURE_OVERLAP = 6.0  # log-odds
MAX_LOOSE, LOOSE_PARTNERS = 3, 3  # shots that surely overlap no others; their pairs with those


@small_matrices()
def with_sightlines(
    tour: ObservedTour,
    descriptors: Mapping[str, Floats | None],
    cache: Cache,
    track: Track = untracked,
) -> ObservedTour:
    """`descriptors` are the networks' global ones, by file."""
    pairs = sorted({(min(p), max(p)) for p in (*_by_stairs(tour, descriptors), *_loose(tour))})
    digests = {pair: (tour.digests[pair[0]], tour.digests[pair[1]]) for pair in pairs}
    found = {pair: kept for pair in pairs if (kept := cache.sightlines(digests[pair])) is not None}
    if new := [pair for pair in pairs if pair not in found]:
        files = sorted({file for pair in new for file in pair})
        each = in_threads(find_keypoints, (tour.pictures[tour.digests[file]] for file in files))
        points = dict(zip(files, track(each, "Matching details", len(files)), strict=True))

        def sightlines(pair: FilePair) -> list[Sightline]:
            return list(filter(None, [find_sightline(points[pair[0]], points[pair[1]])]))

        found |= zip(new, in_threads(sightlines, new), strict=True)
    for pair in pairs:
        cache.keep_sightlines(digests[pair], found[pair])
    return replace(tour, sightlines={pair: line for pair in pairs for line in found[pair]})


def _by_stairs(tour: ObservedTour, descriptors: Mapping[str, Floats | None]) -> Iterator[FilePair]:
    """Shots on stairs, with each other and with those that see most of a flight."""
    seen = {
        file: each.stairs.chance.mean()
        for file, each in zip(tour.files, tour.layouts, strict=True)
        if each.stairs
    }
    count = NEIGHBOURS * len(tour.on_stairs) + MORE_NEIGHBOURS
    beside = sorted(seen, key=seen.__getitem__, reverse=True)[:count]
    files = [*tour.on_stairs, *beside]
    looks = [np.mean(np.asarray(descriptors[file]), 0) for file in files] if tour.on_stairs else []
    for k, file in enumerate(tour.on_stairs):
        gaps = [np.linalg.norm(looks[k] - other) for other in looks]
        alike = np.argsort(gaps, kind="stable")[: MAX_PARTNERS + 1]
        yield from ((file, files[other]) for other in alike if other != k)


def _loose(tour: ObservedTour) -> Iterator[FilePair]:
    _, sets = connected_components(tour.overlap > SURE_OVERLAP, directed=False)
    for label in np.flatnonzero(np.bincount(sets) <= MAX_LOOSE):
        pairs = np.argwhere((tour.overlap > 0) & np.outer(sets == label, sets != label))
        likeliest = pairs[np.argsort(-tour.overlap[*pairs.T], kind="stable")[:LOOSE_PARTNERS]]
        yield from ((tour.files[a], tour.files[b]) for a, b in likeliest)
