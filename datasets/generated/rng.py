"""Chance, and random colours."""

import colorsys
import random
from collections.abc import Callable

from floorplan.datasets.generated.scene import Colour

GAMMA = 2.2


class Rng(random.Random):
    """The one source of chance of a home."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def maybe(self, probability: float, low: float, high: float) -> float:
        """A uniform number with that probability, and otherwise 0."""
        return self.uniform(low, high) if self.chance(probability) else 0.0

    def one_of[Result](self, *makers: Callable[[], Result]) -> Result:
        """What one of them makes. Name a maker twice to favour it."""
        return self.choice(makers)()

    def white(self) -> Colour:
        return self._colour((0.05, 0.16), (0, 0.07), (0.84, 0.95))

    def neutral(self) -> Colour:
        return self._colour((0.05, 0.14) if self.chance(0.75) else (0, 1), (0, 0.22), (0.5, 0.9))

    def dark(self) -> Colour:
        return self._colour((0, 1), (0, 0.25), (0.1, 0.35))

    def timber(self) -> Colour:
        return self._colour((0.04, 0.11), (0.15, 0.68), (0.28, 0.85))

    def vivid(self) -> Colour:
        return self._colour((0, 1), (0.15, 0.75), (0.3, 0.85))

    def green(self) -> Colour:
        return self._colour((0.17, 0.35), (0.45, 0.7), (0.35, 0.6))

    def any_colour(self) -> Colour:
        return self.one_of(
            self.white, self.neutral, self.neutral, self.dark, self.timber, self.vivid
        )

    def darker(self, colour: Colour, low: float, high: float) -> Colour:
        return shade(colour, self.uniform(low, high))

    def _colour(self, *ranges: tuple[float, float]) -> Colour:
        """From ranges of hue, saturation and value."""
        red, green, blue = colorsys.hsv_to_rgb(*(self.uniform(*limits) for limits in ranges))
        return red**GAMMA, green**GAMMA, blue**GAMMA


def shade(colour: Colour, factor: float) -> Colour:
    return colour[0] * factor, colour[1] * factor, colour[2] * factor
