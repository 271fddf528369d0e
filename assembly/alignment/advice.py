"""Why a component lies apart, and what to shoot to mend that or a weak join."""

from collections.abc import Sequence

from floorplan.assembly.alignment.layouts import Alignment
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.poses.components import Component
from floorplan.core.plan import WEAK_JOIN


def explain_gap(
    component: Component, left: Sequence[Alignment], files: Sequence[str], params: Parameters
) -> tuple[str, str]:
    """The reason and the advice. `left` are the alignments between all components, best first."""
    alignments = [
        alignment
        for alignment in left
        if component in alignment.components and alignment.odds > params.alignment.plausible_odds
    ]
    if not alignments:
        first = files[component.cameras[0]]
        return (
            "it shares no clear view with the rest, and its doors fit nowhere for sure",
            _doorway(first, "the rest of the home, with the door open"),
        )
    best = alignments[0]
    if any(
        other.odds > params.alignment.plausible_odds and other.rivals(best, params.poses)
        for other in left
    ):
        reason = "other placings fit as well"
    else:
        reason = "it may fit in one place, but too little confirms that"
    return reason, _doorway(*(files[camera] for camera in best.nearest))


def weak_joins(component: Component, files: Sequence[str]) -> list[str]:
    """One piece of advice for each branch that hangs on a doubtful link."""
    advice: dict[float, str] = {}
    for link in sorted(component.links, key=lambda link: -link.score):
        loose, firm = sorted((link.a, link.b), key=component.confidence.__getitem__)
        if component.confidence[loose] < WEAK_JOIN * component.confidence[firm]:
            advice.setdefault(
                round(component.confidence[loose], 3), _doorway(files[firm], files[loose])
            )
    return [advice[confidence] for confidence in sorted(advice)]


def _doorway(one: str, other: str) -> str:
    return f"add a photograph in the doorway between {one} and {other}"
