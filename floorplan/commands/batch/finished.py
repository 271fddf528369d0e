"""The mark that a job leaves once all its results are written, so that a rerun can skip it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from floorplan.core.ledger import STORE
from floorplan.core.output import write_files, writing_to
from floorplan.store.archive import has_archive
from floorplan.store.results import locked

if TYPE_CHECKING:
    from floorplan.core.plan import FloorPlan

MARK = "finished.json"


@dataclass(frozen=True)
class Totals:
    floors: int
    rooms: int
    area: float  # the sum of room areas
    placed: int
    pictures: int

    @classmethod
    def of(cls, plan: FloorPlan) -> Totals:
        return cls(
            floors=sum(floor.joined for floor in plan.floors),
            rooms=sum(len(floor.rooms) for floor in plan.floors),
            area=sum(floor.area for floor in plan.floors),
            placed=plan.placed[0],
            pictures=plan.placed[1],
        )


@dataclass(frozen=True)
class _Mark:
    key: str
    totals: Totals
    files: list[str]


@contextmanager
def finishing(out: Path, key: str, totals: Totals) -> Iterator[list[Path]]:
    """Around the writing of results, which adds its files to the list."""
    with writing_to(out):
        (out / STORE / MARK).unlink(missing_ok=True)
    files: list[Path] = []
    yield files
    mark = _Mark(key, totals, [file.name for file in files])
    with locked(out):
        write_files(out / STORE, {MARK: json.dumps(msgspec.to_builtins(mark)).encode()})


def finished(out: Path, key: str) -> Totals | None:
    mark = _read(out)
    is_whole = mark and all((out / name).is_file() for name in mark.files)
    return mark.totals if mark and mark.key == key and is_whole else None


def has_new_pictures(out: Path, count: int) -> bool:
    """Whether a tour of so many surely has some that the cache in `out` lacks."""
    return count > mark.totals.pictures if (mark := _read(out)) else not has_archive(out)


def _read(out: Path) -> _Mark | None:
    try:
        return msgspec.json.decode((out / STORE / MARK).read_bytes(), type=_Mark)
    except OSError, msgspec.DecodeError:
        return None
