"""Metres without calibration: the camera's height, from all of a tour's panoramas together."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from floorplan.assembly.dimensions import DOOR_HEIGHT
from floorplan.assembly.least_squares import gauss_newton
from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Floats
from floorplan.core.observations import CASING_TOP, RoomLayout
from floorplan.core.plan import Scale


def tour_scale(layouts: Sequence[RoomLayout], given: float | None, params: PoseParameters) -> Scale:
    """A given height is refused if no home could have it."""
    if given is None:
        return estimate_scale(layouts, params)
    estimate = estimate_scale(layouts, params).camera_height if layouts[0].camera_height else None
    scale = Scale(given, "given", estimate=estimate)
    if fault := impossibility(scale, given * median(each.ceiling for each in layouts), params):
        raise FloorplanError(f"A camera height of {given:g} m {fault}. Check it, or leave it out.")
    return scale


def impossibility(scale: Scale, ceiling: float, params: PoseParameters) -> str | None:
    """What a scale would do that cannot be, given the usual `ceiling` in metres under it."""
    if not (scale.estimate and scale.is_questioned):
        return None
    door = DOOR_HEIGHT * scale.camera_height / scale.estimate
    lowest, low, high, highest = params.ceiling_range
    least, most = params.door_range
    are_both_odd = (door < least and ceiling < low) or (door > most and ceiling > high)
    if lowest < ceiling < highest and not are_both_odd:
        return None
    return (
        f"would make the ceilings {ceiling:.2f} m high and the doors {door:.2f} m; "
        f"the photographs suggest a camera at {scale.estimate:.2f} m"
    )


def estimate_scale(layouts: Sequence[RoomLayout], params: PoseParameters) -> Scale:
    readings = {
        "doors": [CASING_TOP / top for layout in layouts for top in layout.door_tops],
        "ceilings": [params.usual_ceiling / layout.ceiling for layout in layouts],
        "the network": [layout.camera_height for layout in layouts if layout.camera_height],
    }
    if not readings["the network"]:
        raise FloorplanError("These weights do not estimate the scale: give --camera-height.")
    cues = tuple(cue for cue, heights in readings.items() if heights)
    quantiles, sigmas = (
        {"doors": params.door_quantile},
        dict(zip(readings, params.cue_sigmas, strict=True)),
    )
    logs = np.log([np.quantile(readings[cue], quantiles.get(cue, 0.5)) for cue in cues])
    errors = np.array(
        [math.hypot(sigmas[c][0], sigmas[c][1] / len(readings[c]) ** 0.5) for c in cues]
    )

    def weights_at(x: Floats) -> Floats:
        return errors**-2 / (1 + ((logs - x) / errors / params.cue_loss_scale) ** 2)

    [estimate] = gauss_newton(logs[-1:], lambda x: x - np.average(logs, weights=weights_at(x)))
    weights = weights_at(estimate)
    # Cues that disagree are less sure than they claim.
    scatter = np.average((logs - estimate) ** 2, weights=weights)
    uncertainty = math.sqrt(1 / weights.sum() + scatter / len(cues))
    return Scale(round(math.exp(estimate), 3), "estimated", round(uncertainty, 3), cues)
