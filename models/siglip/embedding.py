"""Stores the prompts' vectors, so that a run needs neither the text tower nor a tokeniser."""

from collections.abc import Sequence

import numpy as np
import torch
from safetensors.numpy import save_file

from floorplan.core.geometry import Floats
from floorplan.models.siglip.files import SIGLIP
from floorplan.models.siglip.prompts import FILE, QUESTIONS, TEMPLATE
from floorplan.models.siglip.towers import TextTower

LENGTH = 64  # tokens, padded with the end mark


@torch.no_grad()
def embedded(prompts: Sequence[str]) -> dict[str, Floats]:
    from sentencepiece import SentencePieceProcessor

    tokeniser = SentencePieceProcessor(str(SIGLIP.download("spiece.model")))
    rows = tokeniser.encode([TEMPLATE.format(prompt) for prompt in prompts])
    tokens = torch.tensor([row + [tokeniser.eos_id()] * (LENGTH - len(row)) for row in rows])
    return dict(
        zip(prompts, TextTower(SIGLIP.download())(tokens).numpy().astype(np.float16), strict=True)
    )


if __name__ == "__main__":
    save_file(
        embedded([p for question in QUESTIONS for own in question.values() for p in own]), FILE
    )
