"""Door leaves, shut and open: hinged, glazed, folding, sliding and a garage's."""

import math
from itertools import pairwise

from floorplan.datasets.generated.palette import ENDLESS, GAPS, GAPS_AND_MOULDED, Finish
from floorplan.datasets.generated.plan import PUBLIC, Edge, Gap, Hole, Kind, Span
from floorplan.datasets.generated.rng import shade
from floorplan.datasets.generated.scene import Shape, Texture
from floorplan.datasets.generated.site import LEAF, Frame, about, beyond, inset

WIDEST_LEAF = 1.15  # metres: a wider door has two leaves or more
THICKNESS = 0.04
UNDERCUT = 0.012  # metres between a leaf and the floor
KNOB = (0.93, 0.99)  # its heights
GLAZED = -1  # in place of a leaf's finish


def hang(faces: list[Frame], edge: Edge, hole: Hole) -> None:
    """A door opens into a room sooner than a hall, and into a hall sooner than a closet."""
    rng, palette = faces[0].kit
    preference = {Kind.CLOSET: -1, Kind.HALL: 0}
    frame = max(faces, key=lambda face: preference.get(face.room.kind, 1) + rng.uniform(0, 1.15))
    if edge.is_outer:
        _outer_door(frame, hole)
        return
    is_wide, finish = hole.width > WIDEST_LEAF, palette.leaf
    if rng.chance(0.25 if is_wide else 0.02):
        finish = palette.mirror
    elif edge.kinds <= PUBLIC | {Kind.OFFICE} and rng.chance(0.3):
        finish = GLAZED

    if hole.gap is Gap.SHUT_DOOR:
        _shut(frame, hole, finish)
    elif rng.chance(0.07):
        return  # taken off, or slid into the wall
    elif is_wide and rng.chance(0.5):
        _slid_aside(frame, hole, finish)
    elif Kind.CLOSET in edge.kinds and rng.chance(0.4 if is_wide else 0.1):
        _folded(frame, hole, finish)
    else:
        _swung(frame, hole, edge.length, finish)


def _leaf(frame: Frame, u: Span, v: Span, top: float, finish: Finish) -> None:
    if finish != GLAZED:
        frame.box(u, v, (UNDERCUT, top), finish)
        return
    rng, palette = frame.kit
    for stile in beyond(u[0], 0.1), beyond(u[1], -0.1):
        frame.box(stile, v, (UNDERCUT, top), palette.trim)
    for z in (UNDERCUT, 0.25), (top - 0.11, top):
        frame.box(u, v, z, palette.trim)
    frame.box(u, inset(v, 0.017), (0.25, top - 0.11), palette.glass, Shape.PANE)
    if rng.chance(0.6):
        frame.box(about(sum(u) / 2, 0.01), v, (0.25, top), palette.trim)
        for k in range(1, 5):
            frame.box(u, v, about(0.25 + k * (top - 0.36) / 5, 0.01), palette.trim)


def _knob(frame: Frame, u: float, v: Span) -> None:
    frame.box(about(u, 0.03), inset(v, -0.06), KNOB, frame.room.palette.metal, Shape.BALL)


def _shut(frame: Frame, hole: Hole, finish: Finish) -> None:
    rng = frame.room.rng
    front = -rng.choice([0.005, 2 * frame.room.style.half_wall - 0.045])
    v, (start, stop) = (front - THICKNESS, front), inset(hole.span, 0.015)
    leaves = rng.choice([1, 2, 2, 2 if finish == GLAZED else 4]) if hole.width > WIDEST_LEAF else 1
    for span in pairwise(start + k * (stop - start) / leaves for k in range(leaves + 1)):
        _leaf(frame, inset(span, 0.003 * (leaves > 1)), v, hole.top - 0.016, finish)
    _knob(frame, rng.choice(inset(hole.span, 0.08 if leaves == 1 else hole.width / 2 - 0.07)), v)


def _outer_door(frame: Frame, hole: Hole) -> None:
    rng, palette = frame.kit
    v, u = (-0.07, -0.03), inset(hole.span, 0.015)
    is_sectional = hole.width > 2 and rng.chance(0.7)
    finish = _garage_door(frame, hole) if is_sectional else palette.cabinet()
    if is_sectional and rng.chance(0.25):
        _raised(frame, hole, finish)
        return
    _leaf(frame, u, v, hole.top - 0.016, finish)
    frame.box(hole.span, (-0.09, -0.075), (0, hole.top), palette.metal)  # its seal
    _leaf(frame, u, (-0.095, -0.09), hole.top - 0.016, finish)
    _knob(frame, rng.choice(inset(hole.span, 0.08)), v)
    if rng.chance(0.4):
        glow = palette.daylight.sky * 0.4
        frosted = palette.add(Texture.MOTTLED, rng.white(), rng.neutral(), 0.1, glow=glow)
        z = 1.6 if is_sectional else rng.uniform(0.4, 1.6), hole.top - 0.2
        panes = round(hole.width / rng.uniform(0.5, 1.1)) if is_sectional else 1
        for k in range(panes):
            u = beyond(
                hole.span[0] + 0.15 + k * (hole.width - 0.3) / panes, (hole.width - 0.3) / panes
            )
            frame.box(inset(u, 0.05), beyond(v[1], 0.004), z, frosted)


