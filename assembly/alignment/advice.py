"""Why a component lies apart, and what to shoot to mend that or a weak join."""

from collections.abc import Sequence

from floorplan.assembly.alignment.layouts import Alignment
from floorplan.assembly.poses.components import Component

PLAUSIBLE = 0.0  # log-odds from which a hypothesis is worth telling the user of
WEAK = 0.95  # confidence under which a join is worth another photograph


def explain_gap(
    component: Component, left: Sequence[Alignment], files: Sequence[str]
) -> tuple[str, str]:
    """The reason and the advice. `left` are the alignments between all components, best first."""
    alignments = [
        alignment
        for alignment in left
        if component in alignment.components and alignment.odds > PLAUSIBLE
    ]
    if not alignments:
        return (
            "it shares no clear view with the rest, and its doors fit nowhere for sure",
            f"add a photograph in the doorway between {files[component.cameras[0]]} and the rest of "
            "the home, with the door open",
        )
    best = alignments[0]
    if any(other.odds > PLAUSIBLE and other.rivals(best) for other in left):
        reason = "other placings fit as well"
    else:
        reason = "it may fit in one place, but too little confirms that"
    return reason, _doorway(*(files[camera] for camera in best.nearest))


def weak_joins(component: Component, files: Sequence[str]) -> list[str]:
    """One piece of advice for each branch that hangs on a doubtful link."""
    advice: dict[float, str] = {}
    for link in sorted(component.links, key=lambda link: -link.score):
        loose, firm = sorted((link.a, link.b), key=component.confidence.__getitem__)
        if component.confidence[loose] < WEAK * component.confidence[firm]:
            advice.setdefault(
                round(component.confidence[loose], 3), _doorway(files[firm], files[loose])
            )
    return [advice[confidence] for confidence in sorted(advice)]


def _doorway(one: str, other: str) -> str:
    return f"add a photograph in the doorway between {one} and {other}"
