"""True floor plans, with their photographs: from ZInD, or from a file in plan.json's form."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from shapely import Polygon

from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Floats, Pose, length_of
from floorplan.core.plan import Camera, Floor
from floorplan.datasets.tours import MALFORMED, fault_of
from floorplan.datasets.zind.reader import Storey

TRUTH = "truth.json"
TRUTH_FORM = f"""\
  A tour:        DIR/{TRUTH}        (in the form of plan.json)
                 DIR/panos/*.jpg"""
SAME_OPENING = 0.25  # metres between the middles of a door's two faces


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """What is compared of a floor, true or found. Metres."""

    name: str
    cameras: tuple[Camera, ...]
    rooms: tuple[Polygon, ...]
    doors: Floats  # [n, 2, 2]
    windows: Floats  # [n, 2, 2]

    @classmethod
    def of(cls, floor: Floor) -> GroundTruth:
        doors, windows = (
            _ends([opening.line.coords for opening in openings])
            for openings in (floor.doors, floor.windows)
        )
        rooms = tuple(room.outline for room in floor.rooms)
        return cls(floor.name, floor.cameras, rooms, doors, windows)


def zind_ground_truth(storey: Storey) -> tuple[GroundTruth, dict[str, Path]]:
    """Rooms are outer outlines: ZInD does not tell a free-standing wall from a kitchen island."""
    cameras = tuple(Camera(p.name, p.floor_from_camera, p.height) for p in storey.panos)
    rooms = tuple(Polygon(room.polygon.exterior) for room in storey.rooms().values())
    doors, windows = (_once(storey.published(kind)) for kind in ("doors", "windows"))
    photos = {pano.name: pano.file for pano in storey.panos}
    return GroundTruth(storey.name, cameras, rooms, doors, windows), photos


def read_ground_truth(folder: Path) -> list[tuple[GroundTruth, dict[str, Path]]]:
    try:
        floors = json.loads((folder / TRUTH).read_bytes())["floors"]
        surveys = [_survey(floor, f"Floor {k}") for k, floor in enumerate(floors, 1)]
        if not surveys or not all(survey.cameras for survey in surveys):
            raise ValueError("it needs floors, each with cameras")
        return [(s, {c.file: folder / "panos" / c.file for c in s.cameras}) for s in surveys]
    except MALFORMED as error:
        raise FloorplanError(f"Cannot use {folder / TRUTH}: {fault_of(error)}.") from error


def _survey(floor: dict[str, Any], name: str) -> GroundTruth:
    cameras = []
    for camera in floor["cameras"]:
        x, y = map(float, camera["position"])
        pose = Pose(x, y, math.radians(camera["heading"]))
        cameras.append(Camera(camera["file"], pose, float(camera["height"])))
    rooms = tuple(Polygon(room["polygon"], room.get("holes")) for room in floor.get("rooms", []))
    doors, windows = (
        _ends([opening["ends"] for opening in floor.get(kind, [])]) for kind in ("doors", "windows")
    )
    return GroundTruth(name, tuple(cameras), rooms, doors, windows)


def _ends(openings: list[Any]) -> Floats:
    return np.array(openings, float).reshape(-1, 2, 2)


def _once(openings: Floats) -> Floats:
    middles = openings.mean(1)
    return openings[~np.tril(length_of(middles - middles[:, None]) < SAME_OPENING, -1).any(1)]
