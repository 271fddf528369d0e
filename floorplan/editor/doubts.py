"""What in a plan is uncertain, in the order in which it is best mended."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import shapely

from floorplan.core.plan import UNNAMED, WEAK_JOIN, Floor, FloorPlan, Room
from floorplan.core.units import Units


@dataclass(frozen=True)
class Doubt:
    subject: str
    text: str
    tool: Literal["tape", "attach", "rename", "order", "look"] | None = None  # that mends it
    floor: int | None = None
    at: tuple[float, ...] | None = None


def doubts(plan: FloorPlan, units: Units) -> Iterator[Doubt]:
    scale = f"Every length comes {plan.scale.describe(units)}."
    if plan.scale.source == "estimated" or plan.scale.is_questioned:
        yield Doubt("Scale", f"{scale} One taped length makes them sure.", "tape")
    for number, floor in enumerate(plan.floors):
        if not floor.joined:
            text = f"Its position is unknown: {floor.apart_because}. Drag it to its door."
            yield Doubt(floor.name, text, "attach", number)
    storeys = [floor for floor in plan.floors if floor.joined]
    if storeys[1:] and any(floor.stacked_by != "stairs" for floor in storeys):
        yield Doubt("Floors", "Where no shot on stairs ties them, their order is a guess.", "order")
    for number, floor in enumerate(plan.floors):
        yield from _on_floor(floor, number, units)
    if not any(door.entrance for floor in plan.floors for door in floor.doors):
        yield Doubt("Entrance", "None is marked. Select the front door, or add it.")


def _on_floor(floor: Floor, number: int, units: Units) -> Iterator[Doubt]:
    weak = {floor.room_of(c): c for c in floor.cameras if c.confidence < WEAK_JOIN}
    for room in floor.rooms:
        subject, at = f"{floor.name}, {room.name} of {units.area(room.area)}", _middle(room)
        if camera := weak.get(room):
            text = f"{camera.file} is joined on little evidence ({camera.confidence:.0%})."
            yield Doubt(subject, f"{text} Check that it lies here.", "look", number, at)
        elif room.is_guessed:
            text = f"{room.confidence:.0%} sure: part of its outline was hidden or far off."
            yield Doubt(subject, text, "look", number, at)
        if room.name == UNNAMED:
            yield Doubt(subject, "The photographs do not show its use.", "rename", number, at)
        elif room.presumed:
            yield Doubt(subject, "Its name comes from its size and place.", "rename", number, at)


def _middle(room: Room) -> tuple[float, ...]:
    return shapely.maximum_inscribed_circle(room.outline, 0.05).coords[0]
