"""Why a component lies apart, and the correction or the photograph that would mend it."""

from collections.abc import Sequence

from floorplan.assembly.alignment.layouts import Gap
from floorplan.assembly.poses.components import Component
from floorplan.core.plan import WEAK_JOIN

IN_FILE = "in corrections.txt"


def explain_gap(
    component: Component, gap: Gap, files: Sequence[str], may_be_storey: bool
) -> tuple[str, list[str]]:
    """The reason and the advice. No door joins two storeys, so none is offered to one."""
    first, reason = (
        files[component.cameras[0]],
        "it may fit in one place, but too little confirms that",
    )
    if gap.places != 1:
        nowhere = "it shares no clear view with the rest, and its doors fit nowhere for sure"
        reason = "it fits in several places" if gap.places else nowhere
    if may_be_storey:
        return reason, [f"if it is a storey, write `rename floor of {first} to NAME` {IN_FILE}"]
    if gap.join:
        one, other = (files[camera] for camera in gap.join)
        line = f"`join {one} and {other}`"
        return reason, [f"if {one} and {other} meet at a door, write {line} {IN_FILE}"]
    return reason, [
        f"write `join {first} and PHOTO` {IN_FILE}, with the photograph on the other side of its "
        "door, or add one from the open doorway"
    ]


def weak_joins(component: Component, files: Sequence[str]) -> list[str]:
    """One piece of advice for each branch that hangs on a doubtful link."""
    advice: dict[float, str] = {}
    for link in sorted(component.links, key=lambda link: -link.score):
        loose, firm = sorted((link.a, link.b), key=component.confidence.__getitem__)
        if component.confidence[loose] < WEAK_JOIN * component.confidence[firm]:
            both = f"{files[firm]} and {files[loose]}"
            text = f"check that {both} meet as drawn; if not, write `separate {both}` {IN_FILE}"
            advice.setdefault(round(component.confidence[loose], 3), text)
    return [advice[confidence] for confidence in sorted(advice)]
