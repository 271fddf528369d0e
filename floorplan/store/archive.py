"""The one file in a folder of results that keeps work for the next run: a zip of plain data."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from floorplan.core.ledger import STORE
from floorplan.core.output import unzipped, write_files, zipped
from floorplan.store.results import locked

NAME = "cache.zip"
PICTURE = ".jpg"  # after a photograph's digest


def has_archive(folder: Path) -> bool:
    return (folder / STORE / NAME).exists()


def read_archive(folder: Path) -> dict[str, bytes]:
    return unzipped(folder / STORE / NAME)


def write_archive(folder: Path, entries: Mapping[str, bytes]) -> None:
    with locked(folder):
        write_files(folder / STORE, {NAME: zipped(entries)})


class KeptPictures(Mapping[str, bytes]):
    """JPEGs by digest. They are read when one is first wanted."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    @cached_property
    def _pictures(self) -> dict[str, bytes]:
        entries = read_archive(self.folder).items()
        return {
            name.removesuffix(PICTURE): data for name, data in entries if name.endswith(PICTURE)
        }

    def __getitem__(self, digest: str) -> bytes:
        return self._pictures[digest]

    def __iter__(self) -> Iterator[str]:
        return iter(self._pictures)

    def __len__(self) -> int:
        return len(self._pictures)
