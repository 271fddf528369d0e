"""Runs the networks on panoramas, each at a heading of its own, and averages several passes.

Their reading varies with a picture's heading. So a picture is always centred on its darkest side,
which keeps doorways, the hardest part, clear of the seam.
In a tour the many views average the remaining noise out; a few panoramas get more passes instead.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from floorplan.core.geometry import Floats, Pixels
from floorplan.core.observations import Boundary, FloorMarks, RoomLayout
from floorplan.core.threads import in_threads
from floorplan.models.inference.predictor import Encoded, Predictor
from floorplan.photos.orientation import darkest_column

PASSES = tuple(product((0, 2, 1, 3), (1, -1)))  # quarter turns, and -1 for the mirror image


def passes_for(panoramas: int) -> int:
    """For each of so many. A tour of five or more gets one."""
    return max(1, len(PASSES) // max(1, panoramas))


def encode_facing(pictures: Sequence[Pixels], predictor: Predictor) -> Iterator[Encoded]:
    turns = [math.tau * (darkest_column(each) / each.shape[1] - 0.5) for each in pictures]
    results = predictor.encode(list(map(_turned, pictures, turns, strict=True)))
    for encoded, turn in zip(results, turns, strict=True):
        yield replace(encoded, found=replace(encoded.layout, turn=turn))


def averaged(first: RoomLayout, pixels: Pixels, predictor: Predictor, passes: int) -> RoomLayout:
    """Over `first`, from `encode_facing`, and the further passes."""

    def layout(way: tuple[int, int]) -> RoomLayout:
        quarters, step = way
        view = _turned(pixels, first.turn + quarters * math.pi / 2)[:, ::step]
        return predictor.encode([view])[0].layout

    others = list(in_threads(layout, PASSES[1:passes]))
    return replace(_median([first, *others]), turn=first.turn) if others else first


def _turned(pixels: Pixels, bearing: float) -> Pixels:
    """With that bearing at its centre."""
    return np.roll(pixels, -round(bearing / math.tau * pixels.shape[1]), 1)


def _median(layouts: list[RoomLayout]) -> RoomLayout:
    """In the first one's frame. Medians keep a jump in depth sharp."""

    def aligned(arrays: Sequence[Floats | None]) -> Floats:
        """Each has its columns first."""
        given = zip(map(np.asarray, arrays), PASSES, strict=False)
        return np.array([np.roll(a[::way], turns * len(a) // 4, 0) for a, (turns, way) in given])

    def line(lines: list[Boundary]) -> Boundary:
        logs = np.log(aligned([each.depth for each in lines]))
        return Boundary(
            np.exp(np.median(logs, 0)), np.median(aligned([b.spread for b in lines]), 0)
        )

    def mean(name: str) -> Floats:
        return np.mean([getattr(each, name) for each in layouts], 0)

    first, room = layouts[0], line([each.room for each in layouts])
    if first.stairs is None:  # the papers' weights give no more
        return RoomLayout(room, float(mean("ceiling")))
    stairs = aligned([each.stairs.chance.T for each in layouts if each.stairs]).mean(0).T
    return RoomLayout(
        room=room,
        ceiling=float(mean("ceiling")),
        far=line([each.farthest for each in layouts]),
        roles=aligned([each.roles for each in layouts]).mean(0),
        kinds=mean("kinds"),
        uses=aligned([each.uses for each in layouts]).mean(0),
        camera_height=float(mean("camera_height")),
        scene_classes=mean("scene_classes"),
        stairs=FloorMarks(first.stairs.ranges, stairs),
    )
