"""What the solver must know of one set of weights. `train calibrate` fits it."""

from dataclasses import dataclass, field

# Log-odds of a layout alignment, for each unit of these features. `alignment/odds.py` has them.
ALIGNMENT = {
    "constant": -4.4, "support": 3.3, "door": 2.3, "in_line": 3.6, "contacts": 1.3,
    "width_mismatch": -5.3, "blocked_windows": -3.4, "refuted": -1.2, "free_space": -1.5,
    "unseen_overlap": -2.7, "overlap": -5.0, "bulge": 0.0,
}  # fmt: skip


@dataclass(frozen=True)
class Calibration:
    """The defaults serve weights that have none."""

    # These bring the pair network's logit to the scale that the solver's thresholds assume.
    overlap_slope: float = 1.0
    overlap_shift: float = 0.0
    alignment: dict[str, float] = field(default_factory=ALIGNMENT.copy)
    min_odds: float = 1.0  # log-odds of an alignment against its rivals, for a join
    even_odds_margin: float = 1.0  # in the pose graph's score, at which half of all joins are right
    tenfold_margin: float = 1.7  # more of it makes a join's odds ten times better
    # Of the camera's height by each cue, as shares: for a whole home, and for each reading.
    cue_sigmas: dict[str, tuple[float, float]] = field(
        default_factory={
            "doors": (0.025, 0.05),
            "door widths": (0.06, 0.12),
            "ceilings": (0.1, 0.05),
            "the network": (0.045, 0.04),
        }.copy
    )
    depth_factor: float = 1.0  # on the layout network's lengths

    def overlap_odds(self, logit: float) -> float:
        return self.overlap_slope * logit + self.overlap_shift