def _raised(frame: Frame, hole: Hole, finish: Finish) -> None:
    """A garage's door, open and lying on its tracks."""
    frame.box(hole.span, (0.1, 2.1), beyond(hole.top + 0.07, 0.04), finish)
    for k in range(5):
        z = beyond(hole.top + 0.03, 0.04)
        frame.box(hole.span, about(0.12 + 0.49 * k, 0.02), z, frame.room.palette.metal)
    frame.light(
        (sum(hole.span) / 2, 0.3), 1.2, 0.3, shade((1, 1, 1), frame.room.palette.daylight.sky / 3)
    )


def _garage_door(frame: Frame, hole: Hole) -> Finish:
    """Builds its tracks, and gives the finish of its sections."""
    rng, palette = frame.kit
    for u in beyond(hole.span[0], -0.05), beyond(hole.span[1], 0.05):
        frame.box(u, (0, 0.08), (0, hole.top + 0.1), palette.metal)
        frame.box(u, (0, 2.1), beyond(hole.top + 0.06, 0.05), palette.metal)
    colour, size = rng.one_of(rng.white, rng.neutral), (rng.choice([0.6, 1.2, ENDLESS]), 0.52)
    variant = rng.choice([GAPS, GAPS_AND_MOULDED])
    return palette.add(Texture.PANELS, colour, shade(colour, 0.9), size, 0.1, variant=variant)


def _open_leaf(frame: Frame, u: Span, v: Span, top: float, finish: Finish) -> None:
    _leaf(frame, u, v, top - 0.01, finish)
    frame.block(u, v, LEAF)
    frame.claim(u, inset(v, -0.03), (0, top))


def _slid_aside(frame: Frame, hole: Hole, finish: Finish) -> None:
    start, stop = hole.span
    u = beyond(frame.room.rng.choice([start, (start + stop) / 2]), hole.width / 2)
    _open_leaf(frame, u, (-0.08, -0.02), hole.top, finish)


def _hinges(hole: Hole, wall_length: float) -> list[tuple[float, int]]:
    """Where each leaf hangs, and which way it points when shut. One hangs nearest a corner."""
    start, stop = hole.span
    if hole.width > WIDEST_LEAF:
        return [(start, 1), (stop, -1)]
    return [(start, 1) if start < wall_length - stop else (stop, -1)]


def _folded(frame: Frame, hole: Hole, finish: Finish) -> None:
    """Bifold doors, each pushed into a V."""
    hinges = _hinges(hole, sum(hole.span))
    panel = hole.width / len(hinges) / 2
    for u, way in hinges:
        angle = math.radians(frame.room.rng.uniform(60, 82))
        step, reach = way * panel * math.cos(angle), panel * math.sin(angle)
        pivot = u + way * 0.03
        for ends in pairwise([(pivot, -0.03), (pivot + step, reach), (pivot + 2 * step, -0.03)]):
            leaf, length = frame.towards(*ends)
            _open_leaf(leaf, (0, length), about(0, 0.015), hole.top, finish)


def _swung(frame: Frame, hole: Hole, wall_length: float, finish: Finish) -> None:
    rng, hinges = frame.room.rng, _hinges(hole, wall_length)
    width, v = hole.width / len(hinges), about(0, THICKNESS / 2)
    if len(hinges) == 2 and finish != GLAZED and rng.chance(0.35):
        width /= 2  # folded flat
    for u, way in hinges:
        wall_behind = u if way > 0 else wall_length - u
        if rng.chance(0.07):
            degrees = rng.uniform(30, 80)
        elif wall_behind < width + 0.1:
            degrees = rng.uniform(80, 93)
        else:
            degrees = rng.choice([rng.uniform(80, 120), rng.uniform(150, 174)])
        leaf = frame.moved(u, 0.025, math.radians(degrees if way > 0 else 180 - degrees))
        _open_leaf(leaf, (0, width), v, hole.top, finish)
        _knob(leaf, width - 0.07, v)
