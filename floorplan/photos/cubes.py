"""Turns a cube map's six faces into an equirectangular picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from floorplan.core.geometry import Floats, Pixels, column_bearings, direction

# Which face is the front, right, back, left, top and bottom. Matterport's begin with the top.
ORDERS = ((0, 1, 2, 3, 4, 5), (1, 2, 3, 4, 0, 5))
EDGE_POINTS = 64
MAX_MISMATCH = 0.5  # of adjoining edges, against edges that do not adjoin


def equirectangular(faces: Sequence[Pixels], width: int) -> Pixels | None:
    """None if their edges do not meet. Programs turn the top and the bottom in different ways."""
    mismatch, ordered = min((_arranged([faces[k] for k in o]) for o in ORDERS), key=lambda x: x[0])
    if mismatch > MAX_MISMATCH:
        return None
    bearings, dips = column_bearings(width), column_bearings(width // 2)[:, None] / 2
    quarter = np.rint(bearings / (np.pi / 2))
    right, ahead = direction(bearings - quarter * np.pi / 2).T
    x, y, slope = *direction(bearings).T, np.tan(dips)
    is_side = abs(slope) < ahead
    face = np.where(is_side, quarter % 4, np.where(slope < 0, 4, 5))
    across = np.where(is_side, right / ahead, x / abs(slope))
    down = np.where(is_side, slope / ahead, -y / slope)

    size = len(ordered[0])
    columns, rows = (((each + 1) / 2 * size - 0.5).clip(0, size - 1) for each in (across, down))
    maps = columns.astype(np.float32), (rows + face * size).astype(np.float32)
    return np.asarray(cv2.remap(np.concatenate(ordered), *maps, cv2.INTER_LINEAR), np.uint8)


def _arranged(faces: list[Pixels]) -> tuple[float, list[Pixels]]:
    """The sides' mismatch, and the faces with the top and the bottom turned to fit the front."""
    sides = faces[:4]
    rights, lefts = (np.array([_edge(side[:, k]) for side in sides]) for k in (-1, 0))
    gaps = [abs(rights - np.roll(lefts, -step, 0)).mean() for step in (1, 2, 3)]
    ends = []
    for end, row, way in (faces[4], 0, -1), (faces[5], -1, 1):
        rim = np.array([_edge(np.rot90(end, way * k)[-1 - row]) for k in range(4)])
        wanted = np.array([_edge(side[row]) for side in sides])
        turn = min(range(4), key=lambda k: abs(np.roll(rim, -k, 0) - wanted).mean())
        ends.append(np.rot90(end, way * turn))
    return float(gaps[0] / (np.mean(gaps[1:]) + 1e-6)), sides + ends


def _edge(line: Pixels) -> Floats:
    small = cv2.resize(line[None].astype(np.float32), (EDGE_POINTS, 1), None, 0, 0, cv2.INTER_AREA)
    return np.asarray(small[0], np.float32)
