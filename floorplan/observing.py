"""Runs the networks over a tour: on each panorama, and on the pairs that may overlap."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from floorplan.cache import Cache, Paired
from floorplan.candidates import Candidates
from floorplan.errors import FloorplanError
from floorplan.fingerprints import file_digest
from floorplan.floor_names import FloorName, floors_by_folder
from floorplan.geometry import Floats
from floorplan.models.inference import Encoded, Predictor
from floorplan.observations import PairMatch
from floorplan.photos.reading import UnusablePhoto, check_header
from floorplan.photos.repeats import repeats
from floorplan.plan import Unplaced
from floorplan.progress import Track, untracked
from floorplan.sights import Sight, picture_jpeg, prepared, seen
from floorplan.threads import batched, in_threads, small_matrices
from floorplan.tour import MIN_OVERLAP, ObservedTour

MAX_PANORAMAS = 1000  # a large house takes about 100


@dataclass(frozen=True, eq=False)
class _Shot:
    digest: str
    sight: Sight
    picture: bytes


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
) -> ObservedTour:
    """No pair is matched between `floors`, which are by default those that folders name.

    The `wanted` photographs are used whatever they seem to show, and `linked` pairs are matched.
    """
    cache = cache or Cache()
    shots, reasons = _look(photos, predictor, cache, track)
    reasons |= {f: why for f, s in shots.items() if (why := s.sight.objection) and f not in wanted}
    reasons |= _repeated({file: shots[file] for file in shots if file not in reasons}, wanted)
    files = [file for file in shots if file not in reasons]
    rooms = [shots[file] for file in files]

    floors = floors_by_folder(files) if floors is None else floors
    asked = [(files.index(a), files.index(b)) for a, b in linked if {a, b} <= set(files)]
    candidates = Candidates(
        [room.sight.encoded for room in rooms], list(map(floors.get, files)), asked, all_pairs
    )
    overlap, matches = _match(rooms, candidates, predictor, cache, track)
    return ObservedTour(
        files,
        [room.sight.encoded.layout for room in rooms],
        overlap,
        matches,
        [Unplaced(file, reasons[file]) for file in photos if file in reasons],
        {file: room.digest for file, room in zip(files, rooms, strict=True)},
        {room.digest: room.picture for room in rooms},
    )


def _look(
    photos: Mapping[str, Path], predictor: Predictor, cache: Cache, track: Track
) -> tuple[dict[str, _Shot], dict[str, str]]:
    """What is seen in each photograph, or the reason why it is no panorama."""
    reasons: dict[str, str] = {}
    for file, path in photos.items():
        try:
            check_header(path)
        except UnusablePhoto as reason:
            reasons[file] = str(reason)
    usable = [file for file in photos if file not in reasons]
    if len(usable) > MAX_PANORAMAS:
        raise FloorplanError(
            f"{len(usable):,} panoramas are more than the {MAX_PANORAMAS:,} of one tour: "
            "give each home or building as a tour of its own."
        )
    digests = dict(
        zip(usable, in_threads(file_digest, map(photos.__getitem__, usable)), strict=True)
    )
    paths = {digest: photos[file] for file, digest in digests.items()}
    found = {digest: _Shot(digest, *kept) for digest in paths if (kept := cache.sight(digest))}
    faults: dict[str, str] = {}

    def look(batch: list[str]) -> list[tuple[str, Sight, bytes] | None]:
        levels = {}
        for digest in batch:
            try:
                levels[digest] = prepared(paths[digest])
            except UnusablePhoto as reason:
                faults[digest] = str(reason)
        sights = zip(levels, seen(list(levels.values()), predictor), strict=True)
        results = [(digest, sight, picture_jpeg(levels[digest])) for digest, sight in sights]
        return [*results, *[None] * (len(batch) - len(results))]

    if new := [digest for digest in paths if digest not in found]:
        batches = in_threads(look, batched(new, predictor.batch))
        results = (result for batch in batches for result in batch)
        for digest, sight, picture in filter(None, track(results, "Finding rooms", len(new))):
            found[digest] = _Shot(digest, sight, picture)
            cache.keep_sight(digest, sight, picture)
    reasons |= {file: faults[digest] for file, digest in digests.items() if digest in faults}
    return {file: found[digest] for file, digest in digests.items() if digest in found}, reasons


def _repeated(shots: Mapping[str, _Shot], wanted: Collection[str]) -> dict[str, str]:
    """The best exposed is used, and of equals the one with the shortest name: not `a copy.jpg`."""
    files = sorted(shots, key=lambda f: (f not in wanted, shots[f].sight.flaws, len(f), f))
    small = (shots[file].sight.encoded.layout.thumbnail for file in files)
    found = repeats([each for each in small if each is not None]) if files else {}
    return {files[later]: f"the same view as {files[first]}" for later, first in found.items()}


def _match(
    rooms: list[_Shot], candidates: Candidates, predictor: Predictor, cache: Cache, track: Track
) -> tuple[Floats, list[PairMatch]]:
    encoded: list[Encoded] = [room.sight.encoded for room in rooms]

    def results(pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int, Paired]]:
        new = []
        for a, b in pairs:
            if kept := cache.pair((rooms[a].digest, rooms[b].digest)):
                yield a, b, kept
            else:
                new.append((a, b))
        for match in predictor.match(encoded, new):
            sides = (match.from_a, match.from_b) if match.overlap >= MIN_OVERLAP else None
            paired = Paired(match.overlap, sides)
            cache.keep_pair((rooms[match.a].digest, rooms[match.b].digest), paired)
            yield match.a, match.b, paired

    matches, total = [], candidates.left
    rounds = chain.from_iterable(map(results, iter(candidates.next_round, [])))
    for a, b, paired in track(rounds, "Matching pairs", total):
        candidates.learn(a, b, paired.overlap)
        if paired.sides:
            matches.append(PairMatch(a, b, paired.overlap, *paired.sides))
    return candidates.overlap, sorted(matches, key=lambda match: (match.a, match.b))
