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
from floorplan.export.openings import sill_of, top_of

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
    holes = [(door, -1.0) for door in floor.doors]
    holes += [(window, sill_of(window, floor.ceiling) or -1.0) for window in floor.windows]
    cuts = [_prism(cutter([each]), bottom, top_of(each, floor.ceiling)) for each, bottom in holes]
    whole = _prism(grown(floor.walls, -HAIR), 0, floor.ceiling)
    return _mesh(Manifold.batch_boolean([whole, *cuts], OpType.Subtract))


def _prism(shape: Geometry, bottom: float, top: float) -> Manifold:
    parts = polygons_of(shapely.simplify(shape, 2 * HAIR))
    section = CrossSection([ring for part in parts for ring in rings_of(part)])
    return section.extrude(top - bottom).translate((0, 0, bottom)) if parts else Manifold()


def _mesh(solid: Manifold) -> Trimesh:
    mesh = solid.as_original().simplify(HAIR / 10).to_mesh64()
    return Trimesh(np.array(mesh.vert_properties), np.array(mesh.tri_verts, int), process=False)
