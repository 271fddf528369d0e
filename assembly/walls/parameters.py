"""The tuned constants of walls and outlines."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class WallParameters:
    """Lengths are in metres and angles in radians."""

    # Straight segments of a floor line
    square_cost: float = 6.0  # chi-square, for each segment along the main axes
    slanted_cost: float = 14.0  # chi-square; a slanted wall has one more unknown, and is rare
    skipped_column_cost: float = 2.5  # chi-square, for a column on no segment
    min_segment_columns: int = 3  # two fit any line
    max_shape_sigma: float = 0.05  # of the depth; a vague line errs as a whole, and keeps its shape
    surely_square: float = math.radians(4)  # the network bends walls by this much
    # Up to here a wall is square unless its ends are far off.
    maybe_square: float = math.radians(22)
    min_slanted_length: float = 0.5  # shorter ones are corners that the network rounded
    min_facing: float = 0.1  # the cosine of ray and normal; less is a smoothed jump in depth
    min_slanted_facing: float = 0.4  # likewise, and stricter for the rarer kind
    independent_columns: int = 24  # more columns of a segment repeat the same error

    # Merging segments into faces
    same_direction: float = math.radians(12)  # two views of one slanted wall differ by up to this
    same_face: float = 0.07  # what pose errors alone put between two views of one face
    max_apart: float = 0.35  # segments farther apart are different faces, however vague
    max_overshoot: float = 0.3  # of its range, by which a view may place a known wall too far
    max_gap: float = 2.0  # along a wall, between two segments that are taken to be in line
    max_crossing: float = 0.22  # opposite faces that cross by less are one wall, misplaced

    # Bundle adjustment
    points_per_segment: int = 3  # at most: its middle, and its two ends for its direction
    columns_per_point: int = 8  # at least, so that each point is well measured
    loss_scale: float = 4.0  # the chi-square at which the Cauchy loss halves a weight
    pair_sigma_factor: float = 2.2  # pairs repeat what the walls measure, and so count less
    height_sigma: float = 0.008  # of a camera's log height: a tripod on a carpet
    square_sigma: float = 1e-4  # radians; in effect, a square face cannot turn
    slant_sigma: float = 0.1  # radians, of a slanted face's first estimate
    thickness_sigma: float = 0.02  # between the inner walls of one home
    thickness_prior_sigma: float = 0.03  # between homes
    max_plain_thickness: float = 0.25  # opposite faces farther apart are no plain wall
    min_wall_overlap: float = 0.4  # along two opposite faces, for them to be one wall

    # Occupancy of the floor
    pose_sigma: float = 0.04  # no view is more exact than its pose
    wall_weight: float = 2.0  # against open floor, which is only inferred from a wall beyond
    loose_weight: float = 0.3  # of a column that lies on no straight wall
    min_open_weight: float = 8.0  # that of a view with a sigma of 0.3 m
    open_sigmas: float = 1.0  # of a wall, by which floor must be short of it to get that weight
    unseen_vote: float = -0.2  # from -1 to 1: unseen floor is left out unless it squares a room off
    unseen_weight: float = 4.0  # that of a view with a sigma of half a metre
    extension: float = 2.0  # by which a face may run on, unseen, to meet the next
    free_end: float = 0.25  # where a face ends this far from any other, its wall may turn a corner
    grid_spacing: float = 1.0  # of the lines that close a room where no face does
    seen_cost: float = 0.005  # m² of contradicted floor, for a metre of outline along a face
    back_cost: float = 0.015  # likewise, along the back of a face
    continued_cost: float = 0.08  # likewise, along a face's unseen continuation
    unseen_cost: float = 0.2  # likewise, anywhere else
    door_vote: float = -4.0  # a door parts two rooms, whatever a camera standing in it saw

    # Outlines
    min_width: float = 0.3  # of open floor; the shallowest cupboard is deeper
    min_hole_area: float = 0.03  # m²: a slim pillar
    max_jog: float = 0.09  # a smaller step in a wall is a door's casing, or an error
    camera_reach: float = 0.5  # a room is kept if a camera stands this near: on its threshold
    min_void_area: float = 0.3  # m²; a smaller space between rooms is drawn as wall
    outline_spacing: float = 0.1  # between the points of an outline that are checked
    half_seen_error: float = 0.3  # at which such a point counts as half seen
    min_seen: float = 0.25  # of an outline; with less, the network was guessing, as in the dark
