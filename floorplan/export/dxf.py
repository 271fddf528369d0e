"""The drawing for CAD programs: at full size, in metres or inches, and in layers."""

import io
import math
from collections import Counter

import ezdxf
import numpy as np
import shapely
from ezdxf.entities.text import Text as TextEntity
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.layouts import BaseLayout
from ezdxf.units import IN, M

from floorplan.core.geometry import Floats, Pose, right_of
from floorplan.core.shapes import polygons_of, rings_of
from floorplan.core.units import FOOT, Units
from floorplan.export.drawing.marks import (
    DASHES,
    INK,
    WHITE,
    Arc,
    Area,
    Block,
    Dimension,
    Group,
    Line,
    Mark,
    Text,
)
from floorplan.export.drawing.sheets import Sheet

CAPITALS = 0.72  # their height in sizes, by which CAD programs size their text
# AutoCAD's colour numbers. The rest are 7, which is black on white and white on black.
COLOURS = {
    "ROOMS": 9, "STAIRS": 8, "DOORS": 30, "WINDOWS": 150, "DIMENSIONS": 8, "WALL-LENGTHS": 8,
    "FIXTURES": 94, "TAGS": 30, "CAMERAS": 1,
}  # fmt: skip
ALIGNMENTS = {
    "start": TextEntityAlignment.LEFT,
    "middle": TextEntityAlignment.CENTER,
    "end": TextEntityAlignment.RIGHT,
}
INHERITED = "0"  # what a block has on this layer takes the layer of each place where it is used
DECIMAL, FEET_AND_INCHES = 2, 4  # values of DIMLUNIT


def sheet_dxf(sheet: Sheet, units: Units) -> bytes:
    drawing = _Drawing(units)
    drawing.add_group(sheet.group, Pose(), INHERITED)
    document = drawing.document
    left, bottom, right, top = (float(bound) * drawing.per_metre for bound in sheet.bounds)
    document.header["$EXTMIN"], document.header["$EXTMAX"] = (left, bottom, 0), (right, top, 0)
    document.modelspace().reset_extents((left, bottom, 0), (right, top, 0))
    document.modelspace().reset_limits((left, bottom), (right, top))
    document.set_modelspace_vport(top - bottom, ((left + right) / 2, (bottom + top) / 2))
    text = io.StringIO()
    document.write(text)
    return document.encode(text.getvalue())


