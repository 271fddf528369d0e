"""The networks' results for a tour, by the photographs' content, the weights and our own code."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from floorplan.archive import PICTURE, read_archive, write_archive
from floorplan.fingerprints import code_digest, digest_of
from floorplan.observations import Correspondence
from floorplan.sights import Sight

SOURCES = ("*.py", "photos/*.py", "models/*.py", "assembly/li*.py")  # that the results depend on

Stored = TypeVar("Stored")


@dataclass(frozen=True, eq=False)
class Paired:
    overlap: float
    sides: tuple[Correspondence, Correspondence] | None  # where the overlap is worth solving


class Cache:
    """With no folder it is empty, and keeps nothing. Saving drops what this run did not use."""

    def __init__(self, folder: Path | None = None, weights: str = "") -> None:
        self.folder, self.key = folder, digest_of(weights, code_digest(*SOURCES))
        self.old = read_archive(folder) if folder else {}
        self.new: dict[str, bytes] = {}
        self.old_pairs = self._unpacked(self.old.get(f"{self.key}.pairs"), dict[str, Paired]) or {}
        self.pairs: dict[str, Paired] = {}

    def sight(self, digest: str) -> tuple[Sight, bytes] | None:
        """With its picture."""
        names = f"{digest}.{self.key}", digest + PICTURE
        sight = self._unpacked(self.old.get(names[0]), Sight)
        if sight is None or names[1] not in self.old:
            return None
        self.new |= {name: self.old[name] for name in names}
        return sight, self.old[names[1]]

    def keep_sight(self, digest: str, sight: Sight, picture: bytes) -> None:
        if self.folder:
            self.new |= {f"{digest}.{self.key}": _packed(sight), digest + PICTURE: picture}

    def pair(self, digests: tuple[str, str]) -> Paired | None:
        if found := self.old_pairs.get(" ".join(digests)):
            self.keep_pair(digests, found)
        return found

    def keep_pair(self, digests: tuple[str, str], paired: Paired) -> None:
        if self.folder:
            self.pairs[" ".join(digests)] = paired

    def save(self) -> None:
        entries = self.new | {f"{self.key}.pairs": _packed(dict(sorted(self.pairs.items())))}
        if self.folder and entries != self.old:
            write_archive(self.folder, entries)

    @staticmethod
    def _unpacked(data: bytes | None, kind: type[Stored]) -> Stored | None:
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
