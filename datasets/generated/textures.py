"""The colour of a surface, and of the world beyond the garden.

A texture takes (x, y) in repeats of itself, and `blur`, a pixel's width there in metres: what is
finer than that fades out, as one ray a pixel would otherwise turn it into moiré.
"""

import math

from floorplan.datasets.generated.portable import (
    TAU,
    clouds,
    f32,
    floor,
    fraction,
    i64,
    mix,
    noise,
    patch,
    portable,
    saturate,
    scale,
    times,
    vector,
)
from floorplan.datasets.generated.rays import in_axes_of, relative_to
from floorplan.datasets.generated.scene import Box, Colour, Daylight, Material, Texture, Vector

JOINT = f32(0.008)  # metres across a line of grout, or the gap between two cabinet doors
SQUARE_ON = f32(0.7)  # a normal's component from which it counts as along that axis


@portable
def albedo(box: Box, material: Material, point: Vector, normal: Vector, blur: float) -> Colour:
    texture, seed = material.texture, i64(material.seed)
    level = abs(normal[2]) > SQUARE_ON
    on_end = not level and abs(in_axes_of(box, normal)[0]) > SQUARE_ON
    if texture == Texture.PANELS.value:
        return _panels(box, material, relative_to(box, point), level, on_end, blur)

    along, across, up = in_axes_of(box, point)
    u, v = across if on_end else along, across if level else up
    if level and seed & 1:
        u, v = v, u
    if level and texture <= Texture.TILES.value and seed % 11 == 0:  # laid diagonally
        u, v = 0.707 * (u + v), 0.707 * (u - v)
    x, y = u / material.width, v / material.height
    colour, other = vector(material.colour), vector(material.other)
    sharpness = saturate(min(material.width, material.height) / blur / 2.0)

    if texture == Texture.PAINT.value:
        return scale(colour, 0.96 + 0.08 * clouds(1.5 * u, 1.5 * v, seed))
    if texture == Texture.PLANKS.value:
        return _planks(material, x, y, blur)
    if texture == Texture.TILES.value:
        return _tiles(material, x, y, blur)
    if texture == Texture.MOTTLED.value:
        speckled = mix(colour, other, saturate(0.5 + (clouds(x, y, seed) - 0.5) * 2.5 * sharpness))
        return scale(speckled, 0.9 + 0.2 * clouds(2.0 * u, 2.0 * v, seed))
    if texture == Texture.STRIPES.value:
        folds = 3.0 * noise(x, y, seed) if seed & 1 else 0.0
        return mix(colour, other, 0.5 + 0.5 * sharpness * math.sin(TAU * (x + y) + folds))
    if texture == Texture.PICTURE.value:
        return _picture(colour, x, y, seed)
    if texture == Texture.CLUTTER.value:
        return _clutter(x, y, seed)
    return mix(colour, other, saturate(0.5 + 3.0 * sharpness * _ornament(x, y, seed)))


@portable
def _patch_colour(x: float, y: float, seed: int) -> Colour:
    grey = patch(x, y, seed)
    hue = patch(x, y, seed + 1), patch(x, y, seed + 2), patch(x, y, seed + 3)
    return mix((grey, grey, grey), hue, 0.5)


@portable
def _planks(material: Material, x: float, y: float, blur: float) -> Colour:
    seed = i64(material.seed)
    x += 7.0 * patch(0.0, y, seed)
    plank = patch(x, y, seed)
    grain = clouds(2.0 * x, 5.0 * y, seed + int(9.0 * plank))
    darkness = saturate(0.6 * plank + 0.9 * grain - 0.25)
    colour = mix(vector(material.colour), vector(material.other), darkness)
    if fraction(y) * material.height < max(0.003, blur * 0.5):
        return scale(colour, 1.0 - 0.4 * saturate(0.006 / blur))
    return colour


@portable
def _tiles(material: Material, x: float, y: float, blur: float) -> Colour:
    """Variant 2 is laid like bricks."""
    seed, joint = i64(material.seed), max(JOINT, blur)
    if seed & 2:
        x += 0.5 * floor(y)
    tone = 0.8 + 0.15 * patch(x, y, seed) + 0.25 * clouds(2.0 * x, 2.0 * y, seed)
    colour = scale(vector(material.colour), tone)
    if fraction(x) * material.width < joint or fraction(y) * material.height < joint:
        return mix(colour, vector(material.other), JOINT / joint)
    return colour


