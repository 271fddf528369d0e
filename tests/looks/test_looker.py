"""Which looks a rerun finds in the cache."""

from dataclasses import replace
from types import SimpleNamespace

from floorplan.core.progress import untracked
from floorplan.looks.crops import WallCrop
from floorplan.looks.looker import Looker
from tests.support.commands import PANOS


def test_a_wall_is_not_looked_at_again_until_it_moves_by_centimetres():
    seen = []
    eye = SimpleNamespace(key="", embed=lambda pixels: seen.append(pixels) or pixels.mean((0, 1)))
    pictures, kept = {"a": (PANOS / "00.jpg").read_bytes()}, {}
    first = WallCrop("a", (-0.8, 2.0), (0.8, 2.0), 1.5, 0.9)
    shifted, moved = replace(first, left=(-0.79, 2.01), width=0.89), replace(first, left=(-0.9, 2))
    for crop, looks in (first, 1), (shifted, 1), (moved, 2):
        looker = Looker(pictures, eye, kept, untracked)
        looker.look([crop], "")
        assert len(seen) == looks
        assert looker.found(crop).shape == (3,)
