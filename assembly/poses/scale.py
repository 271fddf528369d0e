"""Metres without calibration: the camera's height, from all of a tour's panoramas together."""

import math
from collections.abc import Sequence

import numpy as np

from floorplan.core.errors import FloorplanError
from floorplan.core.observations import CASING_TOP, RoomLayout
from floorplan.core.plan import Scale

USUAL_CEILING = 2.5  # metres
# Each cue's error as a share of the height: that of a whole home, and of each reading.
ERRORS = {"doors": (0.025, 0.05), "ceilings": (0.1, 0.05), "the network": (0.045, 0.04)}
# A white casing on a white wall is missed, and a lower edge is taken for it: never a higher one.
QUANTILES = {"doors": 0.4}
OUTLIER = 2.0  # deviations at which a cue has half its weight: some homes have tall doors


def estimate_scale(layouts: Sequence[RoomLayout]) -> Scale:
    readings = {
        "doors": [CASING_TOP / top for layout in layouts for top in layout.door_tops],
        "ceilings": [USUAL_CEILING / layout.ceiling for layout in layouts],
        "the network": [layout.camera_height for layout in layouts if layout.camera_height],
    }
    if not readings["the network"]:
        raise FloorplanError("These weights do not estimate the scale: give --camera-height.")
    cues = tuple(cue for cue, heights in readings.items() if heights)
    logs = np.log([np.quantile(readings[cue], QUANTILES.get(cue, 0.5)) for cue in cues])
    errors = np.array(
        [math.hypot(ERRORS[c][0], ERRORS[c][1] / len(readings[c]) ** 0.5) for c in cues]
    )

    estimate = logs[-1]
    for _ in range(8):
        weights = errors**-2 / (1 + ((logs - estimate) / errors / OUTLIER) ** 2)
        estimate = np.average(logs, weights=weights)
    # Cues that disagree are less sure than they claim.
    scatter = np.average((logs - estimate) ** 2, weights=weights)
    uncertainty = math.sqrt(1 / weights.sum() + scatter / len(cues))
    return Scale(round(math.exp(estimate), 3), "estimated", round(uncertainty, 3), cues)
