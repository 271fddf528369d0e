"""One plan from many views: segments, faces, open floor, rooms, walls, openings."""

from collections.abc import Mapping

from floorplan.assembly.openings.partitions import close_beside_doors, door_slabs
from floorplan.assembly.openings.placement import find_openings
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.views import View
from floorplan.assembly.walls.cells import open_floor
from floorplan.assembly.walls.faces import find_faces
from floorplan.assembly.walls.outlines import room_outlines, walls_around
from floorplan.assembly.walls.support import share_seen
from floorplan.core.plan import UNNAMED, Camera, Floor, Room


def fuse(views_by_file: Mapping[str, View], params: Parameters) -> Floor | None:
    """Takes views in one frame, with the main walls along x and y. None if they show no room.

    This is all that layout alignment needs. `describe` adds the rest.
    """
    views = list(views_by_file.values())
    faces = find_faces(views, params.walls)
    if not faces:
        return None
    slabs = door_slabs(faces, views, params.openings)
    floor = open_floor(views, faces, slabs, params.walls)
    outlines = room_outlines(close_beside_doors(floor, slabs, params.openings), views, params.walls)
    outlines = [o for o in outlines if share_seen(o, views, params.walls) > params.walls.min_seen]
    if not outlines:
        return None
    if len(views) == 1:
        outlines = outlines[:1]  # the rest is a glimpse through a gap
    walls = walls_around(outlines, params.walls)
    doors, windows = find_openings(outlines, walls, views, params.openings)
    ceiling = views[0].layout.ceiling * views[0].height
    return Floor(
        name="",
        joined=False,
        cameras=tuple(
            Camera(file, view.floor_from_picture, view.height, view.confidence)
            for file, view in views_by_file.items()
        ),
        rooms=tuple(Room(UNNAMED, outline, ceiling) for outline in outlines),
        walls=walls,
        doors=tuple(doors),
        windows=tuple(windows),
    )
