"""Generated homes in ZInD's form."""

import hashlib
import json
import math

import networkx as nx
import numpy as np
import pytest
import torch
from PIL import Image
from shapely import LineString, Point, Polygon

from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import column_bearings
from floorplan.datasets.generated.capture import capture_home
from floorplan.datasets.generated.rng import Rng
from floorplan.datasets.generated.writer import annotate, write_home
from floorplan.datasets.shots import Outline

CPU = torch.device("cpu")
LAYOUTS = "layout_raw", "layout_complete", "layout_visible"


@pytest.fixture(scope="module")
def homes():
    return [annotate(rng, capture_home(rng)) for rng in map(Rng, range(8))]


def panoramas_of(room):
    return [panorama for part in room.values() for panorama in part.values()]


def to_global(panorama, points):
    """As ZInD's own code does it."""
    placement = panorama["floor_plan_transformation"]
    angle = math.radians(placement["rotation"])
    rotation = [[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]
    return np.array(points) @ rotation * placement["scale"] + placement["translation"]


def test_every_room_is_reached_through_doors_and_some_are_shut(homes):
    for data, _ in homes:
        states = []
        for floor, rooms in data["merger"].items():
            metres, doors = data["scale_meters_per_coordinate"][floor], []
            for name, room in rooms.items():
                panorama = panoramas_of(room)[0]
                layout = panorama["layout_complete"]
                triplets = np.reshape(layout["doors"], (-1, 3, 2))
                middles = to_global(panorama, triplets[:, :2].mean(1)) * metres
                doors += [(name, *door) for door in zip(middles, layout["doors_open"], strict=True)]
            graph = nx.MultiGraph()
            graph.add_nodes_from(rooms)
            for k, (name, middle, is_open) in enumerate(doors):
                for other, other_middle, other_is_open in doors[:k]:
                    if math.dist(middle, other_middle) < 0.25:
                        assert is_open == other_is_open
                        graph.add_edge(name, other, is_open=is_open)
            assert nx.is_connected(graph)
            states += [is_open for *_, is_open in graph.edges(data="is_open")]
        assert 0.08 <= states.count(False) / len(states) <= 0.5
    assert {len(data["merger"]) for data, _ in homes} == {1, 2}


def test_layouts_are_valid_and_agree_with_the_published_plan(homes):
    for data, _ in homes:
        for floor, rooms in data["merger"].items():
            for room, drawn in zip(rooms.values(), data["redraw"][floor].values(), strict=True):
                assert len(drawn["pins"]) == len(room)
                assert all(
                    sum(p["is_primary"] for p in part.values()) == 1 for part in room.values()
                )
                for panorama in panoramas_of(room):
                    complete = panorama["layout_complete"]["vertices"]
                    placed = Polygon(to_global(panorama, complete))
                    assert placed.hausdorff_distance(Polygon(drawn["vertices"])) < 1e-4
                    assert ("layout_visible" in panorama) == panorama["is_inside"]
                    for layout in (panorama[name] for name in LAYOUTS if name in panorama):
                        check_layout(layout, Polygon(complete), panorama["is_inside"])


def check_layout(layout, complete, is_inside):
    outline = Polygon(layout["vertices"])
    assert outline.is_valid
    assert outline.exterior.is_ccw
    assert complete.buffer(0.01).contains(outline)
    assert not is_inside or outline.contains(Point(0, 0))
    assert len(layout["doors"]) == 3 * len(layout["doors_open"])
    walls = outline.exterior.buffer(0.01)
    for kind in "windows", "openings":
        for *ends, (bottom, top) in np.reshape(layout[kind], (-1, 3, 2)):
            assert walls.contains(LineString(ends))
            assert -1 <= bottom < top


def test_the_visible_layout_is_the_mirror_image_of_what_the_camera_sees(homes):
    bearings, agreement = column_bearings(128), []
    for panorama in (panorama for _, panoramas in homes for panorama in panoramas):
        (shot,) = panorama.shoot.shots
        # From a threshold our room takes in both sides, and ZInD's does not.
        on_threshold = any(LineString(d.ends).distance(Point(0, 0)) < 0.13 for d in shot.doors)
        if panorama.entry["is_inside"] and not on_threshold:
            corners = np.array(panorama.entry["layout_visible"]["vertices"]) * [-1, 1] * shot.height
            depth = Outline(np.stack([corners, np.roll(corners, 1, 0)], 1)).cast(bearings)[0]
            agreement.append(np.mean(abs(depth - shot.room.cast(bearings)[0]) < 0.02))
            assert shot.tilt == (0, 0)
            assert panorama.entry["ceiling_height"] * shot.height == pytest.approx(shot.ceiling)
    assert len(agreement) > 100
    assert min(agreement) > 0.97


def test_a_home_is_written_with_its_annotation_last(tmp_path):
    def track(items, stage, total):
        for item in items:
            yield item
            assert not (tmp_path / "zind_data.json").exists()

    count = write_home(tmp_path, 2, CPU, width=64, track=track)
    data = json.loads((tmp_path / "zind_data.json").read_text())
    panoramas = [
        p for floor in data["merger"].values() for r in floor.values() for p in panoramas_of(r)
    ]
    assert count == len(panoramas) == len(list((tmp_path / "panos").iterdir()))
    assert len({p["floor_plan_transformation"]["scale"] for p in panoramas}) == 1
    for panorama in panoramas:
        file = tmp_path / panorama["image_path"]
        assert hashlib.md5(file.read_bytes()).hexdigest() == panorama["checksum"]
        with Image.open(file) as image:
            assert image.size == (64, 32)

    write_home(tmp_path / "again", 2, CPU, width=64)
    assert json.loads((tmp_path / "again" / "zind_data.json").read_text()) == data
    with pytest.raises(FloorplanError, match="already holds a home"):
        write_home(tmp_path, 3, CPU, width=64)


@pytest.mark.parametrize("width", [0, 8, 65])
def test_a_width_that_cannot_be_rendered_is_refused(tmp_path, width):
    with pytest.raises(FloorplanError, match="width"):
        write_home(tmp_path / "home", 0, CPU, width)
    assert not (tmp_path / "home").exists()
