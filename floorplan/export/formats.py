"""Which files each format is. A format's library is imported only when it is asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from floorplan.core.plan import FloorPlan
from floorplan.core.text import counted
from floorplan.export.drawing.floors import DrawingOptions
from floorplan.export.drawing.sheets import Sheet, draw_sheets, together
from floorplan.export.plan_json import plan_json
from floorplan.export.svg import SCALE_NOTE, sheet_svg
from floorplan.export.table import areas_csv, rooms_csv, schedule_csv

if TYPE_CHECKING:
    from trimesh import Scene

    from floorplan.assembly.storeys.overlay import Stand

Files = dict[str, bytes]


class PlanFiles:
    """A method for each `Format`. What several of them need is made once."""

    def __init__(self, plan: FloorPlan, look: DrawingOptions) -> None:
        self.plan, self.look = plan, look
        self.notes: dict[str, None] = {}  # for the user, each once
        self.photos: dict[str, str] = {}  # those whose pixels the files hold: names by digest

    def json(self) -> Files:
        return {"plan.json": self.document}

    def svg(self) -> Files:
        return self._each_sheet("svg", [s.stating(SCALE_NOTE) for s in self.sheets], sheet_svg)

    def png(self) -> Files:
        from floorplan.export.printing import sheet_png

        self._check_fonts()
        return self._each_sheet("png", self.sheets, sheet_png)

    def pdf(self) -> Files:
        from floorplan.export.printing import sheets_pdf

        self._check_fonts()
        return {"plan.pdf": sheets_pdf(self.sheets, self.look.units)}

    def dxf(self) -> Files:
        from floorplan.export.dxf import sheet_dxf

        sheets = draw_sheets(self.plan, replace(self.look, for_cad=True))
        return {"plan.dxf": sheet_dxf(together(sheets), self.look.units)}

    def ifc(self) -> Files:
        from floorplan.export.ifc.building import plan_ifc

        return {"plan.ifc": plan_ifc(self.plan, self.stands)}

    def csv(self) -> Files:
        plan, units = self.plan, self.look.units
        return {"rooms.csv": rooms_csv(plan, units), "areas.csv": areas_csv(plan, units)}

    def schedule(self) -> Files:
        return {"schedule.csv": schedule_csv(self.plan, self.look.units)}

    def glb(self) -> Files:
        return {"model.glb": self.model}

    def obj(self) -> Files:
        from floorplan.export.mesh import scene_obj

        return scene_obj(self.scene)

    def html(self) -> Files:
        from floorplan.export.report.page import report_html

        by_floor = replace(self.plan, presentation=replace(self.plan.presentation, one_page=False))
        sheets = draw_sheets(by_floor, DrawingOptions(self.look.units))
        page = report_html(self.plan, sheets, self.stands, self.model, self.look.units)
        return {"report.html": page}

    @cached_property
    def document(self) -> bytes:
        return plan_json(self.plan)

    @cached_property
    def sheets(self) -> list[Sheet]:
        return draw_sheets(self.plan, self.look)

    @cached_property
    def stands(self) -> list[Stand]:
        from floorplan.export.dollhouse.stacking import stands

        return stands(self.plan.floors)

    @cached_property
    def scene(self) -> Scene:
        from floorplan.export.mesh import plan_scene

        self.photos = {d: file for d, file in self.plan.photos().items() if d in self.plan.pictures}
        cameras = (camera for floor in self.plan.floors for camera in floor.cameras)
        if missing := sum(self.plan.picture_of(camera) is None for camera in cameras):
            self.notes[
                f"The model lacks the pictures of {counted(missing, 'panorama')}. `reconstruct` "
                "keeps them in its output folder: export the plan.json there."
            ] = None
        return plan_scene(self.plan, self.stands)

    @cached_property
    def model(self) -> bytes:
        from floorplan.export.mesh import scene_glb

        return scene_glb(self.scene)

    @staticmethod
    def _each_sheet(suffix: str, sheets: list[Sheet], draw: Callable[[Sheet], bytes]) -> Files:
        """All side by side, and each alone if there are several."""
        alone = enumerate(sheets, 1) if len(sheets) > 1 else ()
        files = {f"plan-{number}.{suffix}": draw(sheet) for number, sheet in alone}
        return {f"plan.{suffix}": draw(together(sheets)), **files}

    def _check_fonts(self) -> None:
        from floorplan.export.printing import letters_without_font

        if letters := letters_without_font(self.sheets):
            self.notes[
                f"No installed font has {letters}, so PDF and PNG show boxes there. Install one, "
                "such as Noto Sans, and empty Matplotlib's cache folder."
            ] = None
