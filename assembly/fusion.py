"""One plan from many views: segments, faces, open floor, rooms, walls, openings."""

from collections.abc import Mapping

from floorplan.assembly.cells import open_floor
from floorplan.assembly.faces import find_faces
from floorplan.assembly.openings import find_openings
from floorplan.assembly.outlines import room_outlines, walls_around
from floorplan.assembly.partitions import close_beside_doors, door_slabs
from floorplan.assembly.rooms import describe_room
from floorplan.assembly.stairs import find_stairs
from floorplan.assembly.views import View
from floorplan.plan import Camera, Floor


def fuse(views_by_file: Mapping[str, View], name: str, joined: bool) -> Floor | None:
    """Takes views in one frame, with the main walls along x and y. None if they show no room."""
    views = list(views_by_file.values())
    faces = find_faces(views)
    if not faces:
        return None
    slabs = door_slabs(faces, views)
    outlines = room_outlines(close_beside_doors(open_floor(views, faces, slabs), slabs), views)
    if not outlines:
        return None
    if len(views) == 1:
        outlines = outlines[:1]  # the rest is a glimpse through a gap
    walls = walls_around(outlines)
    doors, windows = find_openings(outlines, walls, views)
    return Floor(
        name=name,
        joined=joined,
        cameras=tuple(
            Camera(file, view.floor_from_camera, view.height, view.confidence)
            for file, view in views_by_file.items()
        ),
        rooms=tuple(describe_room(outline, views) for outline in outlines),
        walls=walls,
        doors=tuple(doors),
        windows=tuple(windows),
        stairs=tuple(find_stairs(outlines, views)),
    )
