"""Runs the networks on each photograph, and selects those that the plan is made from.

Of a picture that is rejected or private, the cache keeps neither pixels nor features.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import batched, chain
from pathlib import Path

import numpy as np

from floorplan.core.constraints import Constraints
from floorplan.core.digests import digest_of, file_digest, files_digest
from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Pixels
from floorplan.core.plan import LEFT_OUT, Unplaced
from floorplan.core.progress import Track, untracked
from floorplan.core.threads import in_threads, small_matrices
from floorplan.core.tour import ON_STAIRS
from floorplan.frontend.cache import Cache, Rejections
from floorplan.frontend.ensemble import passes_for
from floorplan.frontend.features import PanoramaFeatures, extract_features
from floorplan.models.inference.predictor import Predictor
from floorplan.photos.cube_files import files_of
from floorplan.photos.preparing import LevelPanorama, picture_jpeg
from floorplan.photos.reading import UnusablePhoto, check_header
from floorplan.photos.repeats import repeats, view_labels

MAX_PANORAMAS = 1000  # a large house takes about 100


@dataclass(frozen=True, eq=False)
class EncodedPhoto:
    digest: str
    features: PanoramaFeatures
    picture: bytes | None  # the cache keeps none of a repeat


@dataclass(frozen=True, eq=False)
class Selection:
    shots: dict[str, EncodedPhoto]  # by file: those that show a room, one for each view
    on_stairs: dict[str, EncodedPhoto]
    pictures: dict[str, bytes]  # the JPEGs of both, by digest
    unplaced: list[Unplaced]  # all files that show no room
    digests: dict[str, str]  # by file, of all that have a panorama's header


@small_matrices()
def encode_shots(
    photos: Mapping[str, Path],
    level: Callable[[Path], LevelPanorama],
    predictor: Predictor,
    constraints: Constraints,
    cache: Cache,
    track: Track = untracked,
) -> Selection:
    """Each core levels a panorama and then encodes it, so that few are in memory at once."""
    wanted, left_out = constraints.wanted, constraints.left_out
    digests, reasons = _digests(photos, left_out)
    files, named, earlier = list(digests), {*wanted, *left_out}, cache.rejections
    tour = digest_of(repr([digests, sorted(wanted), sorted(left_out)]))
    known = earlier.private if earlier.tour == tour else {}
    private = {files[shot]: files[first] for shot, first in known.items()}
    reasons_rejected = {
        file: earlier.reasons_rejected[digest]
        for file, digest in digests.items()
        if digest in earlier.reasons_rejected and file not in named
    }

    rest = {
        file: digests[file]
        for file in files
        if file not in private and file not in reasons_rejected
    }
    passes = passes_for(len(set(digests.values())))
    shots, faults = _encode(photos, rest, level, predictor, passes, cache, track)
    for file, shot in shots.items():
        if shot.features.rejection not in (None, ON_STAIRS) and file not in named:
            reasons_rejected[file] = str(shot.features.rejection)
    shots = {file: shot for file, shot in shots.items() if file not in reasons_rejected}
    private = private or _private(shots, left_out)
    shots = {file: shot for file, shot in shots.items() if file not in private}
    repeated = _repeated(shots, wanted)
    used = {file: shot for file, shot in shots.items() if file not in repeated}
    pictures = {s.digest: s.picture or _picture(level(photos[f]), s) for f, s in used.items()}

    for shot in shots.values():
        cache.keep_features(shot.digest, shot.features, pictures.get(shot.digest))
    cache.rejections = Rejections(
        dict(sorted((digests[file], why) for file, why in reasons_rejected.items())),
        tour if private else "",
        {files.index(shot): files.index(first) for shot, first in private.items()},
    )
    on_stairs = [
        file
        for file, shot in used.items()
        if shot.features.rejection == ON_STAIRS and file not in wanted
    ]
    reasons |= faults | reasons_rejected | repeated | dict.fromkeys(on_stairs, ON_STAIRS)
    reasons |= {shot: f"{LEFT_OUT}: the same view as {first}" for shot, first in private.items()}
    unplaced = [Unplaced(f, reasons[f]) for f in photos if f in reasons and f not in left_out]
    unplaced += [Unplaced(file, LEFT_OUT) for file in sorted(left_out)]
    stair_shots = {file: used.pop(file) for file in on_stairs}
    return Selection(used, stair_shots, pictures, unplaced, digests)


def _digests(
    photos: Mapping[str, Path], left_out: Collection[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Each file's digest, or the reason why its header is no panorama's."""
    reasons: dict[str, str] = {}
    for file, path in photos.items():
        try:
            check_header(path)
        except UnusablePhoto as reason:
            reasons[file] = str(reason)
    usable = [file for file in photos if file not in reasons]
    if (count := len(set(usable).difference(left_out))) > MAX_PANORAMAS:
        raise FloorplanError(
            f"{count:,} panoramas are more than the {MAX_PANORAMAS:,} of one tour: "
            "give each home or building as a tour of its own."
        )
    digests = in_threads(_digest, map(photos.__getitem__, usable))
    return dict(zip(usable, digests, strict=True)), reasons


