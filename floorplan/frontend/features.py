"""One photograph, from its file to all that the rest of the work needs of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from floorplan.core.tour import OFF_THE_FLOOR
from floorplan.frontend.door_heights import door_tops
from floorplan.models.inference.predictor import Encoded, Predictor
from floorplan.photos.preparing import LevelPanorama, thumbnail


@dataclass(frozen=True, eq=False)
class PanoramaFeatures:
    encoded: Encoded
    flaws: float
    fault: str | None

    @property
    def rejection(self) -> str | None:
        """Why it should be left out, unless the user says otherwise."""
        return self.fault or OFF_THE_FLOOR.get(self.encoded.layout.scene_class)


def extract_features(
    panoramas: Sequence[LevelPanorama], predictor: Predictor
) -> list[PanoramaFeatures]:
    described = []
    for level, encoded in zip(
        panoramas, predictor.encode([p.pixels for p in panoramas]), strict=True
    ):
        tops, small = door_tops(level.pixels, encoded.layout), thumbnail(level.pixels)
        layout = replace(encoded.layout, door_tops=tops, thumbnail=small)
        described.append(PanoramaFeatures(replace(encoded, found=layout), level.flaws, level.fault))
    return described
