"""report.html, which is the client's, and the data of the viewer that it shares with the editor."""

import base64
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree as ET

from markupsafe import Markup

from floorplan.assembly.storeys.overlay import Stand
from floorplan.core.plan import FloorPlan
from floorplan.core.units import Units
from floorplan.export.areas import area_method, area_table
from floorplan.export.dollhouse import stacking
from floorplan.export.drawing.sheets import Sheet
from floorplan.export.report.floor_data import floor_data
from floorplan.export.report.pictures import report_pictures
from floorplan.export.report.templates import filled
from floorplan.export.sizes import main_size
from floorplan.export.svg import svg_element


def viewer_data(
    plan: FloorPlan, units: Units, stands: Sequence[Stand] | None = None
) -> dict[str, Any]:
    """For JSON, without the pictures and the model. Its lists are in the plan's order."""
    placed = zip(plan.floors, stands or stacking.stands(plan.floors), strict=True)
    return {"units": units.value, "floors": [floor_data(*each, units) for each in placed]}


def report_html(
    plan: FloorPlan, sheets: Sequence[Sheet], stands: Sequence[Stand], model: bytes, units: Units
) -> bytes:
    """The sheets are what it shows without scripts, and on paper."""
    logo = plan.presentation.logo
    return filled(
        "report",
        title=", ".join(plan.presentation.address.splitlines()) or "Floor plan",
        logo=logo and _base64(logo),
        plan=plan,
        units=units,
        sheets=[Markup(ET.tostring(svg_element(sheet), "unicode")) for sheet in sheets],
        main_size=main_size,
        areas=area_table(plan, units),
        area_method=area_method(units),
        home=viewer_data(plan, units, stands),
        pictures={digest: _base64(jpeg) for digest, jpeg in report_pictures(plan).items()},
        model=_base64(model),
    )


def _base64(data: bytes) -> Markup:
    return Markup(base64.b64encode(data).decode())
