"""Writes files so that a failure leaves the earlier ones whole."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from platformdirs import user_cache_path

from floorplan.core.errors import FloorplanError

DRAFTS = ".*.tmp"


def user_cache() -> Path:
    """For what is slow to make, and belongs to no one tour."""
    return Path(os.environ.get("FLOORPLAN_CACHE") or user_cache_path("floorplan"))


def check_writable(folder: Path) -> None:
    """Fails now, and not after the work, if results could not be put in this folder."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise FloorplanError(f"Cannot write to {folder}: {nearest} is a file. Choose another -o.")
    if not os.access(nearest, os.W_OK):
        raise FloorplanError(f"Cannot write to {folder}: it is read-only. Choose another -o.")


def write_files(folder: Path, contents: Mapping[str, bytes], desk: str = "") -> list[Path]:
    """No file takes its name until all are on the disk. Till then they lie in subfolder `desk`."""
    drafts = {
        name: folder / desk / f".{Path(name).name[:50]}.{token_hex(4)}.tmp" for name in contents
    }
    with writing_to(folder):
        (folder / desk).mkdir(parents=True, exist_ok=True)
        try:
            for name, draft in drafts.items():
                with draft.open("xb") as file:
                    file.write(contents[name])
                    file.flush()
                    os.fsync(file.fileno())
            return [draft.replace(folder / name) for name, draft in drafts.items()]
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FloorplanError(f"Cannot write to {folder}: {error.strerror}.") from error


def zipped(entries: Mapping[str, bytes], compression: int = zipfile.ZIP_STORED) -> bytes:
    """For a cache: each entry gets a checksum. The same entries give the same bytes."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in sorted(entries):
            archive.writestr(zipfile.ZipInfo(name), entries[name], compression)
    return packed.getvalue()


def unzipped(file: Path) -> dict[str, bytes]:
    """No entries, if it is missing or damaged."""
    try:
        with zipfile.ZipFile(file) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error:
        return {}
