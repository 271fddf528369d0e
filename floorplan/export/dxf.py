"""The drawing for CAD programs: at full size, in metres or inches, and in layers."""

import io

import ezdxf
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.layouts import Modelspace
from ezdxf.units import IN, M

from floorplan.core.geometry import Floats
from floorplan.core.shapes import polygons_of, rings_of
from floorplan.core.units import FOOT, Units
from floorplan.export.drawing.marks import DASHES, INK, Area, Line, Mark
from floorplan.export.drawing.sheets import Sheet

CAPITALS = 0.72  # their height in sizes, by which CAD programs size their text
# AutoCAD's colour numbers. The rest are 7, which is black on white and white on black.
COLOURS = {"ROOMS": 9, "STAIRS": 8, "DOORS": 30, "WINDOWS": 150, "DIMENSIONS": 8, "CAMERAS": 1}
ALIGNMENTS = {"start": TextEntityAlignment.LEFT, "middle": TextEntityAlignment.CENTER}


def sheet_dxf(sheet: Sheet, units: Units) -> bytes:
    unit, per_metre = (M, 1.0) if units is Units.METRIC else (IN, 12 / FOOT)
    document = new("R2018", units=unit)
    document.styles.add("LABEL", font="arial.ttf")
    dash, gap = (length * per_metre for length in DASHES)
    document.linetypes.add("DASHED", [dash + gap, dash, -gap])
    for mark, shift, layer in sheet.group.walk():
        name = layer.title.upper()
        if name not in document.layers:
            added = document.layers.add(name, color=COLOURS.get(name, 7))
            if not layer.visible:
                added.off()
        _draw(document.modelspace(), mark, shift, per_metre, name)
    left, bottom, right, top = (bound * per_metre for bound in sheet.bounds)
    document.set_modelspace_vport(top - bottom, ((left + right) / 2, (bottom + top) / 2))
    text = io.StringIO()
    document.write(text)
    return document.encode(text.getvalue())


def _draw(space: Modelspace, mark: Mark, shift: Floats, per_metre: float, layer: str) -> None:
    def placed(points: Floats) -> list[tuple[float, ...]]:
        return list(map(tuple, ((points + shift) * per_metre).round(4).tolist()))

    if isinstance(mark, Area):
        rings = [placed(ring) for part in polygons_of(mark.shape) for ring in rings_of(part)]
        for ring in rings:
            space.add_lwpolyline(ring, close=True, dxfattribs={"layer": layer})
        if mark.fill == INK:
            hatch = space.add_hatch(ezdxf.const.BYLAYER, dxfattribs={"layer": layer})
            for number, ring in enumerate(rings):
                hatch.paths.add_polyline_path(ring, flags=int(number == 0))
    elif isinstance(mark, Line):
        style = {"layer": layer, "linetype": "DASHED" if mark.dashed else "BYLAYER"}
        space.add_lwpolyline(placed(mark.points), dxfattribs=style)
    else:
        text = space.add_text(
            _literal(mark.text),
            height=mark.size * CAPITALS * per_metre,
            rotation=0 if mark.upright else 90,
            dxfattribs={"layer": layer, "style": "LABEL"},
        )
        text.set_placement(placed(mark.at[None])[0], align=ALIGNMENTS[mark.anchor])


def _literal(text: str) -> str:
    """CAD programs read `%%d`, `%<…>%`, `^J` and `\\U+0041` as codes."""
    text = text.replace("^", "^ ").replace("\\U+", "\\U+005CU+").replace("\\M+", "\\U+005CM+")
    return text.replace("%", "%%%") if "%%" in text or "%<" in text else text
