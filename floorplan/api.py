"""What programs call, and the commands too. Heavy imports wait until they are needed."""

import logging
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from floorplan.core.choices import Device, choice
from floorplan.core.errors import FloorplanError
from floorplan.core.progress import Track, untracked

if TYPE_CHECKING:
    from floorplan.core.observations import RoomLayout
    from floorplan.core.plan import FloorPlan
    from floorplan.models.inference.predictor import Predictor
    from floorplan.models.siglip.eye import Eye
    from floorplan.photos.finding import TourFolder
    from floorplan.photos.preparing import LevelPanorama

# Metres. Any tripod is within this, and the usual heights in feet, inches or centimetres are not.
MIN_HEIGHT, MAX_HEIGHT = 0.5, 2.5

NO_SECOND_LOOK = "Names, doors and windows get no second look until you run `floorplan download`."

log = logging.getLogger(__name__)
_last: Predictor | None = None
_CHOOSING = Lock()  # so that tours which run at once share their models


def reconstruct(
    folder: str | Path | TourFolder,
    *,
    camera_height: float | None = None,
    cache: str | Path | None = None,
    weights: str | Path | None = None,
    device: Device | str = Device.AUTO,
    second_look: bool | str | Path = True,
    track: Track = untracked,
    on_remove: Callable[[Path], object] = lambda path: None,
) -> FloorPlan:
    """The plan of a folder of panoramas, mended by its corrections.txt.

    `camera_height` is in metres; without it the scale is estimated. `cache` is a folder in which
    the networks' results and the pictures are kept; without it nothing is written. The networks
    stay loaded for the next call. A mistake that the user can mend raises `FloorplanError`.
    With a `cache`, `layout`'s files of a left-out photograph are removed and given to `on_remove`.
    The `second_look` uses the model that `floorplan download` fetched, or the one in a folder.
    """
    from floorplan.corrections.reading import read_corrections
    from floorplan.photos.finding import TourFolder, find_photos

    check_height(camera_height)
    tour = folder if isinstance(folder, TourFolder) else find_photos(Path(folder))
    results = Path(cache) if cache else None
    predictor, eye = load_models(weights, choice(Device, device, "device"), second_look)
    corrections = read_corrections(tour, results)

    from floorplan import pipeline

    return pipeline.reconstruct(
        tour, corrections, predictor, eye, camera_height, results, track, on_remove
    )


def load_models(
    weights: str | Path | None, device: Device, second_look: bool | str | Path
) -> tuple[Predictor, Eye | None]:
    with _CHOOSING:
        return _predictor(weights, device), _eye(second_look, device)


def start_networks(weights: str | Path | None, device: Device) -> None:
    """On a CPU they then load in the background, ready for the next call that needs them."""
    with _CHOOSING:
        predictor = _predictor(weights, device)
    _ = predictor.engine


def single_room(
    panorama: Path, camera_height: float | None, weights: Path | None, device: Device
) -> tuple[FloorPlan, RoomLayout, LevelPanorama]:
    """The plan of one panorama's room, the layout that it was drawn from, and the level picture."""
    import numpy as np

    from floorplan.core.tour import ObservedTour
    from floorplan.export.plan_json import as_stored
    from floorplan.frontend.ensemble import passes_for
    from floorplan.frontend.features import extract_features
    from floorplan.photos.preparing import level
    from floorplan.photos.reading import UnusablePhoto
    from floorplan.pipeline import assemble

    check_height(camera_height)
    try:
        levelled = level(panorama)
    except UnusablePhoto as reason:
        raise FloorplanError(f"Cannot use {panorama}: {reason}.") from reason
    predictor = _predictor(weights, device)
    [(features, levelled)] = extract_features([levelled], predictor, passes_for(1))
    layout = features.encoded.layout
    if features.rejection:
        raise FloorplanError(f"Cannot use {panorama}: {features.rejection}.")
    tour = ObservedTour(
        [panorama.name], [layout], np.zeros((1, 1)), [], [], calibration=predictor.calibration
    )
    return as_stored(assemble(tour, camera_height)), layout.in_picture_frame(), levelled


def check_height(metres: float | None) -> None:
    if metres is not None and not isinstance(metres, Real):
        raise FloorplanError(f"The camera height is a number of metres: got {metres!r}.")
    if metres is not None and not MIN_HEIGHT <= metres <= MAX_HEIGHT:
        raise FloorplanError(
            f"The camera height is in metres, from {MIN_HEIGHT} to {MAX_HEIGHT}: got {metres:g}."
        )


def _eye(choice: bool | str | Path, device: Device) -> Eye | None:
    from floorplan.models.siglip.eye import eye_for
    from floorplan.models.siglip.files import find_weights

    if choice is False:
        return None
    if file := find_weights(None if choice is True else Path(choice)):
        return eye_for(file, device)
    log.warning(NO_SECOND_LOOK)
    return None


def _predictor(weights: str | Path | None, device: str) -> Predictor:
    """The last one again, if its weights are still the same."""
    from floorplan.models.inference.predictor import Predictor

    global _last
    new = Predictor(weights, device)
    if not (_last and (_last.key, _last.weights) == (new.key, new.weights)):
        _last = new
    return _last
