"""A room's kind, also in plans that were stored without one."""

from floorplan.core.plan import Room, RoomKind

WITHIN_NAMES: dict[str, RoomKind] = {
    "bath": "bath", "laundry": "laundry", "kitchen": "kitchen", "bed": "bedroom",
}  # fmt: skip
# These change the home's area, so "Garage entry" must not pass for one.
WHOLE_NAMES: dict[str, RoomKind] = {"garage": "garage", "balcony": "balcony"}


def kind_of(room: Room) -> RoomKind | None:
    name = room.name.lower()
    within = (kind for word, kind in WITHIN_NAMES.items() if word in name)
    return room.kind or WHOLE_NAMES.get(name.rstrip(" 0123456789")) or next(within, None)
