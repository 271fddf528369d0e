"""A length as someone types it off a tape."""

import re

from floorplan.core.units import FOOT

NUMBER = r"(\d+(?:[.,]\d+)?|[.,]\d+)"
METRIC = re.compile(rf"{NUMBER} ?(m|cm|mm|(?:centi|milli)?met(?:re|er)s?)\.?")
METRES = {"ce": 0.01, "cm": 0.01, "mi": 0.001, "mm": 0.001}
FEET = rf"{NUMBER} ?(?:'|ft\.?|feet|foot)"
INCHES = rf"(?:{NUMBER}(?![\d/]))?[ -]?(?:(\d+)/([1-9]\d*))? ?(\"|''|in\.?|inch|inches)?"
IMPERIAL = re.compile(rf"(?:{FEET}[ ,-]*)?{INCHES}")
MARKS = str.maketrans("\u2018\u2019\u2032\u201c\u201d\u2033\u2044", "'''\"\"\"/")
FRACTIONS = str.maketrans({"¼": " 1/4", "½": " 1/2", "¾": " 3/4"})


def metres_of(text: str) -> float:
    """Raises a ValueError that says what to type."""
    plain = " ".join(text.lower().translate(MARKS).translate(FRACTIONS).split())
    if found := METRIC.fullmatch(plain):
        factor = METRES.get(found[2][:2], 1.0)
        if factor < 1 and re.fullmatch(r"\d+[.,]\d{3}", found[1]):
            raise ValueError(f"{text} may have thousands or decimals: leave the separator out")
        return _number(found[1]) * factor
    found = IMPERIAL.fullmatch(plain)
    if found and (found[1] or (found[5] and (found[2] or found[3]))):
        inches = _number(found[2]) + _number(found[3]) / (_number(found[4]) or 1)
        return (_number(found[1]) + inches / 12) * FOOT
    raise ValueError(f"{text} is no length with a unit: write it as 3.84 m, 384 cm or 12' 7\"")


def _number(text: str | None) -> float:
    return float((text or "0").replace(",", "."))
