"""Which pairs are worth matching."""

from collections.abc import Sequence

import numpy as np

from floorplan.floor_names import FloorName, on_other_floors
from floorplan.models.inference import Encoded


class Candidates:
    def __init__(
        self,
        tour: Sequence[Encoded],
        floors: Sequence[FloorName | None],
        asked: Sequence[tuple[int, int]],
    ) -> None:
        self.overlap = np.full((len(tour), len(tour)), -2.0)
        self.open = ~on_other_floors(floors)
        np.fill_diagonal(self.open, False)

    def next_round(self) -> list[tuple[int, int]]:
        pairs = [(a, b) for a, b in np.argwhere(np.triu(self.open)).tolist()]
        self.open[:] = False
        return pairs

    def learn(self, a: int, b: int, overlap: float) -> None:
        self.overlap[a, b] = self.overlap[b, a] = overlap