class _Drawing:
    """Each `place` takes points to the frame that they are drawn in."""

    def __init__(self, units: Units) -> None:
        self.units = units
        unit, self.per_metre = (M, 1.0) if units is Units.METRIC else (IN, 12 / FOOT)
        self.document = new("R2018", units=unit)
        self.document.styles.add("LABEL", font="arial.ttf")
        dash, gap = (length * self.per_metre for length in DASHES)
        self.document.linetypes.add("DASHED", [dash + gap, dash, -gap])
        self.blocks: dict[object, str] = {}  # names, by what is in them
        self.variants: Counter[str] = Counter()

    def add_group(self, group: Group, place: Pose, layer: str) -> None:
        place @= Pose(*group.shift)
        if group.is_layer and not any(isinstance(p, Group) and p.is_layer for p in group.parts):
            layer = self._layer(group.title.upper(), group.visible)
        if isinstance(group.in_cad, Dimension):
            self._add_dimension(group.in_cad, place, layer)
        elif isinstance(group.in_cad, Block):
            self._insert(group, group.in_cad, place, layer)
        else:
            for part in group.parts:
                if isinstance(part, Group):
                    self.add_group(part, place, layer)
                else:
                    self._add_mark(self.document.modelspace(), part, place, layer)

    def _layer(self, name: str, visible: bool = True) -> str:
        if name not in self.document.layers:
            added = self.document.layers.add(name, color=COLOURS.get(name, 7))
            if not visible:
                added.off()
        return name

    def _points(self, points: Floats, place: Pose) -> list[tuple[float, ...]]:
        placed = place.apply(np.asarray(points, float)) * self.per_metre
        return list(map(tuple, (placed.round(4) + 0.0).tolist()))

    def _add_mark(self, space: BaseLayout, mark: Mark, place: Pose, layer: str) -> None:
        """A picture is passed over: DXF can only point to a file beside it."""
        style = {"layer": layer}
        if isinstance(mark, Area) and (mark.stroke or mark.fill != WHITE):
            rings = [self._points(r, place) for p in polygons_of(mark.shape) for r in rings_of(p)]
            for ring in rings:
                space.add_lwpolyline(ring, close=True, dxfattribs=style)
            if mark.fill == INK:
                hatch = space.add_hatch(ezdxf.const.BYLAYER, dxfattribs=style)
                for number, ring in enumerate(rings):
                    hatch.paths.add_polyline_path(ring, flags=int(number == 0))
        elif isinstance(mark, Arc):
            centre, *ends = self._points(np.array([mark.centre, *mark.points[[0, -1]]]), place)
            start, stop = np.subtract(ends, centre)
            angles = [math.degrees(math.atan2(y, x)) for x, y in (start, stop)]
            anticlockwise = bool(right_of(start) @ stop < 0)
            space.add_arc(centre, math.hypot(*start), angles[0], angles[1], anticlockwise, style)
        elif isinstance(mark, Line):
            style["linetype"] = "DASHED" if mark.dashed else "BYLAYER"
            space.add_lwpolyline(self._points(mark.points, place), dxfattribs=style)
        elif isinstance(mark, Text):
            self._set(space.add_text(_literal(mark.text), dxfattribs=style), mark, place)

    def _set(self, entity: TextEntity, text: Text, place: Pose) -> None:
        height, rotation = text.size * CAPITALS * self.per_metre, 0 if text.upright else 90
        entity.update_dxf_attribs({"height": height, "rotation": rotation, "style": "LABEL"})
        entity.set_placement(self._points(text.at[None], place)[0], align=ALIGNMENTS[text.anchor])

    def _insert(self, group: Group, block: Block, place: Pose, layer: str) -> None:
        """Signs that look alike share one definition."""
        marks, block_from_floor = [m for m, _, _ in group.walk()], block.floor_from_block.inverse()
        key = block.name, *(_outline(mark, block_from_floor) for mark in marks)
        if key not in self.blocks:
            self.variants[block.name] += 1
            self.blocks[key] = f"{block.name}_{self.variants[block.name]}".upper()
            definition = self.document.blocks.new(self.blocks[key])
            for mark in marks:
                self._add_mark(definition, mark, block_from_floor, INHERITED)
            if block.tag:
                blank = definition.add_attdef("TAG", dxfattribs={"layer": self._layer("TAGS")})
                self._set(blank, block.tag, block_from_floor)
        pose = place @ block.floor_from_block
        [origin] = self._points(np.zeros((1, 2)), pose)
        style = {"layer": layer, "rotation": -math.degrees(pose.heading) % 360}
        used = self.document.modelspace().add_blockref(self.blocks[key], origin, style)
        if block.tag:
            filled = used.add_attrib("TAG", block.tag.text, dxfattribs={"layer": "TAGS"})
            self._set(filled, block.tag, place)

    def _add_dimension(self, measured: Dimension, place: Pose, layer: str) -> None:
        start, stop = self._points(measured.ends, place)
        offset = measured.offset * self.per_metre
        if stop < start:  # its figures read from the left, or from below
            start, stop, offset = stop, start, -offset
        # ezdxf cannot write feet and inches, so it is given the figures to draw.
        figures = self.units.length(math.dist(*measured.ends)).removesuffix(" m")
        style = self._dimension_style(measured.size)
        added = self.document.modelspace().add_aligned_dim(
            start, stop, offset, text=figures, dimstyle=style, dxfattribs={"layer": layer}
        )
        added.render()
        added.dimension.dxf.text = "<>"  # the measured length, whenever it is drawn again

    def _dimension_style(self, size: float) -> str:
        name, height = f"PLAN-{round(size * 100)}", size * CAPITALS * self.per_metre
        if name not in self.document.dimstyles:
            is_metric = self.units is Units.METRIC
            self.document.dimstyles.add(name, dxfattribs={
                "dimtxsty": "LABEL", "dimtxt": height, "dimtad": 1, "dimgap": height / 3,
                "dimtsz": height / 3, "dimasz": height / 2, "dimexe": height / 2,
                "dimexo": height / 2, "dimlfac": 1, "dimdsep": ord("."), "dimtih": 0, "dimtoh": 0,
                **dict.fromkeys(("dimclrd", "dimclre", "dimclrt"), ezdxf.const.BYLAYER),
                "dimlunit": DECIMAL if is_metric else FEET_AND_INCHES,
                "dimdec": 2 if is_metric else 0, "dimzin": 0 if is_metric else 1,
            })  # fmt: skip
        return name


def _outline(mark: Mark, place: Pose) -> tuple[float, ...]:
    """Its coordinates to the millimetre."""
    points = mark.points if isinstance(mark, Line) else np.empty((0, 2))
    if isinstance(mark, Area):
        points = shapely.get_coordinates(mark.shape)
    return tuple(place.apply(points).round(3).ravel().tolist())


def _literal(text: str) -> str:
    """CAD programs read `%%d`, `%<…>%`, `^J` and `\\U+0041` as codes."""
    text = text.replace("^", "^ ").replace("\\U+", "\\U+005CU+").replace("\\M+", "\\U+005CM+")
    return text.replace("%", "%%%") if "%%" in text or "%<" in text else text
