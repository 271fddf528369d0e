"""Stores the prompts' vectors, so that a run needs neither the text tower nor a tokeniser."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import torch
from safetensors.numpy import save_file

from floorplan.core.geometry import Floats
from floorplan.models.owl.prompts import FILE, TEMPLATE, THINGS
from floorplan.models.owl.towers import TextTower
from floorplan.models.siglip.files import OWL

START, END, WORD_END = "<|startoftext|>", "<|endoftext|>", "</w>"


@torch.no_grad()
def embedded(prompts: Sequence[str]) -> dict[str, Floats]:
    numbers = json.loads(OWL.download("vocab.json").read_bytes())
    merges = OWL.download("merges.txt").read_text("utf-8").splitlines()
    ranks = {tuple(line.split()): rank for rank, line in enumerate(merges)}
    tower, vectors = TextTower(OWL.download()), {}
    for prompt in prompts:
        pieces = START, *_pieces(TEMPLATE.format(prompt), ranks), END
        tokens = torch.tensor([[numbers[piece] for piece in pieces]])
        vectors[prompt] = tower(tokens)[0].numpy().astype(np.float16)
    return vectors


def _pieces(text: str, ranks: Mapping[tuple[str, ...], int]) -> Iterator[str]:
    """CLIP's byte-pair encoding, for words of the letters a to z."""
    for word in text.split():
        own = [*word[:-1], word[-1] + WORD_END]
        while known := [(ranks[pair], k) for k, pair in enumerate(pairwise(own)) if pair in ranks]:
            _, k = min(known)
            own[k : k + 2] = [own[k] + own[k + 1]]
        yield from own


if __name__ == "__main__":
    save_file(embedded([prompt for own in THINGS.values() for prompt in own]), FILE)
