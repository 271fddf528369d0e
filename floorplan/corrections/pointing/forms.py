"""The lines that point, read and written by one table. Each stands on a line of its own."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import get_args

from floorplan.core.plan import DoorKind, FixtureKind
from floorplan.corrections.lengths import metres_of
from floorplan.corrections.lines import Line
from floorplan.corrections.names import Photos, unquoted
from floorplan.corrections.pointing import spots
from floorplan.corrections.pointing.spots import Spot

FIXTURES: tuple[FixtureKind, ...] = get_args(FixtureKind.__value__)
DOOR_KINDS: tuple[DoorKind, ...] = get_args(DoorKind.__value__)
WORDS = {
    "OPENING": ("door", "window"),
    "FIXTURE": FIXTURES,
    "WAY": ("up", "down"),
    "KIND": (*DOOR_KINDS, "a window", "the entrance", "no entrance"),
}
SLOT = re.compile(rf"SPOT|LENGTH|NAME|{'|'.join(WORDS)}")


class Form(Enum):
    ADD_OPENING = "add OPENING from SPOT to SPOT"
    DELETE_OPENING = "delete OPENING at SPOT"
    MOVE_OPENING = "move OPENING at SPOT between SPOT and SPOT"
    MAKE = "make OPENING at SPOT KIND"
    HANG = "hang door at SPOT from SPOT towards SPOT"
    ADD_WALL = "add wall from SPOT to SPOT"
    DELETE_WALL = "delete wall at SPOT"
    MOVE_WALL = "move wall at SPOT to SPOT"
    WALL_LENGTH = "wall at SPOT is LENGTH long"
    TAPE = "distance from SPOT to SPOT is LENGTH"
    CALL = "call room at SPOT NAME"
    MERGE = "merge rooms at SPOT and SPOT"
    SPLIT = "split room from SPOT to SPOT"
    COUNT = "count room at SPOT"
    DISCOUNT = "do not count room at SPOT"
    ADD_STAIRS = "add stairs WAY from SPOT to SPOT"
    DELETE_STAIRS = "delete stairs at SPOT"
    ADD_FIXTURE = "add FIXTURE from SPOT to SPOT"
    DELETE_FIXTURE = "delete fixture at SPOT"
    ATTACH = "attach door at SPOT to door at SPOT"


type Value = Spot | str | float


@dataclass(frozen=True)
class Pointed(Line):
    form: Form
    values: tuple[Value, ...]  # in the order of the form's capitals

    @property
    def spots(self) -> list[Spot]:
        return [value for value in self.values if isinstance(value, Spot)]


def read_pointed(number: int, words: str, photos: Photos) -> Pointed | None:
    """None for a line of another kind. A faulty one raises a ValueError."""
    for form in Form:
        if found := _pattern(form).fullmatch(words):
            groups = iter(found.groups())
            values: list[Value] = []
            for slot in SLOT.findall(form.value):
                text = next(groups)
                if slot == "SPOT":
                    values.append(_spot(text, next(groups), next(groups), photos))
                elif slot == "LENGTH":
                    values.append(metres_of(text))
                else:
                    values.append(unquoted(text) if slot == "NAME" else text.lower())
            return Pointed(number, form, tuple(values))
    verb = words.split()[0].lower()
    if meant := [f'"{form.value}"' for form in Form if form.value.split()[0] == verb]:
        raise ValueError(f"write it as {' or '.join(meant)}, with a SPOT like 05.jpg (40°, 25°)")
    return None


@cache
def _pattern(form: Form) -> re.Pattern[str]:
    def group(slot: re.Match[str]) -> str:
        if slot[0] in WORDS:
            return f"({'|'.join(WORDS[slot[0]])})"
        return spots.PATTERN if slot[0] == "SPOT" else "(.+)"

    return re.compile(rf"{SLOT.sub(group, form.value)}\.?", re.IGNORECASE)


def _spot(file: str, bearing: str, dip: str, photos: Photos) -> Spot:
    """A photograph that is gone makes the line a misfit, and no mistake."""
    right, down = (float(each.replace(",", ".")) for each in (bearing, dip))
    return Spot(photos.named(file) if photos.matches(file) else file, right, down)
