"""Finds a tour's corrections file. One that is misnamed or misplaced stops the run.

Passing it over would publish the photographs that it leaves out.
"""

import filecmp
import re
from difflib import get_close_matches
from pathlib import Path

import webencodings

from floorplan.core.errors import FloorplanError
from floorplan.corrections.lines import FILE_NAME
from floorplan.photos.finding import TourFolder, is_hidden

MAX_BYTES = 1_000_000
# Editors hide the ending, and add one of their own.
PLAIN = re.compile(r"corrections?(\.txt){0,2}", re.IGNORECASE)
NOT_PLAIN = re.compile(r"corrections?(\.txt)?\.(rtf|docx?|odt|pages)", re.IGNORECASE)
# What people type into. Pictures, sidecars and editors' backups have other endings.
DOCUMENTS = {
    "", ".txt", ".text", ".md", ".markdown", ".rst", ".rtf", ".doc", ".docx", ".odt", ".pages",
    ".pdf", ".htm", ".html", ".csv", ".tsv", ".xls", ".xlsx", ".ods", ".numbers", ".ini", ".cfg",
    ".conf", ".json", ".toml", ".yaml", ".yml",
}  # fmt: skip
MISSPELT = 0.85  # difflib's ratio to "corrections": one letter off passes, "connections" does not


def corrections_file(folder: TourFolder, results: Path | None = None) -> Path | None:
    """`results` is searched for a misplaced one too."""
    tour, within = folder.path, folder.files
    found = [path for path in _files(tour) if PLAIN.fullmatch(path.name)]
    if len(found) > 1:
        raise FloorplanError(f"Both {found[0].name} and {found[1].name} are in {tour}: keep one.")
    own = found[0] if found else None
    for path in filter(_is_meant, [*within, *_files(results)]):
        if path.parent == tour and NOT_PLAIN.fullmatch(path.name):
            if not own:  # otherwise it was saved as plain text already
                raise FloorplanError(f"{path.name} is not plain text: save it as {FILE_NAME}.")
        elif path != own and not (own and path.exists() and filecmp.cmp(path, own, shallow=False)):
            raise _unread(path, own or tour / FILE_NAME)
    above = tour.absolute().parent / FILE_NAME
    if not own and above.is_file() and _leaves_out(above, within):
        raise _unread(above, tour / FILE_NAME)
    return own


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise FloorplanError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB.")
    return path.read_bytes()


def decoded(data: bytes) -> str:
    return webencodings.decode(data, "utf-8")[0]


def _files(folder: Path | None) -> list[Path]:
    paths = folder.iterdir() if folder and folder.is_dir() else ()
    return sorted(path for path in paths if not (path.is_dir() or is_hidden(path.name)))


def _is_meant(path: Path) -> bool:
    """Whether its name says that it holds corrections."""
    if path.suffix.lower() not in DOCUMENTS or ".layout." in path.name:
        return False
    words = re.findall("[a-z]+", path.name.lower())
    return "correction" in path.name.lower() or bool(
        get_close_matches("corrections", words, 1, MISSPELT)
    )


def _leaves_out(corrections: Path, files: list[Path]) -> bool:
    """Whether it may leave out one of these. If not, it belongs to another tour."""
    lines = " ".join(re.findall(r"leave\s+out(.*)", read_text(corrections).casefold()))
    return any(file.stem.casefold() in lines for file in files)


def _unread(path: Path, right: Path) -> FloorplanError:
    return FloorplanError(
        f"{path} would not be read: move its corrections to {right}, or rename it if it has none."
    )