@portable
def _picture(ground: Colour, x: float, y: float, seed: int) -> Colour:
    ink = _patch_colour(3.0 * clouds(x, y, seed + 5), 3.0 * clouds(x, y, seed + 9), seed)
    colour = mix(ground, ink, saturate(5.0 * clouds(x, y, seed) - 1.5))
    return times(colour, colour)


@portable
def _clutter(x: float, y: float, seed: int) -> Colour:
    """Rows of upright things of uneven height, such as books."""
    colour = _patch_colour(x + noise(x, floor(y), seed), y, seed)
    is_filled = fraction(y) < 0.55 + 0.5 * patch(x, y, seed + 7)
    return scale(times(colour, colour), 1.0 if is_filled else 0.15)


@portable
def _ornament(x: float, y: float, seed: int) -> float:
    """A chequer about zero. Variant 1 has a mirrored figure in each repeat."""
    chequer = math.sin(TAU * x) * math.sin(TAU * y)
    if not seed & 1:
        return chequer
    figure = noise(12.0 * abs(fraction(x) - 0.5), 12.0 * abs(fraction(y) - 0.5), seed)
    return chequer + 2.0 * figure - 1.0


@portable
def _to_panel_edge(position: float, half: float, pitch: float) -> float:
    """Metres to the nearest edge, where a whole number of panels fills -half to half."""
    panel = 2.0 * half / max(1.0, floor(2.0 * half / pitch + 0.5))
    return (0.5 - abs(fraction((position + half) / panel) - 0.5)) * panel


@portable
def _panels(
    box: Box, material: Material, point: Vector, level: bool, on_end: bool, blur: float
) -> Colour:
    """Variant 1 has gaps between the panels, 2 a moulding in each, and 3 both."""
    seed = i64(material.seed)
    u, v = point[1] if on_end else point[0], point[1] if level else point[2]
    colour = mix(vector(material.colour), vector(material.other), clouds(25.0 * u, 2.0 * v, seed))
    if level:
        return colour
    edge = min(
        _to_panel_edge(u, box.half_width if on_end else box.half_length, material.width),
        _to_panel_edge(v, box.half_height, material.height),
    )
    joint = max(JOINT, blur * 0.6)
    gap = 0.8 if seed & 1 and edge < joint * 0.5 else 0.0
    moulding = 0.34 if seed & 2 and abs(edge - 0.08) < joint else 0.0
    return scale(colour, 1.0 - (gap + moulding) * JOINT / joint)


@portable
def backdrop(daylight: Daylight, way: Vector) -> Colour:
    """The light from a direction in which there is no box: ground, trees, houses or sky."""
    bearing, up, seed = math.atan2(way[0], way[1]), way[2], i64(daylight.seed)
    if up >= -0.15 and up >= 0.9 * clouds(3.0 * bearing, 3.0 * up, seed) - 0.2:
        overcast = 2.0 * clouds(2.0 * bearing, 6.0 * up, seed) - fraction(f32(seed) * 0.37)
        return scale(mix((0.5, 0.7, 1.0), (1.0, 1.0, 1.0), saturate(overcast)), daylight.sky)
    detail = clouds(14.0 * bearing, 14.0 * up, seed)
    if up < -0.15:
        paved = saturate(4.0 * noise(bearing, 5.0 * up, seed) - 1.5)
        colour = scale(mix((0.2, 0.3, 0.1), (0.5, 0.47, 0.42), paved), 0.5 + detail)
    elif noise(3.0 * bearing, 0.0, seed) > 0.5:
        colour = mix((0.02, 0.04, 0.01), (0.3, 0.4, 0.15), detail)
    else:
        house = mix((0.3, 0.3, 0.3), _patch_colour(9.0 * bearing, 11.0 * up, seed), 0.7)
        colour = scale(house, 0.3 + 0.7 * detail)
    return scale(colour, daylight.sky)
