"""Names of floors, such as a subfolder's: the user's word on which floor a photograph shows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from floorplan.core.geometry import Bools

FLOOR = "(?:floor|level|storey|story)"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
NUMBERS = ("one", "two", "three", "four", "five", "six")
# Heights for sorting only. These name a floor alone, or beside one of the words above.
PLACES = {"cellar": -2, "basement": -2, "downstairs": 0, "upstairs": 100, "attic": 102}
# These need such a word, since `main/` or `top/` may be anything.
SIDES = {"lower": -1, "ground": 0, "main": 0.5, "middle": 50, "upper": 100, "top": 101}
NUMBERED = re.compile(rf"{FLOOR} ?(-?\d{{1,3}})|(-?\d{{1,3}})(?:st|nd|rd|th)? ?(?:{FLOOR}|f|fl)")


@dataclass(frozen=True, order=True)
class FloorName:
    height: float  # sorts floors from the bottom up
    text: str  # the same however it is worded: "Floor 1" for "1st floor" and "level one"


def floor_of(file: str) -> FloorName | None:
    """By the outermost of a photograph's folders that names a floor."""
    return next(filter(None, map(floor_named, PurePosixPath(file).parts[:-1])), None)


def wording_of(file: str) -> str | None:
    """How the user worded `floor_of` that photograph."""
    return next(
        (worded(part) for part in PurePosixPath(file).parts[:-1] if floor_named(part)), None
    )


def worded(typed: str) -> str:
    """A name that `floor_named` knows, for print: `02_first-floor` is "First floor"."""
    words = " ".join(re.sub(r"_|(?<!\d)\.|(?<=\w)-|-(?!\d)", " ", typed).split())
    if not NUMBERED.fullmatch(words.lower().replace(".", "")):
        words = re.sub(r"^\d+[. ]+", "", words)
    words = re.sub(rf"(?i)^({FLOOR})(?=\S)|(?<=\S)({FLOOR})$", r"\1 \2", words)
    words = re.sub(r"\b0+(?=\d)", "", words)
    return words[0].upper() + words[1:]


def floors_by_folder(files: Iterable[str]) -> dict[str, FloorName]:
    return {file: floor for file in files if (floor := floor_of(file))}


def on_other_floors(floors: Sequence[FloorName | None]) -> Bools:
    """[n, n]: which two photographs are known to show different floors."""
    numbers = {floor: number for number, floor in enumerate([None, *filter(None, floors)])}
    own = np.array([numbers[floor] for floor in floors], int)
    return (own != own[:, None]) & (np.outer(own, own) > 0)


def floor_named(folder: str) -> FloorName | None:
    # A hyphen parts words, as in floor-1, unless it follows a space or begins the name.
    words = " ".join(re.sub(r"[_.]|(?<=\w)-|-(?!\d)", " ", folder.lower()).split())
    bare = re.sub(r"^\d+ ", "", words)  # without a prefix that sorts the folders
    if found := NUMBERED.fullmatch(words) or NUMBERED.fullmatch(bare):
        return numbered(int(found[1] or found[2]))
    word, floors = re.subn(rf"^{FLOOR} ?| ?{FLOOR}$", "", bare)
    if word in PLACES:
        return FloorName(PLACES[word], word.capitalize())
    if floors and word in SIDES:
        return FloorName(SIDES[word], f"{word.capitalize()} floor")
    for spelled in ORDINALS, NUMBERS:
        if floors and word in spelled:
            return numbered(spelled.index(word) + 1)
    return None


def numbered(number: int) -> FloorName:
    return FloorName(number, f"Floor {number}")
