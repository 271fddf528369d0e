"""The tuned constants of rooms and stairs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RoomParameters:
    """Lengths are in metres."""

    # Names
    vote_inset: float = 0.1  # short of its wall, so that a column's vote lands in the room
    near_room: float = 0.3  # outside a room, for a camera on its threshold or a point of its walls
    min_view_share: float = 0.5  # of a view's walls; with less it shows another room
    view_weight: float = 0.3  # of whole panoramas' votes, against the columns'
    sole_view_weight: float = 1.5  # of the same, with weights whose columns cast no votes
    min_kind_chance: float = 0.02  # so that one panorama cannot rule a use out
    min_chance: float = 0.65  # high, since no name is better than a wrong one
    shape_chance: float = 0.8  # given to a use that the shape alone tells
    sure_chance: float = 0.95  # needed for an office or a second kitchen, which are often wrong
    max_corridor_open: float = 0.2  # of its outline; a strip of an open plan has more
    max_corridor_width: float = 1.5  # a wider hall is named by its looks
    min_corridor_doors: int = 3  # a closet or a bathroom has fewer
    max_closet_area: float = 2.0  # m², of a room with one door
    min_stairs_share: float = 0.5  # of an area, for it to be named after its flights

    # Dividing open plans
    min_open_plan: float = 9.0  # m²; a smaller room has one use
    min_area: float = 2.5  # m², of each part: the smallest kitchen
    vote_spacing: float = 0.3  # between the points that are voted on
    vote_fade: float = 1.2  # from a wall, over which the votes of what stands at it fade
    cut_cost: float = 0.6  # m² of rightly named floor, for a metre of cut
    corridor_gain: float = 1.4  # over other floor, since its shape makes a corridor sure
    min_agreement: float = 0.45  # the share of an area's points that must agree with its name
    cut_spacing: float = 0.5  # between the cuts that continue no wall
    cut_clearance: float = 1.5  # from those to a room's end
    free_cut_factor: float = 1.5  # on their cost, since areas usually end where a wall does
    max_chords: int = 24  # the shortest are tried; this bounds the time
    min_part_width: float = 0.6  # somewhere in each part, so that none is a sliver

    # Stairs
    stairs_spacing: float = 0.1  # between the points that are voted on
    min_stairs_chance: float = 0.5  # more likely than not
    stairs_prior_weight: float = 0.03  # against stairs: that of one view from 5 m
    min_flight_area: float = 0.6  # m²; a smaller patch is a slatted chair
    max_stairs_range: float = 5.0  # farther off, the network's patches are longer than a flight