def _digest(photo: Path) -> str:
    first, *others = files = files_of(photo)
    return files_digest(files) if others else file_digest(first)


def _picture(panorama: LevelPanorama, shot: EncodedPhoto) -> bytes:
    up = shot.features.up
    return picture_jpeg(panorama.turned(np.array(up)) if up else panorama)


def _encode(
    photos: Mapping[str, Path],
    digests: Mapping[str, str],
    level: Callable[[Path], LevelPanorama],
    predictor: Predictor,
    passes: int,
    cache: Cache,
    track: Track,
) -> tuple[dict[str, EncodedPhoto], dict[str, str]]:
    """What is seen in each file of `digests`, or the reason why it cannot be decoded."""
    paths = {digest: photos[file] for file, digest in digests.items()}
    found = {
        d: EncodedPhoto(d, features, cache.picture(d))
        for d in paths
        if (features := cache.features(d)) and features.passes == passes
    }
    faults: dict[str, str] = {}

    def encode(batch: tuple[str, ...]) -> tuple[str, ...]:
        levels = {}
        for digest in batch:
            try:
                levels[digest] = level(paths[digest])
            except UnusablePhoto as reason:
                faults[digest] = str(reason)
        results = extract_features(list(levels.values()), predictor, passes)
        for digest, (features, panorama) in zip(levels, results, strict=True):
            found[digest] = EncodedPhoto(digest, features, picture_jpeg(panorama))
        return batch

    if new := [digest for digest in paths if digest not in found]:
        done = chain.from_iterable(in_threads(encode, batched(new, predictor.batch, strict=False)))
        list(track(done, "Finding rooms", len(new)))
    return (
        {file: found[digest] for file, digest in digests.items() if digest in found},
        {file: faults[digest] for file, digest in digests.items() if digest in faults},
    )


def _private(shots: Mapping[str, EncodedPhoto], left_out: Collection[str]) -> dict[str, str]:
    """Each shot of a view that is left out, with a file of that view that the user named."""
    if not any(file in shots for file in left_out):
        return {}
    labels = dict(zip(shots, view_labels(_thumbnails(shots.values())), strict=True))
    named = {label: file for file, label in labels.items() if file in left_out}
    return {file: named[label] for file, label in labels.items() if label in named}


def _repeated(shots: Mapping[str, EncodedPhoto], wanted: Collection[str]) -> dict[str, str]:
    """The best exposed is used, and of equals the one with the shortest name: not `a copy.jpg`."""
    files = sorted(shots, key=lambda f: (f not in wanted, shots[f].features.flaws, len(f), f))
    found = repeats(_thumbnails([shots[file] for file in files]))
    return {files[later]: f"the same view as {files[first]}" for later, first in found.items()}


def _thumbnails(shots: Collection[EncodedPhoto]) -> list[Pixels]:
    small = (shot.features.encoded.layout.thumbnail for shot in shots)
    return [each for each in small if each is not None]
