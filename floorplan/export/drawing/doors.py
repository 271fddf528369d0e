"""An architect's signs for doors and windows. Metres on the plan."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import Polygon

from floorplan.core.geometry import Floats
from floorplan.core.plan import Floor, Opening, Room
from floorplan.export.drawing.marks import INK, WHITE, Arc, Area, Line, Mark, Text, line, text_width
from floorplan.export.kinds import kind_of
from floorplan.export.openings import axes_of, rooms_beside

GLASS = "#d3e7f5"
LEAF = 0.04  # its thickness
FOLD, MAX_PANEL = 0.16, 0.5  # how far a folding door's panels stand out, and their width
OVERHEAD = 0.6  # of a garage door's track that is drawn
ENTRANCE, ENTRANCE_SIZE, ARROW = "Entrance", 0.17, 0.22
QUARTER_CIRCLE = np.linspace(0, math.pi / 2, 19)


def door(opening: Opening, floor: Floor) -> Iterator[Mark]:
    half, face, inward = opening.line.length / 2, opening.thickness / 2, _inward(opening, floor)

    def at(points: ArrayLike) -> Floats:
        """From along the wall and into the home, about the door's middle."""
        middle, along, _ = axes_of(opening)
        return middle + np.asarray(points) @ [along, inward]

    def leaf(start: float, stop: float, off: float = 0) -> Area:
        corners = shapely.box(start, off - LEAF / 2, stop, off + LEAF / 2).exterior.coords
        return Area(Polygon(at(corners)), WHITE, INK)

    match opening.kind:
        case "sliding":
            yield leaf(-half, half / 8, -LEAF / 2)
            yield leaf(-half / 8, half, LEAF / 2)
        case "folding":
            panels = 2 * math.ceil(half / MAX_PANEL)
            folds = np.c_[np.linspace(-half, half, panels + 1), np.arange(panels + 1) % 2 * FOLD]
            yield Line(at(folds), INK, 0.02)
        case "garage":
            yield leaf(-half, half)
            depth = face + OVERHEAD
            yield line(at([(-half, face), (-half, depth), (half, depth), (half, face)]), True)
        case "cased":
            for side in -face, face:
                yield line(at([(-half, side), (half, side)]), dashed=True)
        case _ if opening.swings:
            for hinge, arc in _arcs(opening):
                yield Line(np.array([hinge, arc[-1]]), INK, 0.025)
                yield Arc(arc, weight=0.008, centre=hinge)
        case "hinged":
            yield leaf(-half, half)
        case _:
            yield line(opening.line.coords, dashed=True)


def swept_by(opening: Opening) -> list[Polygon]:
    return [Polygon([hinge, *arc]) for hinge, arc in _arcs(opening)]


def entrance(opening: Opening, floor: Floor) -> tuple[list[Mark], Polygon]:
    """An arrowhead outside the door and a word behind it, and the box that holds them."""
    (middle, along, _), outward = axes_of(opening), -_inward(opening, floor)
    swung = [shapely.get_coordinates(area) for area in swept_by(opening)]
    reach = max([opening.thickness / 2, *(((each - middle) @ outward).max() for each in swung)])
    tip = middle + outward * (reach + 0.06)
    base = tip + outward * ARROW
    arrow = Polygon([tip, base + along * ARROW * 0.6, base - along * ARROW * 0.6])
    upright = bool(abs(along[0]) >= abs(along[1]))
    half = ENTRANCE_SIZE / 2 * np.array([text_width(ENTRANCE), 1])[:: 1 if upright else -1]
    centre = base + outward * (0.05 + half @ abs(outward))
    baseline = centre + ENTRANCE_SIZE * 0.35 * np.array([0, -1] if upright else [1, 0])
    marks: list[Mark] = [Area(arrow, INK), Text(ENTRANCE, baseline, ENTRANCE_SIZE, upright=upright)]
    return marks, shapely.box(*shapely.MultiPoint([tip, centre - half, centre + half]).bounds)


def window(opening: Opening) -> Iterator[Mark]:
    yield Area(opening.footprint(), GLASS, INK)
    yield Line(np.array(opening.line.coords), INK)


def _arcs(opening: Opening) -> list[tuple[Floats, Floats]]:
    swings = opening.swings if opening.kind in (None, "hinged") else ()
    return [opening.leaf_ends(swing, QUARTER_CIRCLE, len(swings)) for swing in swings]


def _inward(opening: Opening, floor: Floor) -> Floats:
    """The unit vector [2] across it towards the side that is more indoors, or else the larger."""

    def indoors(room: Room | None) -> tuple[int, float]:
        if room is None:
            return 0, 0
        return {"balcony": 1, "garage": 2}.get(kind_of(room) or "", 3), room.area

    left, right = map(indoors, rooms_beside(opening, floor))
    return axes_of(opening)[2] * (1 if right >= left else -1)
