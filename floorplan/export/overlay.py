"""A panorama with its room's lines drawn over it."""

import io

import numpy as np
from PIL import Image, ImageDraw

from floorplan.core.geometry import Floats, Pixels
from floorplan.core.observations import Role, RoomLayout

COLOURS = {
    Role.WALL: (40, 220, 90),
    Role.WINDOW: (40, 150, 255),
    Role.CLOSED_DOOR: (255, 60, 60),
    Role.DOORWAY: (255, 170, 0),
}
FAR_COLOUR = (255, 255, 255)
BAND_OPACITY = 80  # of 255


def overlay_jpeg(panorama: Pixels, layout: RoomLayout) -> bytes:
    """Floor and ceiling lines coloured by role, in a band of their uncertainty; the far line."""
    image = Image.fromarray(panorama)
    draw = ImageDraw.Draw(image, "RGBA")
    room = layout.room
    edges = np.linspace(0, image.width, len(room.depth) + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    roles = np.argmax([layout.chance_of(role) for role in Role], 0)

    def rows(depth: Floats, drop: float) -> Floats:
        """Where a line appears that lies `drop` below the camera."""
        return (0.5 + np.arctan2(drop, depth) / np.pi) * image.height

    draw.line(np.c_[middles, rows(layout.farthest.depth, 1)].ravel().tolist(), FAR_COLOUR, 2)
    for drop in 1, 1 - layout.ceiling:
        line = np.c_[middles, rows(room.depth, drop)]
        band = np.sort([rows(room.depth * np.exp(k * room.spread), drop) for k in (-1, 1)], 0)
        for column, role in enumerate(roles):
            colour = COLOURS[role]
            box = [edges[column], band[0, column], edges[column + 1] - 1, band[1, column]]
            draw.rectangle(box, (*colour, BAND_OPACITY))
            draw.line(line[max(column - 1, 0) : column + 1].ravel().tolist(), colour, 4)
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=90)
    return encoded.getvalue()
