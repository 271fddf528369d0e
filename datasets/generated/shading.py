"""One pixel's share of a picture, in two stages that a kernel runs over all pixels in turn.

`expose` takes one noisy sample of the light that falls on what the pixel sees, and `smooth` spreads
those samples along surfaces. Textures stay sharp: the picture is `image + colour * light`.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from floorplan.datasets.generated.portable import (
    TAU,
    add,
    dot,
    f32,
    i64,
    on_sphere,
    portable,
    saturate,
    scale,
    scramble,
    step,
    times,
    uniform,
    unit,
    vector,
)
from floorplan.datasets.generated.rays import normal_at, trace
from floorplan.datasets.generated.scene import Camera, Colour, Material, Scene, Shape, Vector, Zone
from floorplan.datasets.generated.textures import albedo, backdrop

REACH = f32(40)  # metres: across the whole grid
LIFT = f32(0.001)  # metres off a surface at which a ray leaves it
BRIGHTEST = f32(9)  # a brighter sample would survive smoothing as a blotch
SEES_GLASS, BLIND = np.True_, np.False_  # for each plain bool Numba would compile `trace` anew
MOST_SURFACES = 6  # mirrors and panes that one ray is followed through
# (rows, columns) between the taps of each smoothing pass.
SMOOTHING = ((0, 1), (1, 0), (0, 3), (3, 0), (0, 6), (6, 0))

Pixel = tuple[int, int, int]  # shot, row, column


class Film(NamedTuple):
    """Arrays [shots, rows, columns, 3] of float32, on the device that renders."""

    image: Any  # the light that needs no smoothing
    colour: Any
    normal: Any
    offset: Any  # [shots, rows, columns]: of the surface's plane from the camera
    light: Any
    spare: Any


@portable
def _load(layer: Any, pixel: Pixel) -> Vector:
    values = layer[pixel]
    return values[0], values[1], values[2]


@portable
def _store(layer: Any, pixel: Pixel, value: Vector) -> None:
    values = layer[pixel]
    values[0], values[1], values[2] = value


@portable
def _view(camera: Camera, dip: float, bearing: float) -> Vector:
    """A direction in the picture, in the scene's axes."""
    x, y, z = math.sin(bearing) * math.cos(dip), math.cos(bearing) * math.cos(dip), -math.sin(dip)
    tilt_x, tilt_y = camera.tilt_x, camera.tilt_y
    x, y, z = unit((x - tilt_x * z, y - tilt_y * z, z + tilt_x * x + tilt_y * y))
    cos, sin = math.cos(camera.heading), math.sin(camera.heading)
    return x * cos + y * sin, y * cos - x * sin, z


@portable
def _lamplight(
    scene: Scene, zone: Zone, point: Vector, normal: Vector, key: int
) -> tuple[Colour, Vector, float]:
    """One of a zone's lights standing in for all: its light, direction and distance to clear."""
    count = f32(zone.lights)
    lamp = scene.lights[zone.first + int(uniform(key) * count)]
    target = step(vector(lamp.position), on_sphere(key + 1), lamp.radius)
    way = step(target, point, -1.0)
    distance = math.sqrt(dot(way, way)) + 1e-6
    way = scale(way, 1.0 / distance)
    strength = count * max(0.0, dot(way, normal)) / (distance * distance + 1.0)
    return scale(vector(lamp.colour), strength), way, distance - lamp.clearance


@portable
def _gather(scene: Scene, start: Vector, way: Vector, key: int) -> Colour:
    """Roughly the light that comes back along a ray: no textures and no shadows."""
    distance, found = trace(scene, start, way, REACH, BLIND)
    if found < 0:
        return backdrop(scene.daylight[0], way)
    box, point = scene.boxes[found], step(start, way, distance)
    material, zone = scene.materials[box.material], scene.zones[box.zone]
    light = add(_lamplight(scene, zone, point, normal_at(box, point), key)[0], vector(zone.ambient))
    light = scale(light, saturate(0.4 + 0.9 * distance))  # corners are darker
    glow = min(material.glow, 2.0)
    return times(vector(material.colour), add(light, (glow, glow, glow)))


@portable
def _is_clear(scene: Scene, start: Vector, way: Vector, reach: float) -> bool:
    return trace(scene, start, way, reach, BLIND)[1] < 0


@portable
def _reflectance(material: Material, facing: float) -> float:
    grazing = 1.0 - saturate(facing)
    return material.gloss * (0.08 + grazing * grazing * grazing * grazing)


