"""What OWL-ViT looks for. After a change, run `python -m floorplan.models.owl.embedding`."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit

from floorplan.core.geometry import Floats

FILE = Path(__file__).with_name("prompts.safetensors")
TEMPLATE = "a photo of a {}"

# A thing is as likely as its likeliest prompt. Some are here only to explain a box away.
THINGS: dict[str, tuple[str, ...]] = {
    "toilet": ("toilet",),
    "sink": ("sink",),
    "tap": ("faucet",),
    "bath": ("bathtub",),
    "shower": ("shower",),
    "counter": ("countertop", "kitchen counter"),
    "cabinet": ("cabinet", "drawer"),
    "hob": ("stove", "gas stove", "cooktop"),
    "oven": ("oven",),
    "dishwasher": ("dishwasher",),
    "fridge": ("refrigerator",),
    "washer": ("washing machine",),
    "fireplace": ("fireplace",),
    "wardrobe": ("wardrobe",),
    "door": ("door",),
    "window": ("window",),
    "mirror": ("mirror",),
    "bed": ("bed",),
    "sofa": ("sofa",),
    "table": ("dining table",),
    "stairs": ("staircase",),
    "television": ("television",),
}


def chances(weights: Floats, biases: Floats) -> Floats:
    """[objects, THINGS], from what the vision tower gives. Even a plain case may get only 0.3."""
    texts = np.array([_vectors()[prompt] for own in THINGS.values() for prompt in own], np.float32)
    starts = np.cumsum([0, *map(len, THINGS.values())])[:-1]
    return expit(np.maximum.reduceat(weights @ texts.T + biases, starts, axis=1))


@cache
def _vectors() -> dict[str, Floats]:
    return load_file(FILE)
