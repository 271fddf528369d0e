"""Reads ZInD's annotations into our frame. ZInD's is its mirror image, which is undone here."""

import json
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from shapely import Polygon

from floorplan.core.geometry import Floats, Pose
from floorplan.datasets.choices import Layout
from floorplan.datasets.tours import MALFORMED, NOMINAL_HEIGHT, Broken, fault_of

ANNOTATIONS = "zind_data.json"
MIRROR = np.array([-1.0, 1.0])


@dataclass(frozen=True, eq=False)
class Drawing:
    """One annotation of a room, in its floor's frame."""

    polygon: Polygon
    doors: Floats  # [doors, 2, 2]
    door_tops: Floats  # [doors], above the floor
    doors_open: list[bool] | None  # generated homes say; ZInD does not
    windows: Floats  # [windows, 2, 2]


@dataclass(frozen=True, eq=False)
class Pano:
    name: str  # its home and its key, such as 0012/pano_7. `_names` says what a repeated key adds
    file: Path
    room: str  # its complete room
    floor_from_camera: Pose
    height: float
    ceiling: float
    level: bool
    inside: bool  # false for a closet that was shot from outside
    primary: bool
    label: str
    layouts: dict[str, Any]  # as they stand in the file

    def drawing(self, layout: Layout) -> Drawing:
        """Raises one of MALFORMED if it is broken."""
        fields = self.layouts[f"layout_{layout}"]
        holes = [self._placed(hole) for hole in fields.get("internal", [])]
        polygon = Polygon(self._placed(fields["vertices"]))
        if not polygon.is_valid or polygon.is_empty:
            raise Broken(f"layout_{layout} crosses itself or has no area")
        # A free-standing wall may touch the room's own. It then stays out of the outline.
        for hole in holes:
            pierced = Polygon(polygon.exterior, [*polygon.interiors, hole])
            polygon = pierced if pierced.is_valid else polygon
        doors, windows = (
            np.array(fields.get(kind, []), float).reshape(-1, 3, 2) for kind in ("doors", "windows")
        )
        return Drawing(
            polygon=polygon,
            doors=self._placed(doors[:, :2]),
            door_tops=(1 + doors[:, 2].max(1)) * self.height,
            doors_open=fields.get("doors_open"),
            windows=self._placed(windows[:, :2]),
        )

    def _placed(self, local: Any) -> Floats:
        points = np.array(local, float)
        if not np.isfinite(points).all():
            raise Broken("a point is not a number")
        return self.floor_from_camera.apply(points * MIRROR * self.height)


@dataclass(frozen=True, eq=False)
class Storey:
    name: str  # its home and its key
    metres: float  # in one of ZInD's units; nominal unless `metric`
    metric: bool
    panos: list[Pano]
    redraw: dict[str, Any]  # the published plan's rooms, as they stand in the file

    def rooms(self) -> dict[str, Drawing]:
        """Each complete room, from the first panorama whose annotation of it is whole."""
        rooms: dict[str, Drawing] = {}
        for pano in sorted(self.panos, key=lambda pano: not pano.primary):
            if pano.room not in rooms:
                try:
                    rooms[pano.room] = pano.drawing(Layout.COMPLETE)
                except MALFORMED:
                    continue
        return rooms

    def published(self, kind: str) -> Floats:
        """[n, 2, 2]: the published plan's `doors` or `windows`, once for each room they touch."""
        ends = [np.reshape(room[kind], (-1, 2, 2)) for room in self.redraw.values()]
        return np.concatenate([np.zeros((0, 2, 2)), *ends]) * MIRROR * self.metres


class _Place(NamedTuple):
    """A panorama's keys in the file's tree."""

    floor: str
    room: str
    part: str
    key: str


def read_home(folder: Path, name: str, skipped: dict[str, str]) -> list[Storey]:
    """Its floors. Whatever has no usable pose or picture goes into `skipped`."""
    try:
        document = json.loads((folder / ANNOTATIONS).read_bytes())
        floors = document["merger"]
        names = _names([place for floor in floors for place, _ in _entries(floors, floor)], name)
        storeys = [_storey(document, floor, folder, name, names, skipped) for floor in floors]
    except MALFORMED as error:
        skipped[name] = fault_of(error)
        return []
    return [storey for storey in storeys if storey.panos]


def _storey(
    document: dict[str, Any],
    floor: str,
    folder: Path,
    home: str,
    names: Mapping[_Place, str],
    skipped: dict[str, str],
) -> Storey:
    entries = []
    for place, fields in _entries(document["merger"], floor):
        try:  # in ZInD's own units first, since a floor with no scale takes one from its cameras
            entries.append((_pano(fields, place.room, names[place], folder, 1.0), fields))
        except MALFORMED as error:
            skipped[names[place]] = fault_of(error)
    scale = (document.get("scale_meters_per_coordinate") or {}).get(floor)
    metric = isinstance(scale, int | float) and 0 < scale < math.inf
    heights = [pano.height for pano, _ in entries] or [1.0]
    metres = float(scale or 0) if metric else NOMINAL_HEIGHT / statistics.median(heights)
    panos = [_pano(fields, pano.room, pano.name, folder, metres) for pano, fields in entries]
    redraw = (document.get("redraw") or {}).get(floor) or {}
    return Storey(f"{home}/{floor}", metres, metric, panos, redraw)


def _entries(floors: dict[str, Any], floor: str) -> Iterator[tuple[_Place, Any]]:
    for room, parts in floors[floor].items():
        for part, panos in parts.items():
            yield from ((_Place(floor, room, part, key), fields) for key, fields in panos.items())


def _names(places: list[_Place], home: str) -> dict[_Place, str]:
    """Some homes repeat a key. Those panoramas are named as their files are, or by their place."""
    forms = {p: (p.key, f"{p.floor}_{p.part}_{p.key}", "_".join(p)) for p in places}
    counts = Counter(name for names in forms.values() for name in names)
    return {place: f"{home}/{min(names, key=counts.__getitem__)}" for place, names in forms.items()}


def _pano(fields: dict[str, Any], room: str, name: str, folder: Path, metres: float) -> Pano:
    placing = fields["floor_plan_transformation"]
    x, y = np.array(placing["translation"], float) * MIRROR * metres
    pose, height = Pose(x, y, math.radians(placing["rotation"])), placing["scale"] * metres
    if not (np.isfinite(pose.vector).all() and 0 < height < math.inf):
        raise Broken("floor_plan_transformation is no pose")
    if not 1 < fields["ceiling_height"] < math.inf:
        raise Broken("its ceiling is not above its camera")
    file = folder / fields["image_path"]
    if not file.is_file():
        raise Broken(f"{fields['image_path']} is missing")
    return Pano(
        name=name,
        file=file,
        room=room,
        floor_from_camera=pose,
        height=height,
        ceiling=fields["ceiling_height"] * height,
        level=bool(fields.get("is_ceiling_flat", True)),
        inside=bool(fields["is_inside"]),
        primary=bool(fields["is_primary"]),
        label=str(fields.get("label")),
        layouts={key: value for key, value in fields.items() if key.startswith("layout_")},
    )
