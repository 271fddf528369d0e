"""A level panorama to its features. One that may be the wrong way up is tried in the others."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from floorplan.core.geometry import Floats
from floorplan.core.observations import RoomLayout, SceneClass
from floorplan.core.tour import OFF_THE_FLOOR
from floorplan.frontend.door_heights import door_tops
from floorplan.models.inference.predictor import Encoded, Predictor
from floorplan.photos.levelling import MAX_TILT, UP, rotated, tilt_of, upright
from floorplan.photos.orientation import brightest_column, room_axes, uprightness
from floorplan.photos.preparing import LevelPanorama, thumbnail

# Of `uprightness`: 95% of real rooms have more, and none that is turned over.
PLAINLY_UPRIGHT = 0.6
UPRIGHTNESS_WEIGHT = 0.5  # against the mean log spread of the floor line, in choosing a way up
ODD_SPREAD = -2.2  # a mean log spread that 90% of rooms are under, and 90% on their sides over
TURN_COST = 0.7  # in the same units: few pictures are the wrong way up, unless their tags say so


@dataclass(frozen=True, eq=False)
class PanoramaFeatures:
    encoded: Encoded
    flaws: float
    fault: str | None
    up: tuple[float, ...] | None = None  # its zenith, if that is not near the picture's top

    @property
    def rejection(self) -> str | None:
        """Why it should be left out, unless the user says otherwise."""
        return self.fault or OFF_THE_FLOOR.get(self.encoded.layout.scene_class)


@dataclass(frozen=True, eq=False)
class _Reading:
    """A panorama one way up, and what the networks made of it."""

    panorama: LevelPanorama
    encoded: Encoded
    up: tuple[float, ...] | None = None
    cost: float = 0.0

    @property
    def merit(self) -> float:
        looks = UPRIGHTNESS_WEIGHT * uprightness(self.panorama.thumbnail)
        return looks - _log_spread(self.encoded.layout) - self.cost


def extract_features(
    panoramas: Sequence[LevelPanorama], predictor: Predictor
) -> list[tuple[PanoramaFeatures, LevelPanorama]]:
    """Each with the panorama as it turned out to be upright."""
    results = []
    for given, encoded in zip(panoramas, _encode(panoramas, predictor), strict=True):
        reading = _Reading(given, encoded)
        for up, cost in _other_zeniths(given, encoded.layout):
            turned = given.turned(up)
            other = _Reading(turned, next(_encode([turned], predictor)), tuple(up.tolist()), cost)
            # Only a room can show that an untagged picture lay on its side.
            is_credible = other.encoded.layout.scene_class is SceneClass.FLOOR
            if (is_credible or not cost or up[2] == -1) and other.merit > reading.merit:
                reading = other

        panorama, layout = reading.panorama, reading.encoded.layout
        tops = door_tops(panorama.pixels, layout)
        layout = replace(layout, door_tops=tops, thumbnail=panorama.thumbnail)
        found = replace(reading.encoded, found=layout)
        results.append((PanoramaFeatures(found, given.flaws, given.fault, reading.up), panorama))
    return results


def _encode(panoramas: Sequence[LevelPanorama], predictor: Predictor) -> Iterator[Encoded]:
    """Each is first turned to face its light: the networks' reading varies with heading."""
    shifts = [brightest_column(each.pixels) - each.pixels.shape[1] // 2 for each in panoramas]
    facing = [np.roll(p.pixels, -shift, 1) for p, shift in zip(panoramas, shifts, strict=True)]
    for encoded, pixels, shift in zip(predictor.encode(facing), facing, shifts, strict=True):
        layout = replace(encoded.layout, turn=math.tau * shift / pixels.shape[1])
        yield replace(encoded, found=layout)


def _other_zeniths(panorama: LevelPanorama, layout: RoomLayout) -> list[tuple[Floats, float]]:
    """Those that are worth a pass through the network, each with its cost."""
    if panorama.fault:
        return []
    own, tagged = uprightness(panorama.thumbnail), panorama.tagged_up
    found = [(tagged, 0.0)] if tagged is not None and tilt_of(tagged) > 0.75 * MAX_TILT else []
    others = [-UP] if own < PLAINLY_UPRIGHT else []
    is_odd = layout.scene_class is SceneClass.OUTDOORS or _log_spread(layout) > ODD_SPREAD
    if is_odd and layout.scene_class is not SceneClass.STAIRS:
        small = np.asarray(cv2.pyrDown(panorama.source), np.uint8)
        for axis in room_axes(panorama.source):
            turned = uprightness(thumbnail(rotated(small, upright(axis))))
            is_aside = abs(axis[2]) < math.cos(MAX_TILT)
            if is_aside and abs(turned) > max(own, PLAINLY_UPRIGHT):
                others.append(axis * np.sign(turned))
    return found + [(up, TURN_COST) for up in others if all(up @ f < 0.95 for f, _ in found)]


def _log_spread(layout: RoomLayout) -> float:
    return float(np.log(layout.room.spread).mean())
