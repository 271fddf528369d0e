"""What a picture's GPano tags say of its place on the sphere, and of its tilt."""

import math
import re
from dataclasses import dataclass

import numpy as np

from floorplan.core.geometry import Floats

# As an attribute or as an element.
TAG = re.compile(rb"""GPano:(\w+)(?:\s*=\s*["']|>)\s*([-+]?\d{1,9}(?:\.\d*)?(?:[eE][-+]?\d)?)""")
STALE = 0.02  # by which a picture's shape may differ from its tags'; more, and it was cut since


@dataclass(frozen=True)
class Crop:
    """As shares of the whole sphere: the tags' pixels go stale when a picture is resized."""

    width: float
    top: float
    height: float


class Tags:
    def __init__(self, xmp: bytes | str) -> None:
        found = TAG.findall(xmp.encode(errors="replace") if isinstance(xmp, str) else xmp)
        self.numbers = {name.decode(): float(value) for name, value in found}

    def crop(self, width: int, height: int) -> Crop | None:
        """None unless the tags fit a picture of this shape."""
        names = "CroppedAreaImageWidth", "CroppedAreaImageHeight", "FullPanoWidth", "FullPanoHeight"
        across, down, full_across, full_down = (self.numbers.get(f"{n}Pixels", 0) for n in names)
        top = self.numbers.get("CroppedAreaTopPixels", -1)
        if min(across, down, full_across, full_down) <= 0 or not 0 <= top <= full_down - down + 2:
            return None
        crop = Crop(across / full_across, top / full_down, down / full_down)
        return crop if abs(2 * crop.width / crop.height * height / width - 1) < STALE else None

    @property
    def up(self) -> Floats | None:
        """[3]: the zenith, with x to the right, y along the centre column and z up the picture."""
        pitch, roll = (
            math.radians(self.numbers.get(f"Pose{name}Degrees", 0)) for name in ("Pitch", "Roll")
        )
        level = math.cos(pitch)
        up = np.array([-math.sin(roll) * level, math.sin(pitch), math.cos(roll) * level])
        return up if pitch or roll else None
