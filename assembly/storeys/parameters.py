"""The tuned constants of storeys and their stairs."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class StoreyParameters:
    """Lengths are in metres, and angles in radians."""

    # Placing shots on stairs
    max_room_overlap: float = 4.0  # log-odds; with more, a doubtful shot shows a room
    min_support: int = 10  # in patches, of the sightlines that agree on a place
    chance_support: int = 6  # of each further one's patches, which count for nothing
    max_turn: float = 0.06  # by which a sightline may miss a place and still agree
    max_aside: float = 0.25  # likewise, plus
    max_aside_share: float = 0.1  # this share of its length
    max_length: float = 6.0  # of a sightline; a longer one pairs look-alike doors
    lens_sigma: float = 0.03  # of a floor camera's height; robust, for those on half landings
    loss_scale: float = 6.0  # the chi-square at which a measurement has half its weight
    rise_sigma: float = 0.1  # from floor to floor, about what the lower ceiling gives
    max_rise_error: float = 0.25  # as a share of that; beyond it, neither is over the other
    min_lens: float = 0.3  # above a storey's floor, for a shot to be listed on it

    # Storeys
    min_rise: float = 1.1  # from floor to floor; split levels have half
    max_skew: float = math.radians(4)  # up to here two storeys' walls are taken to be square
    wall_sigma: float = 0.04  # between two storeys' faces of one wall
    shift_sigma: float = 0.15  # of a storey's place, before its walls are set over those below
    min_cameras: int = 3  # fewer are a loose room
    min_area_share: float = 0.35  # of the largest component's area, for another to be a storey
    basement_windows: float = 0.35  # of the next storey's share of glazed outer wall, at most

    # Flights
    width: float = 0.86
    slope: float = 0.8  # rise over run: 19 cm over 24
    min_step: float = 0.25  # above one floor and below the next, for a shot to be on the flight
    in_line: float = 0.6  # to the side of a flight, for a camera to stand on its way
    reach: float = 3.0  # from a flight's last shot, for a camera to show where it goes on
    min_stairwell: float = 0.5  # m² of a flight outside all rooms, for it to get walls
    clearance: float = 0.5  # of free floor before a first step
