"""Short digests of content, under which work is kept."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

LENGTH = 20  # hexadecimal digits
SOURCE_SUFFIXES = (".py", ".ts", ".tsx", ".js", ".css", ".html")
LOCK_FILE = "package-lock.json"
NPM_OUTPUT = {"node_modules", "dist"}  # beside a lock file, which with the sources decides them


def digest_of(*parts: bytes | str) -> str:
    hashes = (hashlib.sha256(p if isinstance(p, bytes) else ascii(p).encode()) for p in parts)
    return hashlib.sha256(b"".join(each.digest() for each in hashes)).hexdigest()[:LENGTH]


def file_digest(path: Path) -> str:
    """The start of its SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:LENGTH]


def files_digest(paths: Iterable[Path]) -> str:
    return digest_of(*map(file_digest, paths))


@cache
def code_digest(*modules: str) -> str:
    """Of these modules' and packages' source, so that no version reuses another's results."""
    return files_digest(path for module in modules for path in source_files(module))


def source_files(module: str) -> list[Path]:
    """Found as Python would import it, so a name that a move has outdated is an error."""
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(module)
    if spec.submodule_search_locations is None:
        return [Path(spec.origin)]
    sources = []
    for folder, folders, names in Path(spec.origin).parent.walk(follow_symlinks=True):
        if LOCK_FILE in names:
            folders[:] = set(folders) - NPM_OUTPUT
        sources += [folder / n for n in names if n == LOCK_FILE or n.endswith(SOURCE_SUFFIXES)]
    return sorted(sources)
