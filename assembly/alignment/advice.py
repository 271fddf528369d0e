"""Why a group lies apart, and what to shoot to mend that or a weak join."""

from collections.abc import Sequence

from floorplan.assembly.alignment.layouts import Option
from floorplan.assembly.poses.components import Group

PLAUSIBLE = 0.0  # log-odds from which a placing is worth telling the user of
WEAK = 0.95  # confidence under which a join is worth another photograph


def explain_gap(group: Group, left: Sequence[Option], files: Sequence[str]) -> tuple[str, str]:
    """The reason and the advice. `left` are the options between all groups, best first."""
    options = [option for option in left if group in option.groups and option.odds > PLAUSIBLE]
    if not options:
        return (
            "it shares no clear view with the rest, and its doors fit nowhere for sure",
            f"add a photograph in the doorway between {files[group.cameras[0]]} and the rest of "
            "the home, with the door open",
        )
    best = options[0]
    if any(other.odds > PLAUSIBLE and other.rivals(best) for other in left):
        reason = "other placings fit as well"
    else:
        reason = "it may fit in one place, but too little confirms that"
    return reason, _doorway(*(files[camera] for camera in best.nearest))


def weak_joins(group: Group, files: Sequence[str]) -> list[str]:
    """One piece of advice for each branch that hangs on a doubtful link."""
    advice: dict[float, str] = {}
    for link in sorted(group.links, key=lambda link: -link.score):
        loose, firm = sorted((link.a, link.b), key=group.confidence.__getitem__)
        if group.confidence[loose] < WEAK * group.confidence[firm]:
            advice.setdefault(
                round(group.confidence[loose], 3), _doorway(files[firm], files[loose])
            )
    return [advice[confidence] for confidence in sorted(advice)]


def _doorway(one: str, other: str) -> str:
    return f"add a photograph in the doorway between {one} and {other}"
