"""The tuned constants of doors and windows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class OpeningParameters:
    """Lengths are in metres."""

    # Voting along a wall
    min_door_width: float = 0.45  # the narrowest closet's door
    min_window_width: float = 0.35  # a narrower run of votes is a glint or a picture
    max_break: float = 0.06  # a shorter break in an opening is noise in the votes
    on_threshold: float = 0.2  # a camera this near a wall sees through its doors, not them
    on_wall: float = 0.2  # a floor line this near a wall, plus its own sigma, is that wall
    prior_weight: float = 0.001  # against an opening: that of a grazing view from 5 m
    vague_sigma: float = 0.3  # the sigma of depth at which a column's weight halves

    # Doors as partitions between rooms
    same_door: float = 0.35  # a second door this near the middle of one is another view of it
    max_door_gap: float = 0.9  # from a door's end to its wall: a second leaf that was missed
    max_reveal: float = 0.35  # a deeper recess around a door is part of a room

    # Swings
    leaf_thickness: float = 0.04  # by which a leaf must be nearer than the room's floor line
    max_leaf_range: float = 3.5  # farther off, the lines' errors exceed that
    max_leaf_offset: float = 0.15  # from where the door's ends would put the leaf
    min_leaf_seen: float = 0.75  # of the points along a leaf; less may be furniture
    widest_leaf: float = 1.15  # a wider door has two leaves
    widest_pair: float = 2.0  # a wider one slides or folds
