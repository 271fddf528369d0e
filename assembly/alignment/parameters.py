"""The tuned constants of layout alignment."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AlignmentParameters:
    """Lengths are in metres."""

    hosts: int = 4  # largest components on which any other is tried; this bounds the time
    max_shared: float = 0.25  # of any one room, by which two plans set door to door may overlap
    forced_odds: float = 9.0  # log-odds for the user's word: more than a bare door lacks
    # Log-odds a metre, since the user names photographs near the door.
    forced_distance_cost: float = 0.4
    door_reach: float = 0.5  # behind a camera's floor line, for a door to be in its room
    large_component: int = 8  # cameras; among many such components, some two fit by chance
    usual_large_components: int = 3  # a home's floors; with more, joins between them are penalised
    max_vague_support: float = 0.5  # in score, from pairs that fix a direction but no distance
    door_pose_sigmas: tuple[float, float, float] = (0.03, 0.03, 0.005)  # camera heights and radians
    plausible_odds: float = 0.0  # log-odds from which the user is told of an alignment

    # Features of a fit
    room_probe: float = 0.15  # past a wall's face, where a room is looked for
    max_width_mismatch: float = 0.45  # between the logarithms of one door's two widths
    min_side: float = 0.5  # shorter sides are jogs and reveals
    coincidence_sigma: float = 0.1  # two layouts' errors, and walls of other thicknesses
    min_contact: float = 0.3  # along two walls, for them to stand back to back
    max_break: float = 0.5  # between two walls that run on in line
    max_sliver: float = 0.6  # a gap too wide for a wall, and too narrow for a cupboard
    outline_margin: float = 0.12  # by which an outline may be off before it overlaps another
    same_door: float = 0.35  # between the middles of a door as its two sides show it
    window_clearance: float = 0.45  # behind a window, where no room may lie
    glimpse_depth: float = 0.4  # past a doorway, for a wall to belong to the room behind
    glimpse_sigma: float = 0.08  # of a wall that is seen through a doorway, plus
    glimpse_sigma_share: float = 0.03  # this share of its range
