"""Writes results so that a failure leaves the earlier ones whole."""

import os
from collections.abc import Mapping
from pathlib import Path

from floorplan.errors import FloorplanError


def check_writable(folder: Path) -> None:
    """Fails now, and not after the work, if results could not be put in this folder."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise FloorplanError(f"Cannot write to {folder}: {nearest} is a file. Choose another -o.")
    if not os.access(nearest, os.W_OK):
        raise FloorplanError(f"Cannot write to {folder}: it is read-only. Choose another -o.")


def write_files(folder: Path, contents: Mapping[str, bytes]) -> list[Path]:
    """No file takes its name until all are written."""
    drafts = {name: folder / f".{name}.{os.getpid()}.tmp" for name in contents}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for name, draft in drafts.items():
                draft.write_bytes(contents[name])
            return [draft.replace(folder / name) for name, draft in drafts.items()]
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise FloorplanError(f"Cannot write to {folder}: {error.strerror}.") from error
