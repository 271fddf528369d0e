"""What programs call, and the commands too. Heavy imports wait until they are needed."""

from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from floorplan.core.choices import Device, choice
from floorplan.core.errors import FloorplanError
from floorplan.core.progress import Track, untracked

if TYPE_CHECKING:
    from floorplan.core.observations import RoomLayout
    from floorplan.core.plan import FloorPlan
    from floorplan.models.inference.predictor import Predictor
    from floorplan.photos.preparing import LevelPanorama

# Metres. Any tripod is within this, and the usual heights in feet, inches or centimetres are not.
MIN_HEIGHT, MAX_HEIGHT = 0.5, 2.5

_last: Predictor | None = None


def reconstruct(
    folder: str | Path,
    *,
    camera_height: float | None = None,
    cache: str | Path | None = None,
    weights: str | Path | None = None,
    device: Device | str = Device.AUTO,
    track: Track = untracked,
    on_remove: Callable[[Path], object] = lambda path: None,
) -> FloorPlan:
    """The plan of a folder of panoramas, mended by its corrections.txt.

    `camera_height` is in metres; without it the scale is estimated. `cache` is a folder in which
    the networks' results and the pictures are kept; without it nothing is written. The networks
    stay loaded for the next call. A mistake that the user can mend raises `FloorplanError`.
    With a `cache`, `layout`'s files of a left-out photograph are removed and given to `on_remove`.
    """
    from floorplan.photos.finding import find_photos

    check_height(camera_height)
    photos = find_photos(Path(folder))
    predictor = _predictor(weights, choice(Device, device, "device"))

    from floorplan.reconstruction import tour_plan

    kept = Path(cache) if cache else None
    return tour_plan(Path(folder), photos, predictor, camera_height, kept, track, on_remove)


def single_room(
    panorama: Path, camera_height: float | None, weights: Path | None, device: Device
) -> tuple[FloorPlan, RoomLayout, LevelPanorama]:
    """The plan of one panorama's room, the layout that it was drawn from, and the level picture."""
    import numpy as np

    from floorplan.core.tour import ObservedTour
    from floorplan.export.plan_json import as_stored
    from floorplan.frontend.features import extract_features
    from floorplan.models.inference.predictor import Predictor
    from floorplan.photos.preparing import prepared
    from floorplan.photos.reading import UnusablePhoto
    from floorplan.pipeline import draw_plan

    check_height(camera_height)
    try:
        level = prepared(panorama)
    except UnusablePhoto as reason:
        raise FloorplanError(f"Cannot use {panorama}: {reason}.") from reason
    [features] = extract_features([level], Predictor(weights, device, single=True))
    layout = features.encoded.layout
    if features.rejection:
        raise FloorplanError(f"Cannot use {panorama}: {features.rejection}.")
    tour = ObservedTour([panorama.name], [layout], np.zeros((1, 1)), [], [])
    return as_stored(draw_plan(tour, camera_height)), layout, level


def check_height(metres: float | None) -> None:
    if metres is not None and not isinstance(metres, Real):
        raise FloorplanError(f"The camera height is a number of metres: got {metres!r}.")
    if metres is not None and not MIN_HEIGHT <= metres <= MAX_HEIGHT:
        raise FloorplanError(
            f"The camera height is in metres, from {MIN_HEIGHT} to {MAX_HEIGHT}: got {metres:g}."
        )


def _predictor(weights: str | Path | None, device: str) -> Predictor:
    """The last one again, if the weights are still the same."""
    from floorplan.models.inference.predictor import Predictor

    global _last
    new = Predictor(weights, device)
    _last = _last if _last and _last.key == new.key else new
    _last.weights = new.weights
    return _last
