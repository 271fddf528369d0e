"""Plans for the exporters' tests, and readers for what they write."""

import csv
import io
import re
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree as ET

import cv2
import numpy as np
import shapely
import trimesh

from floorplan import Units
from floorplan.core.geometry import column_bearings, direction
from floorplan.core.plan import FloorPlan, Opening, Scale, Swing, Unplaced
from floorplan.export.drawing.floors import DrawingOptions
from floorplan.export.formats import PlanFiles
from floorplan.export.plan_json import as_stored
from tests.support.homes import BEDROOM, CEILING, HEIGHT, LIVING, assert_close, depths, fused, iou

AWKWARD = [
    "<script>alert(1)</script>",
    'Tom & "Ann\'s"',
    "=SUM(A1)",
    "Кухня Ωμέγα",
    "厨房",
    "$x^2$ 5%%d [red]",
    "{{ 7*7 }} \\U+0041",
]
home = cache(fused)


def plan_of(*floors):
    unplaced = (Unplaced("garden.jpg", "blank"),)
    return as_stored(FloorPlan(floors or (home(),), unplaced, Scale(HEIGHT, "given")))


def named(name):
    """With that name for its floor, its largest room and a photograph."""
    first, *rooms = home().rooms
    camera, *cameras = home().cameras
    rooms, cameras = (replace(first, name=name), *rooms), (replace(camera, file=name), *cameras)
    return plan_of(replace(home(), name=name, rooms=rooms, cameras=cameras))


def fitted(**inner_door):
    """With exact openings: the inner door, the entrance, a measured window and another."""
    inner = Opening(shapely.LineString([(6.06, 0.6), (6.06, 1.5)]), 0.12, (Swing(0, "right"),))
    front = Opening(shapely.LineString([(4, 5.08), (5, 5.08)]), 0.16, (), "sliding", True, top=2.2)
    windows = (
        Opening(shapely.LineString([(0.8, -0.08), (2.3, -0.08)]), 0.16, sill=0.3, top=1.4),
        Opening(shapely.LineString([(7.5, -0.08), (8.7, -0.08)]), 0.16),
    )
    return replace(home(), doors=(replace(inner, **inner_door), front), windows=windows)


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def files_of(plan, kind, units=Units.METRIC, cameras=False):
    return getattr(PlanFiles(plan, DrawingOptions(units, cameras)), kind)()


def svg_of(plan, *look):
    return ET.fromstring(files_of(plan, "svg", *look)["plan.svg"])


def scene_of(plan):
    return trimesh.load_scene(io.BytesIO(files_of(plan, "glb")["model.glb"]), "glb")


def paths(svg, layer):
    """The first ring of each path in a layer, in millimetres on the page."""
    for path in svg.find(f".//*[@id='{layer}']").iterfind(".//{*}path"):
        yield np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d").split("Z")[0]), float)


def texts(svg):
    return [text.text for text in svg.iterfind(".//{*}text")]


def photograph(pose, colour_at):
    """Of the known home, painted by position."""
    room = LIVING if shapely.contains_xy(LIVING, pose.x, pose.y) else BEDROOM
    slopes = np.tan(-column_bearings(512) / 2)[:, None]
    to_plane = np.where(slopes < 0, -HEIGHT, CEILING - HEIGHT) / slopes
    ranges = np.minimum(depths(room, pose, 1024), to_plane)
    points = pose.position + ranges[..., None] * direction(column_bearings(1024) + pose.heading)
    colours = colour_at(np.dstack([points, HEIGHT + ranges * slopes]))
    return cv2.imencode(".jpg", colours[..., ::-1].astype(np.uint8))[1].tobytes()


def assert_same_plan(plan, clean, files=None, metres=0.1, least_iou=0.93):
    """But for the frame, and for a layout's noise. `files` maps its files to the clean plan's."""
    [floor], [expected] = plan.floors, clean.floors
    poses = {(files or {}).get(c.file, c.file): c.floor_from_camera for c in floor.cameras}
    assert poses.keys() == {camera.file for camera in expected.cameras}
    first = expected.cameras[0]
    clean_from_own = first.floor_from_camera @ poses[first.file].inverse()
    for camera in expected.cameras:
        assert_close(clean_from_own @ poses[camera.file], camera.floor_from_camera, metres, 1.5)
    found, wanted = floor.moved(clean_from_own).spaces(), expected.spaces()
    assert len(found) == len(wanted)
    assert iou(shapely.union_all(found), shapely.union_all(wanted)) > least_iou
