"""Asks the models about parts of panoramas, and keeps their answers from run to run."""

from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np

from floorplan.core.digests import code_digest, digest_of
from floorplan.core.geometry import Floats, Pixels
from floorplan.core.progress import Track
from floorplan.core.threads import in_threads
from floorplan.looks.bands import Band, detect
from floorplan.looks.crops import Crop, WallCrop, cut, measure
from floorplan.models.siglip.eye import SIDE, Eye
from floorplan.models.siglip.prompts import Chances, Question, chances


@dataclass(frozen=True)
class Heights:
    """Those of the opening in a crop, which no model is needed for."""

    crop: WallCrop

    @property
    def digest(self) -> str:
        return self.crop.digest


type Look = Crop | Band | Heights


class Looker:
    def __init__(
        self,
        pictures: Mapping[str, bytes],
        eye: Eye,
        kept: MutableMapping[str, Floats],
        track: Track,
    ) -> None:
        self.pictures, self.eye, self.kept, self.track = pictures, eye, kept, track
        self.version = eye.key, code_digest("floorplan.looks", "floorplan.models.owl")
        self.keys: dict[Look, str] = {}

    def look(self, looks: Iterable[Look], title: str) -> None:
        """At all those that are not kept, decoding each panorama once."""
        seen = map(_as_seen, looks)
        keys = {look: f"{look.digest} {digest_of(repr(look), *self.version)}" for look in seen}
        self.keys |= keys
        new = sorted((look for look in keys if keys[look] not in self.kept), key=keys.__getitem__)
        if groups := [list(own) for _, own in groupby(new, lambda look: look.digest)]:
            for found in self.track(in_threads(self._look_at, groups), title, len(groups)):
                self.kept.update(found)

    def found(self, look: Look) -> Floats:
        return self.kept[self.keys[_as_seen(look)]]

    def answer(self, crops: Sequence[Crop], question: Question) -> Chances:
        return chances(np.array([self.found(crop) for crop in crops], np.float32), question)

    def drop_unused(self) -> None:
        for key in self.kept.keys() - self.keys.values():
            del self.kept[key]

    def _look_at(self, looks: list[Look]) -> dict[str, Floats]:
        jpeg = np.frombuffer(self.pictures[looks[0].digest], np.uint8)
        picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), np.uint8)
        return {self.keys[look]: self._result(look, picture) for look in looks}

    def _result(self, look: Look, picture: Pixels) -> Floats:
        match look:
            case Heights(crop):
                return measure(crop, picture)
            case Band():
                return detect(look, picture, self.eye)
            case _:
                return self.eye.embed(cut(look, picture, SIDE)).astype(np.float16)


def _as_seen(look: Look) -> Look:
    return look.coarse() if isinstance(look, WallCrop) else look
