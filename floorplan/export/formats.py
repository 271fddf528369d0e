"""Which files each format is. A format's library is imported only when it is asked for."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from floorplan.core.choices import Format
from floorplan.core.digests import code_digest, digest_of
from floorplan.core.plan import UNNAMED, FloorPlan, Room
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


def import_writers(formats: Collection[Format]) -> None:
    """The model's and the report's, for a caller that has time to spare before it needs them."""
    if Format.GLB in formats:
        import_module("floorplan.export.mesh")
    if Format.HTML in formats:
        import_module("floorplan.export.report.page")


class PlanFiles:
    """A method for each `Format`. What several of them need is made once."""

    def __init__(
        self,
        plan: FloorPlan,
        look: DrawingOptions,
        earlier: Callable[[str], bytes | None] = lambda key: None,
    ) -> None:
        """`earlier` gives the file that was made under one of `keys`, if it is still there."""
        self.plan, self.look, self.earlier = plan, look, earlier
        self.keys: dict[str, str] = {}  # by name, of the files that are slow to make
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
        self.keys["model.glb"] = self.model_key
        return {"model.glb": self.model}

    def obj(self) -> Files:
        from floorplan.export.mesh import scene_obj

        return scene_obj(self.scene)

    def html(self) -> Files:
        from floorplan.export.report.page import report_html

        by_floor = replace(self.plan.presentation, one_page=False)
        plain = DrawingOptions(self.look.units)
        if (by_floor, plain) == (self.plan.presentation, self.look):
            sheets = self.sheets
        else:
            sheets = draw_sheets(replace(self.plan, presentation=by_floor), plain)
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

        self._note_pictures()
        return plan_scene(self.plan, self.stands)

    @cached_property
    def model(self) -> bytes:
        if earlier := self.earlier(self.model_key):
            self._note_pictures()
            return earlier

        from floorplan.export.mesh import scene_glb

        return scene_glb(self.scene)

    @cached_property
    def model_key(self) -> str:
        """Of all that the model is made from. It shows neither rooms' names nor the margins."""
        plan = self.plan
        floors = tuple(
            replace(floor, rooms=tuple(Room(UNNAMED, r.outline, r.ceiling) for r in floor.rooms))
            for floor in plan.floors
        )
        pictures = (plan.pictures.get(digest, b"") for digest in plan.photos())
        bare = plan_json(FloorPlan(floors, (), plan.scale))
        return digest_of(bare, *pictures, code_digest("floorplan"))

    def _note_pictures(self) -> None:
        self.photos = {d: file for d, file in self.plan.photos().items() if d in self.plan.pictures}
        cameras = (camera for floor in self.plan.floors for camera in floor.cameras)
        if missing := sum(self.plan.picture_of(camera) is None for camera in cameras):
            self.notes[
                f"The model lacks the pictures of {counted(missing, 'panorama')}. `reconstruct` "
                "keeps them in its output folder: export the plan.json there."
            ] = None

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
