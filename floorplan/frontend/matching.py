"""Runs the networks over a tour: on each panorama, and on the pairs that may overlap."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from pathlib import Path

from floorplan.core.floor_names import FloorName, floors_by_folder
from floorplan.core.geometry import Floats
from floorplan.core.observations import PairMatch
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import small_matrices
from floorplan.core.tour import MIN_MATCH_ODDS, ObservedTour
from floorplan.frontend.cache import Cache, CachedPair
from floorplan.frontend.candidates import Candidates
from floorplan.frontend.selection import EncodedPhoto, select_shots
from floorplan.models.inference.predictor import Encoded, Predictor


@small_matrices()
def observe(
    photos: Mapping[str, Path],
    predictor: Predictor,
    track: Track = untracked,
    cache: Cache | None = None,
    floors: Mapping[str, FloorName] | None = None,
    wanted: Collection[str] = (),
    linked: Collection[tuple[str, str]] = (),
    all_pairs: bool = False,
    left_out: Collection[str] = (),
) -> ObservedTour:
    """No pair is matched between `floors`, which are by default those that folders name.

    The `wanted` photographs are used whatever they seem to show, and `linked` pairs are matched.
    No shot is used that has the view of one that is `left_out`.
    """
    cache = cache or Cache()
    selection = select_shots(photos, predictor, cache, track, wanted, left_out)
    files, rooms = list(selection.shots), list(selection.shots.values())

    floors = floors_by_folder(files) if floors is None else floors
    asked = [(files.index(a), files.index(b)) for a, b in linked if {a, b} <= set(files)]
    candidates = Candidates(
        [room.features.encoded for room in rooms], list(map(floors.get, files)), asked, all_pairs
    )
    overlap, matches = _match(rooms, candidates, predictor, cache, track)
    return ObservedTour(
        files,
        [room.features.encoded.layout for room in rooms],
        overlap,
        matches,
        selection.unplaced,
        selection.digests,
        selection.pictures,
    )


def _match(
    rooms: list[EncodedPhoto],
    candidates: Candidates,
    predictor: Predictor,
    cache: Cache,
    track: Track,
) -> tuple[Floats, list[PairMatch]]:
    encoded: list[Encoded] = [room.features.encoded for room in rooms]

    def results(pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int, CachedPair]]:
        new = []
        for a, b in pairs:
            if kept := cache.pair((rooms[a].digest, rooms[b].digest)):
                yield a, b, kept
            else:
                new.append((a, b))
        for match in predictor.match(encoded, new):
            sides = (match.from_a, match.from_b) if match.overlap >= MIN_MATCH_ODDS else None
            paired = CachedPair(match.overlap, sides)
            cache.keep_pair((rooms[match.a].digest, rooms[match.b].digest), paired)
            yield match.a, match.b, paired

    matches, total = [], candidates.left
    rounds = chain.from_iterable(map(results, iter(candidates.next_round, [])))
    for a, b, paired in track(rounds, "Matching pairs", total):
        candidates.learn(a, b, paired.overlap)
        if paired.sides:
            matches.append(PairMatch(a, b, paired.overlap, *paired.sides))
    return candidates.overlap, sorted(matches, key=lambda match: (match.a, match.b))
