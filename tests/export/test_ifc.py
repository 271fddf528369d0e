"""IFC: what its validator and its geometry kernel make of ours."""

import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
import trimesh

from floorplan import FloorPlan, FloorplanError
from floorplan.core.choices import Format, formats_named
from floorplan.core.plan import Presentation
from tests.support.commands import ROOT, needs
from tests.support.homes import BEDROOM, CEILING
from tests.support.plans import AWKWARD, files_of, fitted, named, plan_of


def ifc_of(plan):
    needs(find_spec("ifcopenshell"), "ifcopenshell")
    import ifcopenshell

    return ifcopenshell.file.from_string(files_of(plan, "ifc")["plan.ifc"].decode())


def mesh_of(entity):
    from ifcopenshell import geom

    settings = geom.settings()
    settings.set("use-world-coords", True)
    shape = geom.create_shape(settings, entity)
    points, faces = shape.geometry.verts, shape.geometry.faces
    return trimesh.Trimesh(np.reshape(points, (-1, 3)), np.reshape(faces, (-1, 3)))


@pytest.fixture(scope="module")
def model():
    upper = replace(fitted(kind="cased"), name="Attic")
    return ifc_of(plan_of(replace(fitted(), elevation=0.0), replace(upper, elevation=2.9)))


def test_it_passes_the_validator(model):
    from ifcopenshell import validate

    for each in model, ifc_of(FloorPlan.load(ROOT / "tests" / "stored" / "plan-format-1.json")):
        validate.validate(each, log := validate.json_logger(), express_rules=True)
        assert log.statements == []


def test_storeys_hold_their_spaces(model):
    storeys = model.by_type("IfcBuildingStorey")
    assert [(s.Name, s.Elevation) for s in storeys] == [("Floor 1", 0), ("Attic", 2.9)]
    [bedroom] = (s for s in storeys[1].IsDecomposedBy[0].RelatedObjects if s.LongName == "Bedroom")
    mesh = mesh_of(bedroom)
    assert mesh.bounds.ravel() == pytest.approx([6.12, 0, 2.9, 10, 3.4, 2.9 + CEILING], abs=0.01)
    assert mesh.volume == pytest.approx(BEDROOM.area * CEILING, rel=0.005)


def test_doors_and_windows_fill_holes_in_straight_walls(model):
    fillings = {each.Tag: each for each in model.by_type("IfcDoor") + model.by_type("IfcWindow")}
    assert sorted(fillings) == ["D1.01", "D1.02", "D2.02", "W1.01", "W1.02", "W2.01", "W2.02"]
    window = fillings["W2.01"]
    assert (window.OverallWidth, window.OverallHeight) == pytest.approx((1.5, 1.1))
    assert mesh_of(window).bounds[:, 2] == pytest.approx([3.2, 4.3])
    hole = window.FillsVoids[0].RelatingOpeningElement
    wall = mesh_of(hole.VoidsElements[0].RelatingBuildingElement)
    assert wall.extents == pytest.approx([10.32, 0.16, CEILING], abs=0.01)

    walls = [each for each in model.by_type("IfcWall") if each.Name.startswith("Wall 1.")]
    holes = 0.12 * 0.9 * 2.05 + 0.16 * (2.2 + 1.5 * 1.1 + 1.2 * 1.15)
    volume = sum(mesh_of(each).volume for each in walls)
    assert volume == pytest.approx(fitted().walls.area * CEILING - holes, rel=0.003)


@pytest.mark.parametrize("name", [*AWKWARD, "');#9=IFCWALL('\\X2\\00E9\\X0\\"])
def test_names_stay_text(name):
    model = ifc_of(replace(named(name), presentation=Presentation(address=name)))
    assert model.by_type("IfcSpace")[0].LongName == name
    assert [model.by_type(k)[0].Name for k in ("IfcBuilding", "IfcBuildingStorey")] == [name] * 2


def test_without_the_extra_all_passes_it_over(monkeypatch):
    monkeypatch.setitem(sys.modules, "ifcopenshell", None)
    assert set(Format) - set(formats_named("all")) == {Format.IFC}
    with pytest.raises(FloorplanError, match=r'needs ifcopenshell: run pip install ".\[ifc\]"\.'):
        formats_named("svg,ifc")
