"""SIFT's keypoints in a flat picture whose up is known: extrema of differences of Gaussians.

OpenCV's detector first doubles the picture, and gives each extremum an orientation. This one starts
from a finer blur instead, in a fifth of the time. The descriptors are OpenCV's.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from floorplan.core.geometry import Bools, Floats, Ints, Pixels

BLUR, OWN_BLUR = 0.68, 0.5  # pixels: of the first layer, and what a picture has already
OCTAVES, LAYERS = 4, 3  # and the layers of an octave
MIN_CONTRAST = 0.15  # grey levels: very little, for white stairwells
MAX_ELONGATION = 10  # of a blob's curvatures; more is an edge
BORDER = 3  # pixels
NEIGHBOURS = np.ones((3, 3), np.uint8)
CANDIDATES = 4  # of an octave, for each blob that is wanted: most strong extrema lie on edges


@dataclass(frozen=True, eq=False)
class Blobs:
    """The strongest come first."""

    places: Floats  # [n, 2], pixels across and down
    sizes: Floats  # [n], pixels
    is_dark: Bools  # [n]: than its surroundings
    descriptors: Pixels  # [n, 128], SIFT's own bytes


def find_blobs(grey: Pixels, most: int) -> Blobs:
    blurs = BLUR * 2 ** (np.arange(LAYERS + 3) / LAYERS)
    first = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), (BLUR**2 - OWN_BLUR**2) ** 0.5)
    octaves = []
    for octave in range(OCTAVES):
        layers = np.empty((len(blurs), *first.shape), np.float32)
        layers[0] = first
        for k, step in enumerate(np.sqrt(np.diff(blurs**2))):
            cv2.GaussianBlur(layers[k], (0, 0), step, layers[k + 1])
        octaves.append(_extrema(layers, most) * [2**octave, 2**octave, 1, 1])
        octaves[-1][:, 2] += octave * LAYERS
        first = layers[LAYERS, ::2, ::2]

    found = np.concatenate(octaves)
    x, y, level, contrast = found[np.argsort(-abs(found[:, 3]), kind="stable")[:most]].T
    places, sizes = np.c_[x, y], 2 * BLUR * 2 ** (level / LAYERS)
    return Blobs(places, sizes, contrast > 0, _descriptors(grey, places, sizes, level))


def _extrema(layers: Floats, most: int) -> Floats:
    """Of an octave [blurs, rows, columns], to [n, 4]: x, y, the fractional layer and contrast."""
    (_, rows, columns), flat, at = layers.shape, layers.ravel(), _peaks(layers)

    def beside(up: int, down: int, across: int) -> Floats:
        there = at + ((up * rows + down) * columns + across)
        return flat[there + rows * columns] - flat[there]

    if len(at) > CANDIDATES * most:
        at = np.sort(
            at[np.argpartition(-abs(beside(0, 0, 0)), CANDIDATES * most)[: CANDIDATES * most]]
        )
    peak = beside(0, 0, 0)
    after, before = (np.array([beside(k, 0, 0), beside(0, k, 0), beside(0, 0, k)]) for k in (1, -1))
    (ds, dy, dx), (ss, yy, xx) = (after - before) / 2, after + before - 2 * peak
    xy = (beside(0, 1, 1) + beside(0, -1, -1) - beside(0, 1, -1) - beside(0, -1, 1)) / 4
    determinant = xx * yy - xy * xy
    is_blob = (MAX_ELONGATION * (xx + yy) ** 2 < (MAX_ELONGATION + 1) ** 2 * determinant) & (
        ss != 0
    )
    steps = np.array([yy * dx - xy * dy, xx * dy - xy * dx, ds])[:, is_blob]
    steps /= np.array([determinant, determinant, ss])[:, is_blob]
    places = np.unravel_index(at[is_blob], layers.shape)[::-1]
    return np.column_stack([*(places - steps), peak[is_blob]])


def _peaks(layers: Floats) -> Ints:
    """The flat indices of the differences that are at least as strong as their 26 neighbours."""
    strengths, peaks = list(map(cv2.absdiff, layers[1:], layers[:-1], strict=True)), []
    for k in range(1, len(strengths) - 1):
        around = np.maximum(strengths[k - 1], strengths[k], out=strengths[k - 1])
        np.maximum(around, strengths[k + 1], out=around)
        is_peak = strengths[k] >= cv2.dilate(around, NEIGHBOURS, around)
        is_peak &= around > MIN_CONTRAST
        is_peak[:BORDER] = is_peak[-BORDER:] = is_peak[:, :BORDER] = is_peak[:, -BORDER:] = False
        peaks.append(k * is_peak.size + np.flatnonzero(is_peak))
    return np.concatenate(peaks)


def _descriptors(grey: Pixels, places: Floats, sizes: Floats, levels: Floats) -> Pixels:
    octaves, layers = np.divmod(levels.round().astype(int).clip(1) - 1, LAYERS)
    packed = octaves + ((layers + 1) << 8)  # as OpenCV keeps them
    each = zip(*places.T.tolist(), sizes.tolist(), packed.tolist(), strict=True)
    points = [cv2.KeyPoint(x, y, size, 0, 0, octave) for x, y, size, octave in each]
    sift = cv2.SIFT.create(nOctaveLayers=LAYERS, sigma=BLUR)
    return np.asarray(sift.compute(grey, points)[1] if points else np.empty((0, 128)), np.uint8)


def root_sift(descriptors: Pixels) -> Floats:
    """Unit vectors, which take four times the memory."""
    counts = descriptors.astype(np.float32)
    return np.sqrt(counts / counts.sum(1, keepdims=True).clip(1))
