"""Which of a tour's groups are floors of the home, and which are rooms that could not be joined."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from floorplan.core.floor_names import FloorName, numbered
from floorplan.core.plan import Floor

MIN_CAMERAS, MIN_SHARE = 3, 0.35  # of the largest group's area, for a group to be a floor's worth


def name_floors(
    groups: Sequence[Floor], known: Mapping[str, FloorName], shot_on_stairs: bool
) -> list[Floor]:
    """Takes groups from the largest down. Gives the floors from the bottom up, then the rest."""
    named: dict[FloorName, Floor] = {}
    unnamed, apart = [], []
    has_stairs = shot_on_stairs or any(group.stairs for group in groups)
    for group in groups:
        name = next(filter(None, (known.get(camera.file) for camera in group.cameras)), None)
        if name and name not in named:
            named[name] = group
        elif not name and (group is groups[0] or (has_stairs and _is_floor(group, groups[0]))):
            unnamed.append(group)
        else:
            apart.append((group, f" ({name.text})" if name else ""))

    taken = {name.text.casefold() for name in named}
    free = (name for name in map(numbered, count(1)) if name.text.casefold() not in taken)
    named |= zip(free, unnamed, strict=False)
    return [replace(named[name], name=name.text, joined=True) for name in sorted(named)] + [
        replace(group, name=f"Unjoined group {number}{where}", joined=False)
        for number, (group, where) in enumerate(apart, 1)
    ]


def _is_floor(group: Floor, largest: Floor) -> bool:
    """In a home with stairs. Two groups that saw one flight from the same end would have joined."""
    is_large = len(group.cameras) >= MIN_CAMERAS and group.area > MIN_SHARE * largest.area
    return is_large or bool(group.stairs and largest.stairs)
