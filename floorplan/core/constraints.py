"""What the user says of a tour's photographs, by file: the corrections that precede the plan."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from floorplan.core.floor_names import FloorName

type FilePair = tuple[str, str]


@dataclass(frozen=True)
class Constraints:
    floors: Mapping[str, FloorName] = field(default_factory=dict)  # no join crosses between two
    joins: Mapping[FilePair, str] = field(default_factory=dict)  # with where each was asked for
    separations: Sequence[FilePair] = ()  # two that only one of `joins` may bring together
    wanted: Set[str] = frozenset()  # used whatever they seem to show
    left_out: Set[str] = frozenset()  # with every other shot of their views


UNCONSTRAINED = Constraints()


def indices_of(pairs: Iterable[FilePair], files: Sequence[str]) -> list[tuple[int, int]]:
    """Of the pairs whose files are both there."""
    index = {file: k for k, file in enumerate(files)}
    return [(index[a], index[b]) for a, b in pairs if a in index and b in index]
