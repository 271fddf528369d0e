"""What SigLIP is asked. After a change, run `python -m floorplan.models.siglip.embedding`."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from floorplan.core.geometry import Floats

FILE = Path(__file__).with_name("prompts.safetensors")
TEMPLATE = "a photo of {}"
LOGIT_SCALE = 117.3  # the published model's

type Question = dict[str, tuple[str, ...]]
type Chances = dict[str, float]

# A class is as likely as all its prompts together.
ROOMS: Question = {
    "kitchen": ("a kitchen", "an empty kitchen with cabinets and a sink"),
    "bath": ("a bathroom", "a small toilet room"),
    "shower": ("the inside of a shower stall",),
    "bedroom": ("a bedroom",),
    "living": ("a living room",),
    "dining": ("a dining room",),
    "hall": ("a hallway", "an entrance hall"),
    "closet": ("the inside of a closet", "an empty closet with a shelf and a rod"),
    "pantry": ("a pantry with shelves of food",),
    "laundry": ("a laundry room",),
    "utility": ("a utility room with a water heater", "a furnace room"),
    "garage": ("the inside of a garage",),
    "office": ("a home office",),
    "balcony": ("a balcony", "a covered patio"),
    "stairs": ("a staircase",),
    "empty": ("an empty room", "an empty room with a window"),
}
OPENINGS: Question = {
    "hinged": ("a closed door", "an open door"),
    "doorway": ("an open doorway into another room",),
    "entrance": ("a front door", "an apartment entrance door with a lock"),
    "open entrance": ("an open front door",),
    "sliding": ("a sliding glass patio door", "french doors to a garden", "sliding closet doors"),
    "folding": ("bifold closet doors",),
    "garage": ("a garage door",),
    "window": ("a window", "a window with curtains", "a window with blinds"),
    "skylight": ("a skylight in a sloping ceiling",),
    "wardrobe": ("a wardrobe",),
    "cabinet": ("a kitchen cabinet", "a refrigerator", "a bookshelf"),
    "shower": ("a shower screen", "a bathtub with a shower curtain"),
    "railing": ("a railing", "a balcony railing"),
    "wall": (
        "a blank wall",
        "a mirror",
        "a picture on a wall",
        "a television",
        "a fireplace",
        "a radiator",
    ),
}
WET: Question = {
    "bath": ("a bathtub", "a bathtub with a shower curtain", "a bathtub and shower combination"),
    "shower": ("a walk-in shower", "a shower screen", "the inside of a shower stall"),
    "other": ("a toilet", "a bathroom sink", "a blank wall", "a closed door", "a window"),
}
QUESTIONS = ROOMS, OPENINGS, WET


def chances(embeddings: Floats, question: Question) -> Chances:
    """Of each class, from the pictures [n, width] of one thing."""
    texts = np.array([_vectors()[prompt] for prompts in question.values() for prompt in prompts])
    logits = LOGIT_SCALE * texts.astype(np.float32) @ embeddings.mean(0)
    odds = np.exp(logits - logits.max())
    starts = np.cumsum([0, *map(len, question.values())])[:-1]
    return dict(zip(question, (np.add.reduceat(odds, starts) / odds.sum()).tolist(), strict=True))


@cache
def _vectors() -> dict[str, Floats]:
    return load_file(FILE)
