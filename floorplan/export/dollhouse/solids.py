"""A floor's slab and walls as watertight meshes, in its own frame."""

from collections.abc import Iterator

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold, OpType
from shapely import Geometry
from shapely.ops import substring
from trimesh import Trimesh

from floorplan.core.plan import Flight, Floor, cutter
from floorplan.core.shapes import grown, polygons_of, rings_of

# The networks find openings by column, so their heights are the usual ones.
OPENING_TOP, WINDOW_SILL = 2.05, 0.9
MIN_LINTEL = 0.1
RISER, STEP_WIDTH = 0.19, 0.84  # the usual ones
SLAB = 0.05  # of floor, below height zero
HAIR = 0.001  # parts walls that touch at a corner alone, whose edge four faces would share


def slab(floor: Floor) -> Trimesh:
    """With the steps that rise from it, and a well where stairs come up from below."""
    ground = shapely.union_all([floor.walls, *(room.outline for room in floor.rooms)])
    solid = _prism(grown(grown(ground, 4 * HAIR), -4 * HAIR), -SLAB, 0)
    for flight in floor.stairs:
        if flight.direction == "down" and flight.path:
            solid -= _prism(grown(flight.outline, -4 * HAIR), -1, 1)
    steps = [step for flight in floor.stairs if flight.direction == "up" for step in _steps(flight)]
    return _mesh(Manifold.batch_boolean([solid, *steps], OpType.Add))


def _steps(flight: Flight) -> Iterator[Manifold]:
    """Each is two risers thick and reaches under the next, so that they make one solid."""
    if flight.path and flight.rise:
        count = max(1, round(flight.rise / RISER))
        riser = flight.rise / count
        for k in range(count):
            way = substring(flight.path, k / count, (k + 1.2) / count, normalized=True)
            tread = way.buffer(STEP_WIDTH / 2, cap_style="flat", join_style="mitre")
            yield _prism(tread, max((k - 1) * riser, 0) - SLAB / 2, (k + 1) * riser)


def walls(floor: Floor) -> Trimesh:
    """With holes for doors and windows."""
    top = opening_top(floor)
    doors = _prism(cutter(floor.doors), -1, top)
    windows = _prism(cutter(floor.windows), min(WINDOW_SILL, top / 2), top)
    return _mesh(_prism(grown(floor.walls, -HAIR), 0, floor.ceiling) - doors - windows)


def opening_top(floor: Floor) -> float:
    return min(OPENING_TOP, max(floor.ceiling - MIN_LINTEL, floor.ceiling / 2))


def _prism(shape: Geometry, bottom: float, top: float) -> Manifold:
    parts = polygons_of(shapely.simplify(shape, 2 * HAIR))
    section = CrossSection([ring for part in parts for ring in rings_of(part)])
    return section.extrude(top - bottom).translate((0, 0, bottom)) if parts else Manifold()


def _mesh(solid: Manifold) -> Trimesh:
    mesh = solid.as_original().simplify(HAIR / 10).to_mesh64()
    return Trimesh(np.array(mesh.vert_properties), np.array(mesh.tri_verts, int), process=False)
