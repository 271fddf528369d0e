"""The plan as a glTF mesh, in metres: floors, and walls with holes for doors and windows."""

from collections.abc import Iterator
from typing import cast

import numpy as np
import shapely
import trimesh
from shapely import Geometry
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from floorplan.export.arrange import offsets
from floorplan.plan import Floor, FloorPlan
from floorplan.shapes import polygons_of

# The networks find openings by column, so their heights are the usual ones.
OPENING_TOP, WINDOW_SILL = 2.05, 0.9
MIN_LINTEL = 0.1
SLAB = 0.05  # of floor, below height zero
FLOOR_COLOUR, WALL_COLOUR = (176, 142, 104, 255), (232, 230, 224, 255)
# glTF has y up and the viewer towards +z. This is a rotation, so nothing is mirrored.
GLTF_FROM_PLAN = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)


def plan_glb(plan: FloorPlan) -> bytes:
    scene = trimesh.Scene()
    for floor, move in zip(plan.floors, offsets(plan.floors), strict=True):
        ground = shapely.union_all([floor.walls, *(room.outline for room in floor.rooms)])
        parts = [
            ("floor", _prisms(ground, -SLAB, 0), FLOOR_COLOUR),
            ("walls", _walls(floor), WALL_COLOUR),
        ]
        for name, prisms, colour in parts:
            mesh = cast(trimesh.Trimesh, trimesh.util.concatenate(list(prisms)))
            mesh.apply_translation([*move, 0]).apply_transform(GLTF_FROM_PLAN)
            material = PBRMaterial(
                name, baseColorFactor=colour, metallicFactor=0, roughnessFactor=1
            )
            mesh.visual = TextureVisuals(material=material)
            scene.add_geometry(mesh, geom_name=f"{floor.name}: {name}")
    return trimesh.exchange.gltf.export_glb(scene)


def _walls(floor: Floor) -> Iterator[trimesh.Trimesh]:
    """Closed prisms that touch: whole walls, and the parts over and under each opening."""
    ceiling = float(np.median([room.ceiling for room in floor.rooms]))
    top = min(OPENING_TOP, ceiling - MIN_LINTEL)
    yield from _prisms(floor.solid_walls(), 0, ceiling)
    yield from _prisms(floor.walls_at(floor.doors + floor.windows), top, ceiling)
    yield from _prisms(floor.walls_at(floor.windows), 0, min(WINDOW_SILL, top / 2))


def _prisms(shape: Geometry, bottom: float, top: float) -> Iterator[trimesh.Trimesh]:
    for polygon in polygons_of(shapely.simplify(shape, 1e-4)):
        prism = trimesh.creation.extrude_polygon(polygon, top - bottom)
        yield prism.apply_translation([0, 0, bottom])
