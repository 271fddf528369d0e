"""Metres without calibration: the camera's height, from all of a tour's panoramas together."""

import math
from collections.abc import Iterator, Sequence
from statistics import median

import numpy as np

from floorplan.assembly.dimensions import DOOR_HEIGHT
from floorplan.assembly.least_squares import gauss_newton
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Floats, runs_around
from floorplan.core.observations import CASING_TOP, Role, RoomLayout
from floorplan.core.plan import Scale


def tour_scale(layouts: Sequence[RoomLayout], given: float | None, params: Parameters) -> Scale:
    """A given height is refused if no home could have it."""
    if given is None:
        return estimate_scale(layouts, params)
    estimate = estimate_scale(layouts, params).camera_height if layouts[0].camera_height else None
    scale = Scale(given, "given", estimate=estimate)
    if fault := impossibility(
        scale, given * median(each.ceiling for each in layouts), params.poses
    ):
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


def cue_heights(
    layouts: Sequence[RoomLayout], params: PoseParameters
) -> dict[str, tuple[float, int]]:
    """By each cue that the tour has: the camera's log height, and the number of readings."""
    readings = {
        "doors": [CASING_TOP / top for layout in layouts for top in layout.door_tops],
        "door widths": [
            params.usual_door_width / w for each in layouts for w in _door_widths(each, params)
        ],
        "ceilings": [params.usual_ceiling / layout.ceiling for layout in layouts],
        "the network": [layout.camera_height for layout in layouts if layout.camera_height],
    }
    quantiles = {"doors": params.door_quantile}
    return {
        cue: (math.log(np.quantile(heights, quantiles.get(cue, 0.5))), len(heights))
        for cue, heights in readings.items()
        if heights
    }


def _door_widths(layout: RoomLayout, params: PoseParameters) -> Iterator[float]:
    """Of single doors that are seen squarely."""
    line = layout.room
    for run in runs_around(layout.chance_of(Role.CLOSED_DOOR, Role.DOORWAY) > 0.5):
        if (
            len(run) >= params.min_door_columns
            and np.ptp(np.log(line.depth[run])) < params.max_door_slant
        ):
            width = math.dist(*line.points[run[[0, -1]]]) * len(run) / (len(run) - 1)
            least, most = params.door_width_range
            if least < width * (layout.camera_height or 0) < most:
                yield width


def estimate_scale(layouts: Sequence[RoomLayout], all_params: Parameters) -> Scale:
    params = all_params.poses
    heights = cue_heights(layouts, params)
    if "the network" not in heights:
        raise FloorplanError("These weights do not estimate the scale: give --camera-height.")
    cues, (logs, counts) = tuple(heights), np.array(list(heights.values())).T
    shared, each = np.array([all_params.calibration.cue_sigmas[cue] for cue in cues]).T
    errors = np.hypot(shared, each / counts**0.5)

    def weights_at(x: Floats) -> Floats:
        return errors**-2 / (1 + ((logs - x) / errors / params.cue_loss_scale) ** 2)

    [estimate] = gauss_newton(logs[-1:], lambda x: x - np.average(logs, weights=weights_at(x)))
    weights = weights_at(estimate)
    # The cues do not average out: tall doors come with high ceilings, and the network goes by both.
    # Cues that disagree are less sure still.
    scatter = np.average((logs - estimate) ** 2, weights=weights)
    uncertainty = math.sqrt(np.average(errors, weights=weights) ** 2 + scatter)
    return Scale(round(math.exp(estimate), 3), "estimated", round(uncertainty, 3), cues)
