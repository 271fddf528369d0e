"""The doll's house as glTF and as OBJ: in metres, with y up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
import trimesh
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial, SimpleMaterial

from floorplan.assembly.storeys.overlay import Stand
from floorplan.core.geometry import Floats
from floorplan.core.plan import Floor, FloorPlan
from floorplan.core.text import printable
from floorplan.export.dollhouse import solids
from floorplan.export.dollhouse.atlas import Atlas
from floorplan.export.dollhouse.texture import painted

UNLIT = "KHR_materials_unlit"  # the photographs hold the light already
TEXTURE = "model-texture"  # and its floor's number: the name of its material, and of OBJ's picture


def plan_scene(plan: FloorPlan, stands: Sequence[Stand]) -> trimesh.Scene:
    """Two meshes a floor, its slab and then its walls, which share one picture."""
    scene = trimesh.Scene()
    for number, (floor, stand) in enumerate(zip(plan.floors, stands, strict=True), 1):
        for name, mesh in _textured(plan, floor, stand, f"{TEXTURE}-{number}").items():
            scene.add_geometry(mesh, geom_name=f"{printable(floor.name)}: {name}")
    return scene


def scene_glb(scene: trimesh.Scene) -> bytes:
    def unlit(tree: dict[str, Any]) -> None:
        tree["extensionsUsed"] = [UNLIT]
        for material in tree["materials"]:
            material["extensions"] = {UNLIT: {}}

    return trimesh.exchange.gltf.export_glb(scene, include_normals=False, tree_postprocessor=unlit)


def scene_obj(scene: trimesh.Scene) -> dict[str, bytes]:
    """model.obj, with its materials and their pictures."""
    plain = trimesh.Scene()
    for name, mesh in scene.geometry.items():
        own = mesh.visual.material
        material = SimpleMaterial(own.baseColorTexture, [255] * 4, [0] * 4, [0] * 4, name=own.name)
        material.name = own.name
        visual = TextureVisuals(mesh.visual.uv, material)
        part = trimesh.Trimesh(mesh.vertices, mesh.faces, visual=visual, process=False)
        part.metadata["name"] = name = "_".join(name.split()).replace("\\", "_")
        plain.add_geometry(part, geom_name=name)
    text, files = trimesh.exchange.obj.export_obj(
        plain,
        include_normals=False,
        return_texture=True,
        mtl_name="model.mtl",
        digits=5,
        header=None,
    )
    return {"model.obj": text.encode(), **files}


def in_model(points: Floats, stand: Stand) -> Floats:
    """Points [..., 3] of a floor. This is a rotation, so nothing is mirrored."""
    x, y = np.moveaxis(stand.home_from_floor.apply(points[..., :2]), -1, 0)
    return np.stack([x, points[..., 2] + stand.elevation, -y], -1)


def _textured(plan: FloorPlan, floor: Floor, stand: Stand, name: str) -> dict[str, trimesh.Trimesh]:
    shapes = {"floor": solids.slab(floor), "walls": solids.walls(floor)}
    atlas = Atlas.of(list(shapes.values()), shapely.union_all(floor.spaces()))
    pictures = {
        camera: jpeg
        for camera in floor.cameras
        if not camera.on_stairs and (jpeg := plan.picture_of(camera))
    }
    image = Image.fromarray(painted(atlas, floor, pictures))
    image.format = "JPEG"  # or trimesh stores a PNG, ten times the size
    material = PBRMaterial(name, baseColorTexture=image, metallicFactor=0, roughnessFactor=1)
    coordinates = atlas.coordinates(np.concatenate([shape.triangles for shape in shapes.values()]))
    meshes = {}
    by_shape = np.split(coordinates, [len(shapes["floor"].faces)])
    for (part, shape), uv in zip(shapes.items(), by_shape, strict=True):
        corners = np.c_[in_model(shape.triangles, stand).reshape(-1, 3), uv.reshape(-1, 2)]
        unique, faces = np.unique(corners, axis=0, return_inverse=True)
        visual = TextureVisuals(unique[:, 3:], material)
        meshes[part] = trimesh.Trimesh(
            unique[:, :3], faces.reshape(-1, 3), visual=visual, process=False
        )
    return meshes
