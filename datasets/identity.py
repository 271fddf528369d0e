"""Tells one dataset from another, wherever it lies and whatever its folder is called."""

from pathlib import Path

from floorplan.core.digests import digest_of, file_digest
from floorplan.datasets.corner_lists import LABELS
from floorplan.datasets.doors.sets import FOLDERS
from floorplan.datasets.folders import PARTITION, SIMPLICITY
from floorplan.datasets.zind.reader import ANNOTATIONS

LABEL_FILES = (
    *(ANNOTATIONS, f"[!.]*/{ANNOTATIONS}", PARTITION, SIMPLICITY),
    *(f"{LABELS}/[!.]*.txt", f"[!.]*/{LABELS}/[!.]*.txt"),
    *(f"{name}/[!.]*" for name in FOLDERS.values()),
)


def dataset_digest(folder: Path) -> str:
    """Of its labels, in any of the forms that we read. A door's crop is its own label."""
    files = sorted(file for form in LABEL_FILES for file in folder.glob(form) if file.is_file())
    return digest_of(*(f"{f.relative_to(folder).as_posix()} {file_digest(f)}" for f in files))
