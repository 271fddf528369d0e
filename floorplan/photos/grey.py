"""The grey pictures that a photograph is judged by."""

import cv2
import numpy as np

from floorplan.core.geometry import Pixels


def grey_of(picture: Pixels, size: tuple[int, int] | None = None) -> Pixels:
    """Of an RGB or a grey picture, at this width and height or else at its own."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if picture.ndim == 3 else picture
    if size and size != grey.shape[::-1]:
        grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    return np.asarray(grey, np.uint8)
