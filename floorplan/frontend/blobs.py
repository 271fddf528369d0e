"""SIFT's keypoints in a flat picture whose up is known: extrema of differences of Gaussians.

OpenCV's detector first doubles the picture, and gives each extremum an orientation. This one starts
from a finer blur instead, in a fifth of the time. The descriptors are OpenCV's.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels

BLUR, OWN_BLUR = 0.68, 0.5  # pixels: of the first layer, and what a picture has already
OCTAVES, LAYERS = 4, 3  # and the layers of an octave
MIN_CONTRAST = 0.15  # grey levels: very little, for white stairwells
MAX_ELONGATION = 10  # of a blob's curvatures; more is an edge
BORDER = 3  # pixels


@dataclass(frozen=True, eq=False)
class Blobs:
    """The strongest come first."""

    places: Floats  # [n, 2], pixels across and down
    sizes: Floats  # [n], pixels
    descriptors: Floats  # [n, 128], unit vectors: RootSIFT


def find_blobs(grey: Pixels, most: int) -> Blobs:
    blurs = BLUR * 2 ** (np.arange(LAYERS + 3) / LAYERS)
    first = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), (BLUR**2 - OWN_BLUR**2) ** 0.5)
    octaves = []
    for octave in range(OCTAVES):
        layers = [first]
        for step in np.sqrt(np.diff(blurs**2)):
            layers.append(cv2.GaussianBlur(layers[-1], (0, 0), step))
        octaves.append(_extrema(np.diff(layers, axis=0)) * [2**octave, 2**octave, 1, 1])
        octaves[-1][:, 2] += octave * LAYERS
        first = layers[LAYERS][::2, ::2].copy()

    found = np.concatenate(octaves)
    x, y, level, _ = found[np.argsort(-found[:, 3], kind="stable")[:most]].T
    places, sizes = np.c_[x, y], 2 * BLUR * 2 ** (level / LAYERS)
    return Blobs(places, sizes, _descriptors(grey, places, sizes, level))


def _extrema(differences: Floats) -> Floats:
    """Of an octave [layers, rows, columns], to [n, 4]: x, y, the fractional layer and contrast."""
    strength = abs(differences)
    near = np.array([cv2.dilate(each, np.ones((3, 3), np.uint8)) for each in strength])
    around = np.maximum(np.maximum(near[:-2], near[1:-1]), near[2:])
    is_peak = (strength[1:-1] >= around) & (around > MIN_CONTRAST)
    inner = is_peak[:, BORDER:-BORDER, BORDER:-BORDER]
    at = np.add(np.unravel_index(np.flatnonzero(inner), inner.shape), [[1], [BORDER], [BORDER]])

    def beside(layers: int, down: int, across: int) -> Floats:
        return differences[at[0] + layers, at[1] + down, at[2] + across]

    peak = beside(0, 0, 0)
    after, before = (np.array([beside(*way) for way in k * np.eye(3, dtype=int)]) for k in (1, -1))
    (ds, dy, dx), (ss, yy, xx) = (after - before) / 2, after + before - 2 * peak
    xy = (beside(0, 1, 1) + beside(0, -1, -1) - beside(0, 1, -1) - beside(0, -1, 1)) / 4
    determinant = xx * yy - xy * xy
    is_blob = (MAX_ELONGATION * (xx + yy) ** 2 < (MAX_ELONGATION + 1) ** 2 * determinant) & (
        ss != 0
    )
    steps = np.array([yy * dx - xy * dy, xx * dy - xy * dx, ds])[:, is_blob]
    steps /= np.array([determinant, determinant, ss])[:, is_blob]
    return np.c_[(at[::-1, is_blob] - steps).T, abs(peak[is_blob])]


def _descriptors(grey: Pixels, places: Floats, sizes: Floats, levels: Floats) -> Floats:
    octaves, layers = np.divmod(levels.round().astype(int).clip(1) - 1, LAYERS)
    packed = octaves + ((layers + 1) << 8)  # as OpenCV keeps them
    points = [
        cv2.KeyPoint(x, y, size, 0, 0, octave)
        for (x, y), size, octave in zip(places.tolist(), sizes, packed.tolist(), strict=True)
    ]
    sift = cv2.SIFT.create(nOctaveLayers=LAYERS, sigma=BLUR)
    counts = np.asarray(sift.compute(grey, points)[1] if points else np.empty((0, 128)), np.float32)
    return np.sqrt(counts / counts.sum(1, keepdims=True).clip(1))
