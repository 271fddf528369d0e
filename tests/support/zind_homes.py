"""The known home of `tests.support.homes`, written out in ZInD's form by NumPy alone."""

import json
import math
import shutil

import numpy as np
import shapely

from floorplan.datasets import EXAMPLE
from tests.support import homes

UNIT = 2.5  # metres in one of the file's units
INNER_FACES = [[(6, 0.6), (6, 1.5)], [(6.12, 1.5), (6.12, 0.6)]]
DOORS = [[INNER_FACES[0], homes.FRONT_DOOR.coords[:]], [INNER_FACES[1]]]


def local(points, pose):
    """In camera heights, with x to the camera's left."""
    x, y = (np.array(points) - pose.position).T / homes.HEIGHT
    sin, cos = math.sin(pose.heading), math.cos(pose.heading)
    return np.c_[y * sin - x * cos, x * sin + y * cos].tolist()


def pano(number, pose, room, inner_open):
    def triplets(openings):
        return [point for ends in openings for point in (*local(ends, pose), [-1, 0.4])]

    polygon = homes.ROOMS[room]
    layout = {
        "vertices": local(polygon.exterior.coords[:-1], pose),
        "doors": triplets(DOORS[room]),
        "doors_open": [inner_open, False][: len(DOORS[room])],
        "windows": triplets([homes.WINDOWS[room].coords[:]]),
        "openings": [],
    }
    holes = [local(hole.coords[:-1], pose) for hole in polygon.interiors]
    return {
        "layout_raw": layout,
        "layout_complete": layout | {"internal": holes},
        "layout_visible": dict(layout),
        "label": "kitchen",
        "is_primary": True,
        "is_inside": bool(shapely.contains_xy(polygon, pose.x, pose.y)),
        "is_ceiling_flat": True,
        "camera_height": 1,
        "ceiling_height": homes.CEILING / homes.HEIGHT,
        "image_path": f"panos/{number}.jpg",
        "floor_plan_transformation": {
            "translation": [-pose.x / UNIT, pose.y / UNIT],
            "rotation": math.degrees(pose.heading),
            "scale": homes.HEIGHT / UNIT,
        },
    }


def write_home(folder, cameras=homes.CAMERAS, shut_for=(), edit=None):
    """The pictures are another home's. `edit` takes the panoramas by number, and the document."""
    (folder / "panos").mkdir(parents=True)
    rooms, panos = {}, {}
    for number, pose in enumerate(cameras):
        room = int(pose.x > 6.06)
        panos[number] = pano(number, pose, room, number not in shut_for)
        part = rooms.setdefault(f"complete_room_{room}", {"partial_room_0": {}})["partial_room_0"]
        part[f"pano_{number}"] = panos[number]
        shutil.copy(EXAMPLE / "panos" / f"{number:02}.jpg", folder / "panos" / f"{number}.jpg")
    document = {"scale_meters_per_coordinate": {"floor_01": UNIT}, "merger": {"floor_01": rooms}}
    if edit:
        edit(panos, document)
    (folder / "zind_data.json").write_text(json.dumps(document))
    return folder


def corner_lines(corners, headroom=0.6):
    """A room [corners, 2] in camera heights, as a corner list."""
    lines = []
    for x, y in corners:
        column = (math.atan2(x, y) / math.tau + 0.5) * 1024 - 0.5
        for drop in -headroom, 1:
            row = (math.atan2(drop, math.hypot(x, y)) / math.pi + 0.5) * 512 - 0.5
            lines.append(f"{column:.3f} {row:.3f}")
    return "\n".join(lines) + "\n"


def write_corner_lists(folder, rooms, names=None):
    for name in "img", "label_cor":
        (folder / name).mkdir(parents=True)
    for number, corners in enumerate(rooms):
        name = names[number] if names else f"room.{number}"
        shutil.copy(EXAMPLE / "panos" / f"{number:02}.jpg", folder / "img" / f"{name}.jpg")
        (folder / "label_cor" / f"{name}.txt").write_text(corner_lines(corners))
    return folder
