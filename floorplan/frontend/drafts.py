"""The plan before the user's edits, cached whole: a changed name or length then solves nothing."""

from collections.abc import Set
from dataclasses import dataclass, replace

from floorplan.core.constraints import Constraints
from floorplan.core.digests import code_digest, digest_of
from floorplan.core.plan import FloorPlan, Scale
from floorplan.core.tour import ObservedTour
from floorplan.export.plan_json import plan_from_json, plan_json


@dataclass(frozen=True)
class Draft:
    """It names no picture that was left out before the solver ran."""

    key: str
    json: bytes
    scale: Scale  # unrounded, and with the estimate that plan.json may leave out

    @classmethod
    def of(cls, key: str, plan: FloorPlan, tour: ObservedTour) -> Draft:
        empty = tuple(entry for entry in plan.unplaced if entry not in tour.unplaced)
        return cls(key, plan_json(replace(plan, unplaced=empty)), plan.scale)

    def plan(self, tour: ObservedTour) -> FloorPlan:
        plan = plan_from_json(self.json)
        placed = {camera.file for floor in plan.floors for camera in floor.cameras}
        unplaced = (*(e for e in tour.unplaced if e.file not in placed), *plan.unplaced)
        return replace(plan, unplaced=unplaced, scale=self.scale, pictures=tour.pictures)


def draft_key(tour: ObservedTour, constraints: Constraints, *settings: object) -> str:
    """Of all that a draft depends on, besides the weights."""
    used = [(file, tour.digests[file]) for file in (*tour.files, *tour.on_stairs)]
    parts = [sorted(part) if isinstance(part, Set) else part for part in vars(constraints).values()]
    return digest_of(repr([used, parts, settings]), code_digest("floorplan"))
