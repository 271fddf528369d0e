"""What is true of a camera in a generated home."""

import math

import numpy as np

from floorplan.core.geometry import (
    Floats,
    Ints,
    Pose,
    bearing_of,
    direction,
    length_of,
    right_of,
    wrap,
)
from floorplan.core.observations import Role, SceneClass
from floorplan.datasets.generated.plan import DOORS, Gap, Kind, Rect
from floorplan.datasets.generated.scene import Camera, spell_out
from floorplan.datasets.generated.site import LEAF, Room, Storey
from floorplan.datasets.generated.tripods import Tripod, outside_blocks
from floorplan.datasets.shots import Area, Door, Outline, Shot

THRESHOLD = 0.12  # metres from a doorway within which a camera stands in it
GRAZE = 1e-6  # radians by which a ray passes a corner
DOOR_SLACK = 0.02  # metres by which a door's face may lie behind the room's outline and be seen
WITHIN_FLOOR_ABOVE = 0.15  # metres above a ceiling; from higher, stairs show little of that floor
# Without furniture, nothing tells these apart.
KNOWN_BY_FURNITURE = frozenset({Kind.LIVING, Kind.BEDROOM, Kind.DINING, Kind.OFFICE})
OFF_THE_FLOOR = {Kind.OUTSIDE: SceneClass.OUTDOORS, Kind.STAIRWELL: SceneClass.STAIRS}


def label(name: str, frame: str, tripod: Tripod, camera: Camera, blocks: Floats) -> Shot:
    """`blocks` [n, 7] are those of the camera's floor."""
    room, pose = tripod.room, Pose(*tripod.position, camera.heading)
    outline = sight = ceiling = None
    height, footing = tripod.step + tripod.height, OFF_THE_FLOOR.get(room.kind, SceneClass.FLOOR)
    if footing is not SceneClass.OUTDOORS and height < room.ceiling + WITHIN_FLOOR_ABOVE:
        roles = blocks[:, 6]
        stands_in = (outside_blocks(blocks, tripod.position) < (0, THRESHOLD)).all(1)
        outline = seen_from(pose, blocks[(roles != LEAF) & ~(stands_in & (roles == Role.DOORWAY))])
        sight = Outline(seen_from(pose, blocks[roles != Role.DOORWAY]).sides)
        ceiling = room.ceiling if footing is SceneClass.FLOOR else None
    return Shot(
        name=name,
        frame=frame,
        frame_from_camera=pose,
        height=height,
        metric=True,
        room=outline,
        ceiling=ceiling,
        sight=sight,
        doors=_doors(room, pose, outline) if outline else (),
        space=room.cell.space,
        kind=_kind(room),
        areas=_areas(room.storey, pose) if outline else (),
        flights=pose.inverse().apply(_flights(room.storey)) if outline else None,
        footing=footing,
        level=room.is_level,
        tilt=(camera.tilt_x, camera.tilt_y),
    )


def corners_of(blocks: Floats) -> Floats:
    """`Block`s [n, 7] to their corners [n, 4, 2], clockwise."""
    along, across = blocks[:, 4:6] * blocks[:, 2:3], right_of(blocks[:, 4:6]) * blocks[:, 3:4]
    offsets = np.stack([along - across, along + across, across - along, -along - across], 1)
    return blocks[:, None, :2] + offsets


def seen_from(pose: Pose, blocks: Floats) -> Outline:
    """The sides of `Block`s [n, 7] of which a camera sees any part, in its own frame."""
    corners = pose.inverse().apply(corners_of(blocks))
    sides = np.stack([np.roll(corners, -1, 1), corners], 2).reshape(-1, 2, 2)
    # From the camera, a side that faces it now runs clockwise.
    (facing,) = np.nonzero((right_of(sides[:, 0]) * sides[:, 1]).sum(1) > 0)
    seen = facing[_nearest_somewhere(sides[facing])]
    return Outline(sides[seen], blocks[seen // 4, 6].astype(int))


def _nearest_somewhere(sides: Floats) -> Ints:
    """Which of clockwise sides [n, 2, 2] are the first that some ray from the origin meets.

    That changes only at a corner, or where two cross, so rays just either side of each corner do.
    """
    starts, stops = bearing_of(sides).T
    stops = starts + wrap(stops - starts)
    rays = np.sort(wrap(np.r_[starts, stops][:, None] + [-GRAZE, GRAZE]), None)
    first, last = np.searchsorted(np.r_[rays, rays + math.tau], [starts, stops])
    side, k = spell_out(last - first)
    ray = (first[side] + k) % len(rays)
    normals = right_of(sides[:, 1] - sides[:, 0])
    depth = (normals * sides[:, 0]).sum(1)[side] / (normals[side] * direction(rays)[ray]).sum(1)
    nearest = np.full(len(rays), np.inf)
    np.minimum.at(nearest, ray, depth)
    return np.unique(side[depth == nearest[ray]])


def _doors(room: Room, pose: Pose, outline: Outline) -> tuple[Door, ...]:
    """Those of the camera's space whose middles it sees."""
    camera_from_frame, doors = pose.inverse(), []
    for door in room.storey.apertures:
        if door.hole.gap in DOORS and door.cell.space == room.cell.space:
            ends = camera_from_frame.apply(np.array(door.ends))
            middle = ends.mean(0, keepdims=True)
            if length_of(middle) < outline.cast(bearing_of(middle))[0] + DOOR_SLACK:
                doors.append(Door(ends, door.hole.top + room.drop, door.hole.gap is Gap.OPEN_DOOR))
    return tuple(doors)


def _flights(storey: Storey) -> Floats:
    wells = (cell.rect for cell in storey.rooms if cell.kind is Kind.STAIRWELL)
    return np.reshape([*storey.flights, *map(_corners, wells)], (-1, 4, 2))


def _areas(storey: Storey, pose: Pose) -> tuple[Area, ...]:
    kinds = ((_kind(room), cell.rect) for cell, room in storey.rooms.items())
    return tuple(Area(kind, pose.inverse().apply(_corners(rect))) for kind, rect in kinds if kind)


def _corners(rect: Rect) -> Floats:
    return np.array(rect)[[[0, 1], [2, 1], [2, 3], [0, 3]]]


def _kind(room: Room) -> str | None:
    if room.kind is Kind.OUTSIDE:
        return None
    kind = Kind.STAIRS if room.kind is Kind.STAIRWELL else room.cell.owner.kind
    return "empty" if kind in KNOWN_BY_FURNITURE and not room.style.is_furnished else kind.value
