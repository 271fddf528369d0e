"""The tuned constants of pose estimation."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class PoseParameters:
    """Lengths are in camera heights and angles in radians. Scores are those of `PairPose.score`."""

    # Relative poses
    min_match_weight: float = 0.25  # co-visibility times certainty; weaker matches are noise
    min_matches: int = 3  # two fix a pose, and a third checks it
    ransac_samples: int = 96  # ample, since even a poor pair has one good match in three
    bearing_sigma: float = 0.012  # radians: a quarter of a column of the pair network
    inlier_chi2: float = 6.0  # the 95% point for two degrees of freedom
    columns_per_measurement: int = 4  # neighbouring columns share their errors
    full_support: int = 15  # inliers; false pairs have about 6, and true ones 57
    usual_skew: float = 0.1  # radians between two rooms' walls; 90% of true pairs have less
    max_skew: float = 0.2  # radians; up to here two rooms are taken to be square to each other
    square_sigma: float = 0.01  # radians, of a heading that is taken from the walls' directions
    skew_support: int = 30  # inliers from which a skewed pose is believed
    direct_sigma: float = 0.04  # of the network's direct pose, as a share of its length
    max_odds: float = 7.0  # log-odds; the network is overconfident beyond them

    # Photometric consistency
    compared_height: float = 1.35  # the top of the compared wall; a lintel may hide more
    bearing_shift: int = 2  # degrees tried each way, for the pose's own error
    same_wall: float = 0.12  # between two floor lines on one wall, beyond their errors
    max_wall_spread: float = 0.1  # of the depth, so that a vague line matches no wall by chance
    min_compared_facing: float = 0.15  # a cosine; a wall seen more obliquely is a smear
    min_compared_columns: int = 3  # fewer give no correlation
    dark_level: int = 20  # grey levels added before the logarithm, to damp noise in shadows
    colour_noise: float = 0.002  # the variance of log colour below which a wall matches nothing
    # False pairs are mostly under 0.3, true ones over 0.4.
    consistency_range: tuple[float, float] = (0.1, 0.7)
    # On a pair's score, at the ends of that range.
    photometric_weights: tuple[float, float] = (0.5, 1.3)
    uncompared_weight: float = 0.8  # where two pictures share too little wall to compare

    # Sightlines
    keypoint_sigma: float = 0.004  # radians
    sightline_sigma: float = 0.015  # radians, of its direction and of its heading
    sightline_shift: float = 0.01  # besides: a lens does not turn about its own centre
    range_sigma: float = 0.03  # of a range: keypoints lie on frames and skirting, not on walls
    max_range_error: float = 0.25  # of a range; a vaguer one says nothing
    chance_patches: int = 9  # false sightlines hardly ever have more
    patch_score: float = 0.7  # for each patch beyond those
    max_sighted_score: float = 14.0  # twice the network's: its false pairs come in bunches
    overlap_score: float = 0.5  # of the network's log-odds for the same pair
    alike_turn: float = 0.25  # within it, a sightline and the network mean the same pose, and
    gross_ratio: float = 1.3  # beyond this ratio of their lengths, the sightline's is wrong
    min_step: float = 0.17  # between two floors; a tripod's legs explain less
    step_violation_weight: float = 0.2  # on the penalty of walls in free space, across a step
    max_step: float = 0.7  # between two lenses of one storey

    # Camera heights
    height_min_odds: float = 4.0  # log-odds of overlap; many pairs below them are false
    height_spans: int = 200  # distances between matched points that each pair measures
    height_shared_sigma: float = 0.015  # of a log ratio: what one panorama's depths share
    height_match_sigma: float = 0.12  # of a log ratio, from a single match
    height_max_scatter: float = 0.08  # between the spans' quartiles; false pairs have more
    height_prior_sigma: float = 0.3  # of log height, among cameras that were moved at all
    height_min_change: float = 0.05  # of log height; bundle adjustment takes up smaller ones
    height_min_sigmas: float = 3.0  # by which a camera must differ before it is rescaled
    loose_min_change: float = 0.18  # of log height, for a set without doors; with them, half that
    loose_network_slack: float = 0.2  # of log height: it guesses too high for a very low camera

    # Scoring a hypothesis in the pose graph
    score_offset: float = 0.3  # taken off every pair, since similar views repeat one faint mistake
    max_proposals: int = 12  # of the strongest pairs between two components; this bounds the time
    cycle_turn: float = 0.15  # radians by which a cycle may fail to close
    cycle_shift: float = 0.25  # the distance by which it may, plus
    cycle_drift: float = 0.12  # this share of the pair's length
    rival_shift: float = 1.0  # more than two measurements of one hypothesis differ by
    rival_turn: float = 0.5  # radians, likewise
    usual_violation: float = 0.02  # of wall points in free space: mirrors, glass, doors
    violation_cost: float = 20.0  # in score, for each share of points beyond that
    gross_violation: float = 0.2  # the share from which no pair can outweigh the penalty
    missable_overlap: float = 0.08  # of the walls; the network may miss a smaller overlap
    plain_overlap: float = 0.28  # of the walls; it hardly ever misses a larger one
    unmatched_penalty: float = 1.0  # log-odds assumed against a pair that was never matched
    unmatched_prior_weight: float = 0.2  # of that assumption, in matched pairs
    unmatched_violation_weight: float = 0.4  # less than 1, since such a pair could add no support
    max_position_sigma: float = 0.18  # less certain hypotheses are often half a metre off
    free_space_slack: float = 0.15  # what a good pose and a good layout together may be off by
    free_space_stride: int = 2  # in columns; more add time and nothing else

    # Merging components, and optimising their poses
    min_margin: float = 2.5  # in score, over all rivals; below it the layouts must fit as well
    max_queue_gain: float = 3.0  # over a join's best pair, so that strong pairs merge first
    pair_loss_scale: float = 10.0  # the chi-square at which the Cauchy loss halves a weight
    axis_sigma: float = math.radians(0.35)  # of one room's main wall direction

    # Scale
    usual_ceiling: float = 2.5  # metres; most homes have 2.4 to 2.7
    usual_door_width: float = 0.8  # metres; most have 0.7 to 0.9
    door_width_range: tuple[float, float] = (0.6, 1.05)  # metres by the network: no closet, no pair
    min_door_columns: int = 10  # so that its width is known to a tenth
    max_door_slant: float = 0.35  # of log depth, from one jamb to the other
    door_quantile: float = 0.4  # below the median: a missed casing only ever reads too low
    cue_loss_scale: float = 2.0  # sigmas at which a cue's weight halves: some homes have tall doors
    # Metres. Past the outer two no home is; past the inner two, none whose doors are odd as well.
    ceiling_range: tuple[float, float, float, float] = (1.85, 2.1, 3.3, 6.0)
    door_range: tuple[float, float] = (1.55, 2.8)  # metres, wide enough for a poor estimate
