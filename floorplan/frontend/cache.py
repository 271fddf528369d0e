"""The networks' results for a tour, by the photographs' content, the weights and our own code."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from floorplan.core.digests import code_digest, digest_of
from floorplan.core.geometry import Floats
from floorplan.core.observations import Correspondence, Sightline
from floorplan.core.tour import ObservedTour
from floorplan.frontend.drafts import Draft
from floorplan.frontend.features import PanoramaFeatures
from floorplan.store.archive import PICTURE, read_archive, write_archive
from floorplan.store.ownership import claim

# All the code that the results depend on. import-linter keeps the frontend clear of the assembly.
SOURCES = ("floorplan.core", "floorplan.photos", "floorplan.models", "floorplan.frontend")


@dataclass(frozen=True, eq=False)
class CachedPair:
    overlap: float
    sides: tuple[Correspondence, Correspondence] | None  # where the overlap is worth solving


@dataclass(frozen=True)
class Rejections:
    """All that is kept of the pictures that no result shows: enough not to decode them again."""

    reasons_rejected: dict[str, str] = field(default_factory=dict)  # by digest
    tour: str = ""  # the digest of the files and the corrections that `private` holds for
    private: dict[int, int] = field(default_factory=dict)  # files' indices: a shot, the one named


class Cache:
    """With no folder it is empty, and keeps nothing. Saving drops what this run did not keep."""

    def __init__(self, folder: Path | None = None, weights: str = "") -> None:
        self.folder, self.key = folder, digest_of(weights, code_digest(*SOURCES))
        self.old = read_archive(folder) if folder else {}
        self.new: dict[str, bytes] = {}
        self.old_pairs = (
            self._unpacked(self.old.get(f"{self.key}.pairs"), dict[str, CachedPair]) or {}
        )
        self.pairs: dict[str, CachedPair] = {}
        lines = self._unpacked(self.old.get(f"{self.key}.sightlines"), dict[str, list[Sightline]])
        self.old_lines = lines or {}
        self.lines: dict[str, list[Sightline]] = {}
        looks = self._unpacked(self.old.get(f"{self.key}.looks"), dict[str, Floats])
        self.looks: dict[str, Floats] = looks or {}  # by a picture's digest, a space, and any key
        self.draft = self._unpacked(self.old.get(f"{self.key}.draft"), Draft)
        rejections = self._unpacked(self.old.get(f"{self.key}.rejections"), Rejections)
        self.rejections = rejections or Rejections()

    def features(self, digest: str) -> PanoramaFeatures | None:
        return self._unpacked(self.old.get(f"{digest}.{self.key}"), PanoramaFeatures)

    def picture(self, digest: str) -> bytes | None:
        return self.old.get(digest + PICTURE)

    def keep_features(self, digest: str, features: PanoramaFeatures, picture: bytes | None) -> None:
        if self.folder:
            self.new[f"{digest}.{self.key}"] = _packed(features)
            self.new |= {digest + PICTURE: picture} if picture else {}

    def pair(self, digests: tuple[str, str]) -> CachedPair | None:
        if found := self.old_pairs.get(" ".join(digests)):
            self.keep_pair(digests, found)
        return found

    def keep_pair(self, digests: tuple[str, str], paired: CachedPair) -> None:
        if self.folder:
            self.pairs[" ".join(digests)] = paired

    def sightlines(self, digests: tuple[str, str]) -> list[Sightline] | None:
        """Empty for two pictures that gave none."""
        return self.old_lines.get(" ".join(digests))

    def keep_sightlines(self, digests: tuple[str, str], found: list[Sightline]) -> None:
        self.lines[" ".join(digests)] = found

    def save(self, tour: ObservedTour) -> None:
        """Refuses a folder that holds another home's results."""
        if not (self.folder and tour.files):
            return
        claim(self.folder, tour.pictures.keys(), tour.pictures, tour.digests.values())
        entries = self.new | {f"{self.key}.pairs": _packed(dict(sorted(self.pairs.items())))}
        entries[f"{self.key}.sightlines"] = _packed(dict(sorted(self.lines.items())))
        looks = {k: v for k, v in sorted(self.looks.items()) if k.split()[0] in tour.pictures}
        entries[f"{self.key}.looks"] = _packed(looks)
        entries |= {f"{self.key}.draft": _packed(self.draft)} if self.draft else {}
        entries[f"{self.key}.rejections"] = _packed(self.rejections)
        if entries != self.old:
            write_archive(self.folder, entries)
            self.old = entries

    @staticmethod
    def _unpacked[Stored](data: bytes | None, kind: type[Stored]) -> Stored | None:
        def array(_: type, parts: Any) -> np.ndarray[Any, Any]:
            dtype, shape, values = parts
            return np.frombuffer(values, dtype).reshape(shape)

        try:
            return msgspec.msgpack.decode(data or b"", type=kind, dec_hook=array)
        except msgspec.DecodeError:
            return None


def _packed(value: object) -> bytes:
    def plain(part: Any) -> Any:
        return [part.dtype.str, part.shape, part.tobytes()] if part.ndim else part.item()

    return msgspec.msgpack.encode(value, enc_hook=plain)
