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

MIN_SCREENED = 16  # panoramas; with fewer, pairs cost little and each one counts
SURELY_APART = -3.0  # the screen's log-odds of overlap, under which they stand for the network's

type Pair = tuple[int, int]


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

    screens = not all_pairs and len(files) >= MIN_SCREENED
    spared = set(candidates.asked)

    def is_screened(pair: Pair) -> bool:
        return screens and pair not in spared

    def key(pair: Pair) -> tuple[str, str]:
        return shots[pair[0]].digest, shots[pair[1]].digest + " screened" * is_screened(pair)

    def computed(pairs: list[Pair]) -> Iterator[tuple[Pair, CachedPair]]:
        guesses = matcher.screen(list(filter(is_screened, pairs)))
        apart = {pair: odds for pair, odds in guesses.items() if odds < SURELY_APART}
        yield from ((pair, CachedPair(odds, None)) for pair, odds in apart.items())
        for match in matcher.match([pair for pair in pairs if pair not in apart]):
            sides = (match.from_a, match.from_b) if match.overlap >= MIN_MATCH_ODDS else None
            yield (match.a, match.b), CachedPair(match.overlap, sides)

    def results(pairs: list[Pair]) -> Iterator[tuple[Pair, CachedPair]]:
        kept = {pair: cache.pair(key(pair)) for pair in pairs}
        yield from ((pair, paired) for pair, paired in kept.items() if paired)
        for pair, paired in computed([pair for pair in pairs if not kept[pair]]):
            cache.keep_pair(key(pair), paired)
            yield pair, paired

    matches, total = [], candidates.left
    rounds = chain.from_iterable(map(results, iter(candidates.next_round, [])))
    for (a, b), paired in track(rounds, "Matching pairs", total):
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
