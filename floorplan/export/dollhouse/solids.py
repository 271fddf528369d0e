"""A floor's slab and walls as watertight meshes, in its own frame."""

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold
from shapely import Geometry
from trimesh import Trimesh

from floorplan.core.plan import Floor, cutter
from floorplan.core.shapes import grown, polygons_of, rings_of

# The networks find openings by column, so their heights are the usual ones.
OPENING_TOP, WINDOW_SILL = 2.05, 0.9
MIN_LINTEL = 0.1
SLAB = 0.05  # of floor, below height zero
HAIR = 0.001  # parts walls that touch at a corner alone, whose edge four faces would share


def slab(floor: Floor) -> Trimesh:
    ground = shapely.union_all([floor.walls, *(room.outline for room in floor.rooms)])
    return _mesh(_prism(grown(grown(ground, 4 * HAIR), -4 * HAIR), -SLAB, 0))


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
