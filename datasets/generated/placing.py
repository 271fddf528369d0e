"""Finds places for things in a room."""

from dataclasses import dataclass

from floorplan.datasets.generated.plan import Span
from floorplan.datasets.generated.site import Frame, Room

TRIES = 10
AISLE = 0.6  # metres left free beside furniture
FLAT = 0.15  # metres: what is no deeper needs no aisle
PLAY = 0.005  # metres by which things may overlap, so that touching ones do not count


@dataclass(frozen=True, eq=False)
class Place:
    """A rectangle from (0, 0) to (width, depth) of a frame, with its back along u."""

    frame: Frame
    width: float
    depth: float

    @property
    def u(self) -> Span:
        return 0, self.width

    @property
    def v(self) -> Span:
        return 0, self.depth

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.depth

    def take(self, z: Span) -> bool:
        """Claims it between two heights, if it is free there."""
        u, v = (PLAY, self.width - PLAY), (PLAY, self.depth)
        if not self.frame.is_free(u, v, z):
            return False
        self.frame.claim(u, v, z)
        self.frame.obstruct(u, v)
        return True


def sides(room: Room) -> list[Place]:
    """The whole room, as seen from each of its four sides."""
    left, front, right, back = rect = room.cell.rect.grown(-room.style.half_wall)
    width, depth = rect.size
    return [
        Place(Frame(room, (left, front), (1, 0), (0, 1), -room.drop), width, depth),
        Place(Frame(room, (right, front), (0, 1), (-1, 0), -room.drop), depth, width),
        Place(Frame(room, (right, back), (-1, 0), (0, -1), -room.drop), width, depth),
        Place(Frame(room, (left, back), (0, -1), (1, 0), -room.drop), depth, width),
    ]


def find_place(
    room: Room, width: float, depth: float, z: Span, *, free: bool = False, corner: float = 0.3
) -> Place | None:
    """Claims a clear place: away from the walls if `free`, else in a corner with that chance."""
    rng, walls = room.rng, sides(room)
    needed = depth + (2 * AISLE if free else AISLE + 0.05 if depth > FLAT else 0)
    for _ in range(TRIES):
        side = rng.choice(walls)
        if width > side.width or needed > side.depth:
            continue
        share = rng.choice([0, 1]) if not free and rng.chance(corner) else rng.random()
        v = rng.uniform(AISLE, side.depth - depth - AISLE) if free else 0
        place = Place(side.frame.moved(share * (side.width - width), v), width, depth)
        if place.take(z):
            return place
    return None
