"""What the networks are trained to say. Lengths are in camera heights unless stated."""

from typing import NamedTuple

from torch import Tensor

UNKNOWN = -1  # a class that the data does not give


class LayoutTargets(NamedTuple):
    """For n panoramas. A value counts only where its flag is set."""

    depth: Tensor  # [n, columns, 2]: the room, and far through open doors
    has_depth: Tensor  # [n, 2]
    roles: Tensor  # [n, columns], a `Role` or UNKNOWN
    tilt: Tensor  # [n, columns], radians by which the horizon sinks
    headroom: Tensor  # [n], from the camera to the ceiling
    has_headroom: Tensor  # [n]
    level: Tensor  # [n], whether the ceiling is at that height all round
    camera_height: Tensor  # [n], metres
    metric: Tensor  # [n], whether that height is measured
    kind: Tensor  # [n], an index into ROOM_KINDS or UNKNOWN
    uses: Tensor  # [n, patches across]: likewise, of the room in which each far column ends
    footing: Tensor  # [n], a `SceneClass` or UNKNOWN
    stairs: Tensor  # [n, rings, patches across]: 1 where the floor holds a flight, 0, or UNKNOWN


class PairTargets(NamedTuple):
    """For n pairs: first what each a shares with its b, then what each b shares with its a."""

    owner: Tensor  # [2n], the panorama's index in the batch
    covisible: Tensor  # [2n, columns], 0 or 1
    match: Tensor  # [2n, columns], radians: each column's wall point in the other panorama
    bearing: Tensor  # [2n], radians: where the other camera stands
    distance: Tensor  # [2n]
    overlap: Tensor  # [2n], the co-visibility score: the mean of `covisible` over the pair
    weight: Tensor  # [2n], in the losses; 0 for a pair that only pads the batch


class Batch(NamedTuple):
    images: Tensor  # [n, 3, rows, columns] in 0..1
    encoded: Tensor | None  # a frozen encoder's output for them, where that was stored
    layouts: LayoutTargets
    pairs: PairTargets | None


class DoorBatch(NamedTuple):
    crops: Tensor  # [n, 3, rows, columns] in 0..1
    is_open: Tensor  # [n]
