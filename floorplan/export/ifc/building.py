"""Storeys, with their spaces, walls, doors and windows. Metres, with z up."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ifcopenshell.guid
import numpy as np
import shapely
from ifcopenshell import entity_instance as Entity
from ifcopenshell.api import (
    aggregate,
    context,
    feature,
    geometry,
    project,
    pset,
    root,
    spatial,
    unit,
)
from ifcopenshell.util.shape_builder import ShapeBuilder
from shapely import Polygon

from floorplan.assembly.storeys.overlay import Stand
from floorplan.core.plan import Floor, FloorPlan, Opening, Room, cutter
from floorplan.core.shapes import polygons_of, rings_of
from floorplan.core.text import printable
from floorplan.export.areas import floor_areas
from floorplan.export.ifc.runs import straight_runs
from floorplan.export.kinds import kind_of
from floorplan.export.openings import sill_of, tag, top_of
from floorplan.export.plan_json import plan_digest

PANEL = 0.04  # the thickness of a door's leaf, and of a window
MIN_CUT = 0.002  # m² of a wall that an opening must take, to be cut from it
MAX_LABEL = 255  # letters, in IFC
SPACE_TYPES = {"balcony": "EXTERNAL", "garage": "PARKING"}


def plan_ifc(plan: FloorPlan, stands: Sequence[Stand]) -> bytes:
    """The floors stand as in the doll's house."""
    model = _Model(", ".join(plan.presentation.address.splitlines()) or "Home")
    first_room = 1
    for number, (floor, stand) in enumerate(zip(plan.floors, stands, strict=True), 1):
        model.add_storey(floor.moved(stand.home_from_floor), stand.elevation, number, first_room)
        first_room += len(floor.rooms)
    digest = plan_digest(plan)  # the same plan gets the same ids, and another gets others
    for entity in model.file.by_type("IfcRoot"):
        own = uuid.uuid5(uuid.NAMESPACE_OID, f"{digest} {entity.id()}")
        entity.GlobalId = ifcopenshell.guid.compress(own.hex)
    return model.file.to_string().encode()


class _Model:
    def __init__(self, name: str) -> None:
        self.file = project.create_file("IFC4")
        header = self.file.header.file_name
        header.name, header.originating_system = "plan.ifc", "floorplan"
        self.shapes = ShapeBuilder(self.file)
        whole = self._entity("IfcProject", name)
        kinds = "LENGTHUNIT", "AREAUNIT", "VOLUMEUNIT"
        unit.assign_unit(self.file, [unit.add_si_unit(self.file, kind) for kind in kinds])
        parent = context.add_context(self.file, "Model")
        self.body = context.add_context(self.file, "Model", "Body", "MODEL_VIEW", parent=parent)
        site = self._part_of(whole, self._placed(self._entity("IfcSite", "Site"), 0))
        self.building = self._part_of(site, self._placed(self._entity("IfcBuilding", name), 0))

    def add_storey(self, floor: Floor, z: float, number: int, first_room: int) -> None:
        storey = self._placed(self._entity("IfcBuildingStorey", floor.name), z)
        self._part_of(self.building, storey).Elevation = z
        areas = {"GrossFloorArea": floor_areas(floor).external, "NetHeight": floor.ceiling}
        self._quantities(storey, "Qto_BuildingStoreyBaseQuantities", areas)
        for key, room in enumerate(floor.rooms, first_room):
            self._part_of(storey, self._space(room, key, z))

        runs = straight_runs(floor.walls)
        walls = [
            self._solid("IfcWall", f"Wall {number}.{k:02}", run, z, floor.ceiling)
            for k, run in enumerate(runs, 1)
        ]
        spatial.assign_container(self.file, walls, storey)
        for kind, openings in ("Door", floor.doors), ("Window", floor.windows):
            for k, opening in enumerate(openings, 1):
                name = tag(kind[0], number, k)
                sill = sill_of(opening, floor.ceiling) if kind == "Window" else 0.0
                span = z + sill, top_of(opening, floor.ceiling) - sill
                holes = self._cut(opening, name, span, dict(zip(runs, walls, strict=True)))
                if opening.kind != "cased":
                    filling = self._filling(f"Ifc{kind}", opening, name, span)
                    spatial.assign_container(self.file, [filling], storey)
                    if holes:
                        feature.add_filling(self.file, holes[0], filling)

    def _space(self, room: Room, key: int, z: float) -> Entity:
        space = self._solid("IfcSpace", str(key), room.outline, z, room.ceiling)
        space.LongName = printable(room.name)[:MAX_LABEL]
        space.PredefinedType = SPACE_TYPES.get(kind_of(room) or "", "INTERNAL")
        sizes = {"NetFloorArea": room.area, "Height": room.ceiling}
        self._quantities(space, "Qto_SpaceBaseQuantities", sizes)
        return space

    def _cut(
        self, opening: Opening, name: str, span: tuple[float, float], walls: dict[Polygon, Entity]
    ) -> list[Entity]:
        """A hole in each wall that it lies in, the largest first. `span` is bottom and height."""
        shape, holes = polygons_of(cutter([opening]))[0], []
        taken = {run: shapely.intersection(run, shape).area for run in walls}
        for run in sorted(walls, key=lambda run: -taken[run]):
            if taken[run] > MIN_CUT:
                holes.append(self._solid("IfcOpeningElement", name, shape, *span))
                feature.add_feature(self.file, holes[-1], walls[run])
        return holes

    def _filling(self, kind: str, opening: Opening, name: str, span: tuple[float, float]) -> Entity:
        filling = self._solid(kind, name, replace(opening, thickness=PANEL).footprint(), *span)
        filling.Tag, filling.Description = name, opening.kind
        filling.OverallWidth, filling.OverallHeight = opening.line.length, span[1]
        return filling

    def _solid(self, kind: str, name: str, outline: Polygon, z: float, height: float) -> Entity:
        outer, *holes = (
            self.shapes.polyline(ring.round(4).tolist(), closed=True) for ring in rings_of(outline)
        )
        prism = self.shapes.extrude(self.shapes.profile(outer, inner_curves=holes), height)
        entity = self._placed(self._entity(kind, name), z)
        drawn = self.shapes.get_representation(self.body, [prism])
        geometry.assign_representation(self.file, entity, drawn)
        return entity

    def _entity(self, kind: str, name: str) -> Entity:
        return root.create_entity(self.file, kind, name=printable(name)[:MAX_LABEL])

    def _placed(self, entity: Entity, z: float) -> Entity:
        matrix = np.eye(4)
        matrix[2, 3] = z
        geometry.edit_object_placement(self.file, entity, matrix)
        return entity

    def _part_of(self, whole: Entity, part: Entity) -> Entity:
        aggregate.assign_object(self.file, [part], whole)
        return part

    def _quantities(self, entity: Entity, name: str, values: dict[str, float]) -> None:
        rounded: dict[str, Any] = {key: round(float(value), 3) for key, value in values.items()}
        pset.edit_qto(self.file, pset.add_qto(self.file, entity, name), properties=rounded)
