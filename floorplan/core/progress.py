"""How long work reports its progress, without knowing of a terminal."""

from collections.abc import Callable, Iterable
from typing import Any

# Passes on a stage's items, given its name and their number, and may show its progress.
Track = Callable[[Iterable[Any], str, int], Iterable[Any]]


def untracked(items: Iterable[Any], stage: str, total: int) -> Iterable[Any]:
    return items
