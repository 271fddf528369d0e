"""Figures by table, row and name: what every evaluation returns, and what `--json` prints."""

import math
from collections.abc import Callable, Iterable

Row = dict[str, float | None]  # None where there is nothing to measure
Tables = dict[str, dict[str, Row]]


def summary(values: Iterable[float | None], by: Callable[[list[float]], float]) -> float | None:
    """Of the values that exist."""
    known = [value for value in values if value is not None and not math.isnan(value)]
    return float(by(known)) if known else None


def share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
