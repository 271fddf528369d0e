"""Lays a floor's flat surfaces out on one picture. Each gets a rectangle of it: its chart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Geometry
from trimesh import Trimesh
from trimesh.graph import connected_component_labels

from floorplan.core.geometry import Floats, Ints

CELL = 8  # texels along a cell's side. Charts are whole cells, which suits JPEG's blocks
TEXEL = 0.0125  # metres: what a 1,024 pixel panorama resolves at 2 m
MAX_TEXELS = 6e6  # of a floor's charts; past that they grow coarser
PLAIN_CELLS = 2  # along the side of a chart that holds one colour
FLAT = 0.9995  # the cosine between two triangles of one surface
IN_FRONT = 0.03  # metres from a wall at which a room is looked for
MIN_WIDTH = 0.03  # metres; a narrower surface gets one colour


@dataclass(frozen=True, eq=False)
class Chart:
    faces: Ints  # of all the meshes' triangles, in order
    normal: Floats  # [3]
    is_seen: bool  # whether it faces into a room. If not, it holds one colour
    origin: Floats  # [3], the point at its top left corner
    axes: Floats  # [2, 3], a texel's step across it and down it
    cells: tuple[int, int]  # across and down


@dataclass(frozen=True, eq=False)
class Atlas:
    charts: list[Chart]
    corners: Ints  # [charts, 2], the cell at each one's top left
    cells: tuple[int, int]  # across and down
    floor_faces: int  # how many the first mesh has

    @classmethod
    def of(cls, meshes: Sequence[Trimesh], indoors: Geometry) -> Atlas:
        """The first mesh is what one walks on. `indoors` is the floor of the rooms."""
        triangles = np.concatenate([mesh.triangles for mesh in meshes])
        firsts = np.cumsum([0, *(len(mesh.faces) for mesh in meshes)])
        surfaces = [
            (first + faces, normal)
            for mesh, first in zip(meshes, firsts, strict=False)
            for faces, normal in _surfaces(mesh)
        ]
        shapely.prepare(indoors)
        seen = [_is_seen(triangles[faces], normal, indoors) for faces, normal in surfaces]
        spans = [np.ptp(triangles[f].reshape(-1, 3) @ _axes(n).T, axis=0) for f, n in surfaces]
        texel = max(TEXEL, (np.prod(spans, 1) @ seen / MAX_TEXELS) ** 0.5)
        charts = [
            _chart(faces, triangles[faces], normal, is_seen and span.min() > MIN_WIDTH, texel)
            for (faces, normal), is_seen, span in zip(surfaces, seen, spans, strict=True)
        ]
        return cls(charts, *_packed(np.array([chart.cells for chart in charts])), int(firsts[1]))

    def coordinates(self, triangles: Floats) -> Floats:
        """[faces, 3, 2] in 0..1, from the picture's bottom left corner."""
        texels = np.empty((len(triangles), 3, 2))
        for chart, corner in zip(self.charts, self.corners, strict=True):
            within = (triangles[chart.faces] - chart.origin) @ np.linalg.pinv(chart.axes)
            texels[chart.faces] = corner * CELL + (within if chart.is_seen else CELL)
        return texels / (CELL * np.array(self.cells)) * [1, -1] + [0, 1]


def _surfaces(mesh: Trimesh) -> list[tuple[Ints, Floats]]:
    """The triangles of each, and its normal [3]."""
    pairs, normals = mesh.face_adjacency, mesh.face_normals
    flat = (normals[pairs[:, 0]] * normals[pairs[:, 1]]).sum(1) > FLAT
    labels = connected_component_labels(pairs[flat], len(normals))
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    areas = mesh.area_faces
    return [(faces, normals[faces[areas[faces].argmax()]]) for faces in groups]


def _axes(normal: Floats) -> Floats:
    """[2, 3]: to the right and down, for someone who faces the surface."""
    if np.hypot(*normal[:2]) < 0.5:
        return np.array([[1.0, 0, 0], [0, -1, 0]])
    return np.array([[-normal[1], normal[0], 0], [0, 0, -1]]) / np.hypot(*normal[:2])


def _is_seen(triangles: Floats, normal: Floats, indoors: Geometry) -> bool:
    if abs(normal[2]) > 0.5:
        return bool(normal[2] > 0 and abs(triangles[0, 0, 2]) < 1e-6)
    return bool(shapely.contains_xy(indoors, *(triangles.mean(1) + IN_FRONT * normal).T[:2]).any())


def _chart(faces: Ints, triangles: Floats, normal: Floats, is_seen: bool, texel: float) -> Chart:
    axes, start = _axes(normal), triangles[0, 0]
    flat = (triangles.reshape(-1, 3) - start) @ axes.T
    margin = CELL / 2 * texel  # so that no neighbour bleeds in, when seen from afar
    across, down = np.ceil((np.ptp(flat, axis=0) + 2 * margin) / texel / CELL).astype(int)
    cells = (int(across), int(down)) if is_seen else (PLAIN_CELLS, PLAIN_CELLS)
    return Chart(faces, normal, is_seen, start + (flat.min(0) - margin) @ axes, axes * texel, cells)


def _packed(sizes: Ints) -> tuple[Ints, tuple[int, int]]:
    """Rectangles [n, 2] on shelves, tallest first: their corners [n, 2], and the size of all."""
    width = int(max(sizes[:, 0].max(), sizes.prod(1).sum() ** 0.5))
    corners, x, y, bottom = np.zeros_like(sizes), 0, 0, 0
    for number in np.argsort(-sizes[:, 1], kind="stable"):
        if x + sizes[number, 0] > width:
            x, y = 0, bottom
        corners[number] = x, y
        x, bottom = x + sizes[number, 0], max(bottom, y + sizes[number, 1])
    return corners, (width, int(bottom))
