"""What a CAD program finds in the DXF, beyond lines and text."""

import io
from dataclasses import replace

import ezdxf
import ezdxf.bbox
import numpy as np
import pytest
from shapely import LineString, box

from floorplan import Units
from floorplan.core.plan import Flight, Swing
from tests.support.plans import files_of, fitted, plan_of


def dxf_of(*floors, units=Units.METRIC):
    document = ezdxf.read(
        io.StringIO(files_of(plan_of(*floors), "dxf", units)["plan.dxf"].decode())
    )
    assert not document.audit().has_errors
    return document


@pytest.mark.parametrize(("units", "metres"), [(Units.METRIC, 1), (Units.IMPERIAL, 0.0254)])
def test_each_wall_of_a_room_has_a_dimension(units, metres):
    space = dxf_of(replace(fitted(), rooms=fitted().rooms[1:]), units=units).modelspace()
    walls, overall = (
        sorted(
            each.get_measurement() * metres for each in space.query(f"DIMENSION[layer=='{layer}']")
        )
        for layer in ("WALL-LENGTHS", "DIMENSIONS")
    )
    assert walls == pytest.approx([1, 1.4, 2, 2.88, 3.4, 3.88], abs=0.01)
    assert overall == pytest.approx([5.32, 10.32], abs=0.01)
    assert {each.dxf.text for each in space.query("DIMENSION")} == {"<>"}


@pytest.mark.parametrize(
    ("swing", "hinge", "middle"),
    [
        (Swing(0, "right"), (6.12, 0.6), 45),
        (Swing(0, "left"), (6.0, 0.6), 135),
        (Swing(1, "right"), (6.12, 1.5), 315),
    ],
)
def test_a_door_is_a_block_with_a_true_arc(swing, hinge, middle):
    door, _ = dxf_of(fitted(swings=(swing,))).modelspace().query("INSERT[layer=='DOORS']")
    [arc] = (part for part in door.virtual_entities() if part.dxftype() == "ARC")
    assert (*arc.dxf.center.vec2, arc.dxf.radius) == pytest.approx((*hinge, 0.9), abs=0.001)
    assert list(arc.angles(3))[1] == pytest.approx(middle, abs=0.1)


def test_like_openings_share_a_block_and_have_the_schedules_tags():
    inserts = dxf_of(fitted(), replace(fitted(), name="Attic")).modelspace().query("INSERT")
    blocks = {each.get_attrib_text("TAG"): each.dxf.name for each in inserts}
    assert len(blocks) == 8
    assert blocks["D1.02"] == blocks["D2.02"] == "DOOR_SLIDING_1"
    assert blocks["W1.01"] == blocks["W2.01"] != blocks["W1.02"]


def test_the_extents_hold_the_drawing():
    document = dxf_of(fitted(), replace(fitted(), name="Attic"))
    drawn = ezdxf.bbox.extents(document.modelspace(), fast=True)
    extents = np.array([document.header[name][:2] for name in ("$EXTMIN", "$EXTMAX")])
    margins = (np.array([drawn.extmin.xyz[:2], drawn.extmax.xyz[:2]]) - extents) * [[1], [-1]]
    assert ((margins > 0) & (margins < 1.5)).all()


def test_stairs_have_their_arrow():
    flight = Flight(box(5.1, 2, 5.9, 4.5), "up", LineString([(5.5, 4.5), (5.5, 2)]), 2.7)
    stairs = dxf_of(replace(fitted(), stairs=(flight,))).modelspace().query("*[layer=='STAIRS']")
    [head], [word] = stairs.query("HATCH"), stairs.query("TEXT")
    assert min(y for _, y, _ in head.paths[0].vertices) == pytest.approx(2.04)
    assert word.dxf.text == "UP"
