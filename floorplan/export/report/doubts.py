"""What in a plan is uncertain, and why."""

from collections.abc import Iterator

from floorplan.core.plan import UNNAMED, WEAK_JOIN, FloorPlan
from floorplan.core.text import counted
from floorplan.core.units import Units


def doubts(plan: FloorPlan, units: Units) -> Iterator[tuple[str, str]]:
    """Each as its subject and a sentence or two."""
    if plan.scale.source == "estimated":
        mend = "Give the camera's height, or one measured length in corrections.txt."
        yield "Scale", f"Every length comes {plan.scale.describe(units)}. {mend}"
    if plan.scale.is_questioned:
        yield "Scale", f"Every length comes {plan.scale.describe(units)}."
    storeys = [floor for floor in plan.floors if floor.joined]
    if storeys[1:] and any(floor.stacked_by != "stairs" for floor in storeys):
        guess = "their order and their places over each other are a guess"
        yield "Floors", f"Where no shot on stairs ties them, {guess}."
    for floor in plan.floors:
        if not floor.joined:
            yield floor.name, f"Its position is unknown: {floor.apart_because}."
        if weak := [c for c in floor.cameras if c.confidence < WEAK_JOIN]:
            listed = ", ".join(f"{camera.file} ({camera.confidence:.0%})" for camera in weak)
            yield floor.name, f"These are joined on little evidence: {listed}."
        for advice in floor.advice:
            yield floor.name, f"To {'be sure of' if floor.joined else 'mend'} it, {advice}."
        for room in floor.rooms:
            if room.is_guessed:
                subject = f"{floor.name}, {room.name} of {units.area(room.area)}"
                why = "part of its outline was hidden or far off, or its photograph's join is weak"
                yield subject, f"{room.confidence:.0%} sure: {why}."
    if unnamed := sum(room.name == UNNAMED for floor in plan.floors for room in floor.rooms):
        mend = "Name them in corrections.txt."
        yield "Names", f"The photographs do not show the use of {counted(unnamed, 'room')}. {mend}"
