"""Runs the pair network on the pairs of a tour that may overlap, and keypoints where it fails."""

from collections.abc import Iterator
from itertools import chain

from floorplan.core.constraints import Constraints, indices_of
from floorplan.core.observations import PairMatch
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import small_matrices
from floorplan.core.tour import MIN_MATCH_ODDS, ObservedTour
from floorplan.frontend.cache import Cache, CachedPair
from floorplan.frontend.candidates import Candidates
from floorplan.frontend.selection import Selection
from floorplan.frontend.sightlines import with_sightlines
from floorplan.models.inference.predictor import Matcher, Predictor


@small_matrices()
def match_pairs(
    selection: Selection,
    predictor: Predictor,
    constraints: Constraints,
    cache: Cache,
    track: Track = untracked,
    all_pairs: bool = False,
) -> ObservedTour:
    """No pair is matched between floors, and those that the user joins always are."""
    files, shots = list(selection.shots), list(selection.shots.values())
    encoded = [shot.features.encoded for shot in shots]
    floors, asked = list(map(constraints.floors.get, files)), indices_of(constraints.joins, files)
    candidates, matcher = Candidates(encoded, floors, asked, all_pairs), Matcher(predictor, encoded)

    def results(pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int, CachedPair]]:
        new = []
        for a, b in pairs:
            if kept := cache.pair((shots[a].digest, shots[b].digest)):
                yield a, b, kept
            else:
                new.append((a, b))
        for match in matcher.match(new):
            sides = (match.from_a, match.from_b) if match.overlap >= MIN_MATCH_ODDS else None
            paired = CachedPair(match.overlap, sides)
            cache.keep_pair((shots[match.a].digest, shots[match.b].digest), paired)
            yield match.a, match.b, paired

    matches, total = [], candidates.left
    rounds = chain.from_iterable(map(results, iter(candidates.next_round, [])))
    for a, b, paired in track(rounds, "Matching pairs", total):
        candidates.learn(a, b, paired.overlap)
        if paired.sides:
            matches.append(PairMatch(a, b, paired.overlap, *paired.sides))
    tour = ObservedTour(
        files,
        [each.layout for each in encoded],
        candidates.overlap,
        sorted(matches, key=lambda match: (match.a, match.b)),
        selection.unplaced,
        selection.digests,
        selection.pictures,
        calibration=predictor.calibration,
    )
    every = selection.shots | selection.on_stairs
    descriptors = {file: shot.features.encoded.descriptor for file, shot in every.items()}
    return with_sightlines(tour, descriptors, cache, track)
