"""What validation shows in TensorBoard. The truth is green, and the network's word is red."""

import math

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor

from floorplan.core.geometry import Pixels
from floorplan.models.devices import as_pixels
from floorplan.models.networks.outputs import LayoutOutput, PairEstimate
from floorplan.models.networks.targets import Batch
from floorplan.models.projection import Projection

TRUE, FOUND = (40, 220, 90), (255, 60, 60)
SHOWN, SHOWN_DOORS = 3, 12
STRIP = 16  # pixels


def floor_lines(batch: Batch, layout: LayoutOutput, projection: Projection) -> Pixels:
    rows = []
    for k, pixels in enumerate(_arrays(batch.images[:SHOWN])):
        image = Image.fromarray(pixels)
        lines = [(batch.layouts.depth[k, :, 0], TRUE), (layout.depth[k, :, 0].exp(), FOUND)]
        for depth, colour in lines if batch.layouts.has_depth[k, 0] else []:
            y = (projection.row_of((1 / depth).atan()) + 1).cpu() / 2 * image.height
            x = (torch.arange(len(y)) + 0.5) / len(y) * image.width
            ImageDraw.Draw(image).line(torch.stack([x, y], 1).ravel().tolist(), colour, 2)
        rows.append(np.asarray(image))
    return np.vstack(rows)


def covisibility(batch: Batch, estimate: PairEstimate) -> Pixels:
    """Pairs side by side, with the co-visible columns marked under each panorama."""
    assert batch.pairs
    count, sides = len(batch.pairs.owner) // 2, []
    for first in 0, count:
        parts = []
        for row in range(first, first + min(count, SHOWN)):
            [pixels] = _arrays(batch.images[batch.pairs.owner[row]][None, :, ::2, ::2])
            parts.append(pixels)
            for chance, colour in (batch.pairs.covisible, TRUE), (estimate.covisibility, FOUND):
                strip = np.outer(chance[row].cpu(), colour).astype(np.uint8)[None]
                parts.append(strip.repeat(STRIP, 0).repeat(pixels.shape[1] // strip.shape[1], 1))
        sides.append(np.vstack(parts))
    return np.hstack(sides)


def doors(crops: Tensor, odds: Tensor, right: Tensor) -> Pixels:
    """The worst mistakes first, each with the network's word."""
    tiles = []
    for k in (odds.abs() * (2 * right - 1)).argsort()[:SHOWN_DOORS]:
        image = Image.fromarray(_arrays(crops[k][None])[0])
        words = f"open {1 / (1 + math.exp(-odds[k].clamp(-20, 20))):.0%}"
        ImageDraw.Draw(image).text((4, 2), words, TRUE if right[k] else FOUND, font_size=16)
        tiles.append(np.asarray(image))
    return np.hstack(tiles)


def _arrays(images: Tensor) -> Pixels:
    return as_pixels(images).cpu().numpy()
