"""Sheets as PDF pages at a true scale, and as PNG pictures. Matplotlib draws both."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Literal

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from floorplan.core.shapes import polygons_of, rings_of
from floorplan.core.units import Units
from floorplan.export.drawing.marks import (
    DASHES,
    FONTS,
    Area,
    Line,
    Mark,
    Picture,
    Text,
    text_width,
)
from floorplan.export.drawing.sheets import Sheet
from floorplan.export.logo import logo_picture

INCH = 0.0254  # metres
POINTS = 72  # in an inch
BORDER = 0.2  # inches that a printer may leave blank
PNG_SIDE = 3000  # pixels, along the longer side
PDF_DPI = 300  # of the logo
ALIGNMENTS: dict[str, Literal["left", "center", "right"]] = {
    "start": "left",
    "middle": "center",
    "end": "right",
}
BUNDLED_FONT, BOXES_FONT = "DejaVu Sans", "Last Resort"  # both come with Matplotlib
# Inches, smallest first.
PAPERS: dict[Units, dict[str, tuple[float, float]]] = {
    Units.METRIC: {
        name: (short / 25.4, long / 25.4)
        for name, short, long in [
            ("A4", 210, 297),
            ("A3", 297, 420),
            ("A2", 420, 594),
            ("A1", 594, 841),
            ("A0", 841, 1189),
        ]
    },
    Units.IMPERIAL: {
        "Letter": (8.5, 11),
        "Tabloid": (11, 17),
        "ANSI C": (17, 22),
        "ANSI D": (22, 34),
        "ANSI E": (34, 44),
    },
}
# Largest first. Labels are too small to read past the last, so the paper grows instead.
RATIOS = {
    Units.METRIC: {50: "1:50", 75: "1:75", 100: "1:100"},
    Units.IMPERIAL: {48: "1/4\" = 1' (1:48)", 64: "3/16\" = 1' (1:64)", 96: "1/8\" = 1' (1:96)"},
}


@dataclass(frozen=True)
class _Paper:
    inches: tuple[float, float]  # the shorter side first
    ratio: int
    note: str


def sheets_pdf(sheets: Sequence[Sheet], units: Units) -> bytes:
    """A page each, all at one scale and on one size of paper."""
    paper, encoded = _paper(sheets, units), io.BytesIO()
    metadata = {"Title": "Floor plan", "Creator": "floorplan", "CreationDate": None}
    with _plain_settings(), PdfPages(encoded, metadata=metadata) as pages:
        for sheet in sheets:
            page = paper.inches[:: -1 if sheet.size[0] > sheet.size[1] else 1]
            pages.savefig(
                _figure(sheet.stating(paper.note), page, 1 / INCH / paper.ratio), dpi=PDF_DPI
            )
    return encoded.getvalue()


def sheet_png(sheet: Sheet) -> bytes:
    inches, encoded = np.divide(sheet.size, 100 * INCH), io.BytesIO()
    with _plain_settings():
        figure = _figure(sheet, tuple(inches), 1 / INCH / 100)
        figure.savefig(encoded, dpi=PNG_SIDE / inches.max(), metadata={"Software": "floorplan"})
    return encoded.getvalue()


def letters_without_font(sheets: Sequence[Sheet]) -> str:
    """They stay text in a PDF, but are drawn as boxes."""
    marks = (mark for sheet in sheets for mark, _, _ in sheet.group.walk())
    letters = {letter for mark in marks if isinstance(mark, Text) for letter in mark.text}
    return "".join(sorted(letter for letter in letters if _font_with(letter) is None))


@contextmanager
def _plain_settings() -> Iterator[None]:
    """Whatever the user's own Matplotlib settings say: they could crop a page off its scale."""
    with matplotlib.style.context("default"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # see `letters_without_font`
        yield


def _paper(sheets: Sequence[Sheet], units: Units) -> _Paper:
    needed = np.sort([sheet.size for sheet in sheets]).max(0) / INCH
    for name, inches in PAPERS[units].items():
        for ratio, scale in RATIOS[units].items():
            if (needed / ratio + 2 * BORDER <= inches).all():
                return _Paper(inches, ratio, f"{scale} on {name} paper, printed at 100%.")
    ratio = 100 * int(np.ceil((needed / np.subtract(inches, 2 * BORDER)).max() / 100))
    return _Paper(inches, ratio, f"1:{ratio} on {name} paper, printed at 100%.")


def _figure(sheet: Sheet, page: Sequence[float], inches_per_metre: float) -> Figure:
    figure = Figure((page[0], page[1]))
    middle = np.reshape(sheet.bounds, (2, 2)).mean(0)
    for order, (mark, shift, layer) in enumerate(sheet.group.walk()):
        if layer.visible:
            to_page = Affine2D().translate(*(shift - middle)).scale(inches_per_metre)
            place = to_page.translate(page[0] / 2, page[1] / 2) + figure.dpi_scale_trans
            _draw(figure, mark, place, inches_per_metre * POINTS, order)
    return figure


def _draw(figure: Figure, mark: Mark, place: Transform, points: float, order: int) -> None:
    """`points` are those of a metre."""
    if isinstance(mark, Area):
        rings = (ring for part in polygons_of(mark.shape) for ring in rings_of(part))
        path = Path.make_compound_path(*(Path([*ring, ring[0]], closed=True) for ring in rings))
        colours = {"facecolor": mark.fill or "none", "edgecolor": mark.stroke or "none"}
        patch = PathPatch(path, linewidth=mark.weight * points, snap=False, **colours)
        figure.add_artist(patch).set(transform=place, zorder=order)
    elif isinstance(mark, Line):
        line = Line2D(*mark.points.T, color=mark.stroke, linewidth=mark.weight * points)
        line.set(transform=place, zorder=order, solid_capstyle="butt", snap=False)
        if mark.dashed:
            line.set_dashes([dash / mark.weight for dash in DASHES])
        figure.add_artist(line)
    elif isinstance(mark, Picture):
        image = BboxImage(TransformedBbox(Bbox.from_extents(*mark.bounds), place), zorder=order)
        image.set_data(np.asarray(logo_picture(mark.png).convert("RGBA")))
        figure.add_artist(image)
    elif mark.text:
        text = figure.text(
            mark.at[0], mark.at[1], mark.text, parse_math=False, transform=place, zorder=order
        )
        text.set(fontproperties=_font(mark, points), color=mark.colour)
        text.set(rotation=0 if mark.upright else 90, rotation_mode="anchor")
        text.set_horizontalalignment(ALIGNMENTS[mark.anchor])


def _font(mark: Text, points: float) -> FontProperties:
    """A font that is wider than the label was planned for is set smaller."""
    needed = {_font_with(letter) for letter in mark.text}
    families = [family for family in _families() if family in needed] or [BUNDLED_FONT]
    bold = mark.bold and all(_has_bold(family) for family in families)
    font = FontProperties(family=families, weight="bold" if bold else "normal", size=100)
    width, _, _ = text_to_path.get_text_width_height_descent(mark.text, font, ismath=False)
    font.set_size(mark.size * points * min(1, 100 * text_width(mark.text) / max(width, 1)))
    return font


@cache
def _families() -> list[str]:
    """Those installed: ours first, then sans-serif ones."""
    plain = {f.name for f in fontManager.ttflist if f.weight == 400 and f.style == "normal"}
    names = sorted(name for name in plain if not name.startswith((BOXES_FONT, "cm", "STIX")))
    ours = [name for name in (*FONTS, BUNDLED_FONT) if name in names]
    return list(dict.fromkeys([*ours, *sorted(names, key=lambda name: "Sans" not in name)]))


@cache
def _has_bold(family: str) -> bool:
    return any(font.name == family and font.weight == 700 for font in fontManager.ttflist)


@cache
def _font_with(letter: str) -> str | None:
    for family in _families():
        if get_font(fontManager.findfont(FontProperties(family=[family]))).get_char_index(
            ord(letter)
        ):
            return family
    return None
