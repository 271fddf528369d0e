"""Short digests of content, under which work is kept."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

LENGTH = 20  # hexadecimal digits
PACKAGE = Path(__file__).parent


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
def code_digest(*patterns: str) -> str:
    """Of our own source files, so that no version takes up another's results."""
    return files_digest(path for pattern in patterns for path in sorted(PACKAGE.glob(pattern)))