@portable
def _sample_light(
    scene: Scene,
    zone: Zone,
    material: Material,
    point: Vector,
    normal: Vector,
    way: Vector,
    key: int,
) -> Colour:
    """What a surface seen along `way` gets from one lamp, one bounce and one reflection."""
    light = _gather(scene, point, unit(step(normal, on_sphere(key), 0.99)), key + 2)
    direct, to_lamp, distance = _lamplight(scene, zone, point, normal, key + 5)
    if direct[1] > 0.0 and _is_clear(scene, point, to_lamp, distance):
        light = add(light, direct)
    if material.gloss > 0.0:
        facing = -dot(way, normal)
        rough = step(step(way, normal, 2.0 * facing), on_sphere(key + 8), 0.12 * facing + 0.03)
        sheen = scale(_gather(scene, point, unit(rough), key + 10), _reflectance(material, facing))
        red, green, blue = vector(material.colour)  # which a sheen does not take on
        untinted = 1.0 / (red + 0.05), 1.0 / (green + 0.05), 1.0 / (blue + 0.05)
        light = add(light, times(sheen, untinted))
    return min(light[0], BRIGHTEST), min(light[1], BRIGHTEST), min(light[2], BRIGHTEST)


@portable
def _sharp_light(
    scene: Scene, material: Material, point: Vector, normal: Vector, key: int
) -> Colour:
    """A surface's own glow, and sunshine, whose edges must not be smoothed."""
    daylight, glow = scene.daylight[0], (material.glow, material.glow, material.glow)
    sun = vector(daylight.towards_sun)
    strength = daylight.sun * dot(sun, normal)
    if strength > 0.0 and _is_clear(scene, point, unit(step(sun, on_sphere(key), 0.008)), REACH):
        return step(glow, (1.0, 0.93, 0.8), strength)
    return glow


@portable
def expose(scene: Scene, camera: Camera, dip: float, film: Film, pixel: Pixel) -> None:
    _, row, column = pixel
    columns = film.image.shape[2]
    key = i64(scramble(scramble(i64(camera.seed)) + row * columns + column))
    eye = point = vector(camera.position)
    way = _view(camera, dip, TAU * ((f32(column) + 0.5) / f32(columns) - 0.5))
    image = colour = light = plane = (0.0, 0.0, 0.0)
    passed, travelled = (1.0, 1.0, 1.0), 0.0  # `passed` is what the panes so far let through
    for _ in range(MOST_SURFACES):
        distance, found = trace(scene, point, way, REACH, SEES_GLASS)
        if found < 0:
            image = add(image, times(passed, backdrop(scene.daylight[0], way)))
            break
        box, point = scene.boxes[found], step(point, way, distance)
        material, normal = scene.materials[box.material], normal_at(box, point)
        travelled += distance
        facing = -dot(way, normal)
        above, mirrored = step(point, normal, LIFT), step(way, normal, 2.0 * facing)
        if box.shape == Shape.PANE.value:
            share = _reflectance(material, facing)
            image = step(image, times(passed, _gather(scene, above, mirrored, key + 15)), share)
            passed = scale(times(passed, vector(material.colour)), 1.0 - share)
            point = step(point, normal, -LIFT)
        elif material.gloss >= 1.0:
            point, way = above, mirrored
        else:
            blur = travelled * TAU / f32(columns) / math.sqrt(max(facing, 0.1))
            colour = times(passed, albedo(box, material, point, normal, blur))
            point, plane, zone = above, normal, scene.zones[box.zone]
            light = _sample_light(scene, zone, material, point, normal, way, key)
            sharp = _sharp_light(scene, material, point, normal, key + 13)
            image = add(image, times(colour, sharp))
            break
    _store(film.image, pixel, image)
    _store(film.colour, pixel, colour)
    _store(film.light, pixel, light)
    _store(film.normal, pixel, plane)
    film.offset[pixel] = dot(plane, step(point, eye, -1.0))


@portable
def smooth(film: Film, down: int, across: int, pixel: Pixel) -> None:
    """Into `spare`: the mean `light` of five pixels in a line, if they lie on one surface."""
    shot, row, column = pixel
    _, rows, columns = film.offset.shape
    normal, offset = _load(film.normal, pixel), film.offset[pixel]
    total, weights = _load(film.light, pixel), 1.0
    for tap in range(-2, 3):
        tap_row, tap_column = row + tap * down, column + tap * across
        if tap == 0 or not 0 <= tap_row < rows:
            continue
        # A negative column wraps round by itself.
        other = shot, tap_row, tap_column - columns if tap_column >= columns else tap_column
        alike = dot(normal, _load(film.normal, other))
        tolerance = 0.008 + 3.0 * (1.0 - alike) + (0.3 if alike < 0.99999 else 0.0)  # if curved
        if abs(offset - film.offset[other]) < tolerance:
            weight = (0.85 if tap & 1 else 0.5) * saturate(8.0 * alike - 7.0)
            total = step(total, _load(film.light, other), weight)
            weights += weight
    _store(film.spare, pixel, scale(total, 1.0 / weights))
