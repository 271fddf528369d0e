"""A direction as someone types it, in degrees clockwise."""

import re

ON_PAGE = {"up": 0, "upright": 45, "right": 90, "downright": 135}
ON_PAGE |= {"down": 180, "downleft": 225, "left": 270, "upleft": 315}
POINTS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
DEGREES = re.compile(r"(-?\d+(?:[.,]\d+)?) ?(?:°|º|deg|degrees)?")


def on_page(text: str) -> float:
    """From up the page. Raises a ValueError that says what to type."""
    word = re.sub(r"[ -]", "", text.lower().rstrip("."))
    return ON_PAGE[word] if word in ON_PAGE else _degrees(text, "up, right, down, left")


def by_compass(text: str) -> float:
    """From north. Raises a ValueError that says what to type."""
    word = re.sub(r"[ -]|orth|outh|ast|est", "", text.lower().rstrip("."))
    return 45 * POINTS.index(word) if word in POINTS else _degrees(text, "north, south-east")


def _degrees(text: str, words: str) -> float:
    found = DEGREES.fullmatch(text.lower().rstrip("."))
    if found and abs(degrees := float(found[1].replace(",", "."))) <= 360:
        return degrees % 360
    raise ValueError(f"{text} is no direction: write it as {words} or degrees up to 360")
