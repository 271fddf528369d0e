"""A level panorama to its features. One that may be the wrong way up is tried in the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from floorplan.core.geometry import Floats
from floorplan.core.observations import RoomLayout, SceneClass
from floorplan.core.tour import OFF_THE_FLOOR
from floorplan.frontend.door_heights import door_tops
from floorplan.frontend.ensemble import averaged, encode_facing
from floorplan.models.inference.predictor import Encoded, Predictor
from floorplan.photos.levelling import MAX_TILT, UP, rotated, tilt_of, upright
from floorplan.photos.orientation import room_axes, uprightness
from floorplan.photos.preparing import LevelPanorama, thumbnail

# Of `uprightness`: 95% of real rooms have more, and none that is turned over.
PLAINLY_UPRIGHT = 0.6
# A mean log spread that most rooms are under, and none that is turned over or on its side.
CLEAR = -3.0
UPRIGHTNESS_WEIGHT = 0.5  # against the mean log spread of the floor line, in choosing a way up
ASIDE_SLACK = 0.2  # of `uprightness`, by which another way up may look worse and still be tried
TURN_COST = 0.7  # in the same units: few pictures are the wrong way up, unless their tags say so


@dataclass(frozen=True, eq=False)
class PanoramaFeatures:
    encoded: Encoded
    flaws: float
    fault: str | None
    passes: int  # of the networks, that it is the average of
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
        return looks - self.encoded.layout.log_spread - self.cost


def extract_features(
    panoramas: Sequence[LevelPanorama], predictor: Predictor, passes: int
) -> list[tuple[PanoramaFeatures, LevelPanorama]]:
    """Each with the panorama as it turned out to be upright."""
    results = []
    plain = encode_facing([each.pixels for each in panoramas], predictor)
    for given, encoded in zip(panoramas, plain, strict=True):
        reading = _Reading(given, encoded)
        for up, cost in _other_zeniths(given, encoded.layout):
            turned = given.turned(up)
            [again] = encode_facing([turned.pixels], predictor)
            other = _Reading(turned, again, tuple(up.tolist()), cost)
            # A shot that shows no room either way is turned only by its tags, or if inverted.
            is_inverted = up[2] == -1 and uprightness(turned.thumbnail) > PLAINLY_UPRIGHT
            if (_is_room(again.layout) or is_inverted or not cost) and other.merit > reading.merit:
                reading = other

        panorama, layout = reading.panorama, reading.encoded.layout
        layout = averaged(layout, panorama.pixels, predictor, passes)
        tops = door_tops(panorama.pixels, layout)
        layout = replace(layout, door_tops=tops, thumbnail=panorama.thumbnail)
        found = replace(reading.encoded, found=layout)
        results.append(
            (PanoramaFeatures(found, given.flaws, given.fault, passes, reading.up), panorama)
        )
    return results


def _is_room(layout: RoomLayout) -> bool:
    """By the network alone: a cabin on its side looks to it like stairs, though it sees none."""
    return layout.scene_classes is None or layout.scene_classes[SceneClass.FLOOR] > 0.5


def _other_zeniths(panorama: LevelPanorama, layout: RoomLayout) -> list[tuple[Floats, float]]:
    """Those that are worth a pass through the network, each with its cost."""
    if panorama.fault:
        return []
    own, tagged = uprightness(panorama.thumbnail), panorama.tagged_up
    found = [(tagged, 0.0)] if tagged is not None and tilt_of(tagged) > 0.75 * MAX_TILT else []
    is_plain = own > 0 and _is_room(layout) and layout.log_spread < CLEAR
    others = [-UP] if own < PLAINLY_UPRIGHT and not is_plain else []
    if others or not _is_room(layout) or layout.is_vague:
        small = thumbnail(panorama.source)
        for axis in room_axes(panorama.source):
            if abs(axis[2]) < math.cos(MAX_TILT):
                turned = uprightness(rotated(small, upright(axis)))
                if abs(turned) > max(own - ASIDE_SLACK, PLAINLY_UPRIGHT):
                    others.append(axis * np.sign(turned))
    return found + [(up, TURN_COST) for up in others if all(up @ f < 0.95 for f, _ in found)]
