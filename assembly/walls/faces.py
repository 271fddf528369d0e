"""Merges all views' segments into wall faces, each face once. Lengths are in metres."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from shapely import LineString, Polygon

from floorplan.assembly.axes import QUARTER_TURN
from floorplan.assembly.dimensions import MIN_THICKNESS
from floorplan.assembly.views import View
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.assembly.walls.segments import Segment, find_segments
from floorplan.core.geometry import Floats, direction, right_of, weighted_mean, wrap


@dataclass(frozen=True, eq=False)
class Face:
    """One side of a straight wall."""

    bearing: float  # radians, of its normal, which points into the room
    offset: float  # of its line, along the normal
    segments: tuple[Segment, ...]

    @classmethod
    def fitted(cls, segments: tuple[Segment, ...]) -> Face:
        weights = np.array([segment.weight for segment in segments])
        bearing = segments[0].bearing
        if _is_slanted(bearing):
            turns = wrap([segment.bearing - bearing for segment in segments])
            bearing += float(weighted_mean(turns, weights))
        offsets = [segment.middle for segment in segments] @ direction(bearing)
        return cls(bearing, float(weighted_mean(offsets, weights)), segments)

    @cached_property
    def normal(self) -> Floats:
        return direction(self.bearing).round(12)

    @cached_property
    def along(self) -> Floats:
        return right_of(self.normal)

    @cached_property
    def spans(self) -> Floats:
        """[segments, 2]: from where to where along it each segment lies."""
        return np.sort([segment.ends for segment in self.segments] @ self.along)

    @cached_property
    def weight(self) -> float:
        return sum(segment.weight for segment in self.segments)

    @property
    def error(self) -> float:
        """Of its surest segment."""
        return self.segments[0].error

    @cached_property
    def ends(self) -> Floats:
        """[2, 2], with the room on their left."""
        return self.offset * self.normal + np.outer(
            [self.spans.min(), self.spans.max()], self.along
        )

    @property
    def is_slanted(self) -> bool:
        return _is_slanted(self.bearing)

    def opposes(self, other: Face) -> bool:
        """Whether it looks exactly the other way."""
        return abs(math.remainder(self.bearing - other.bearing - math.pi, math.tau)) < 1e-9

    def line(self, extension: float = 0.0) -> LineString:
        return LineString(self.ends + np.outer([-extension, extension], self.along))

    def overlap(self, ends: Floats) -> float:
        """The most that the line between `ends` [2, 2] runs beside one segment; negative: a gap."""
        low, high = sorted((ends @ self.along).tolist())
        return max(min(stop, high) - max(start, low) for start, stop in self.spans.tolist())

    def beside(self, other: Face) -> float:
        """The most that one of its segments runs beside one of the other's."""
        return max(self.overlap(segment.ends) for segment in other.segments)


def slab(ends: Floats, thickness: float = MIN_THICKNESS) -> Polygon:
    """The wall behind a face that runs between `ends` [2, 2] with the room on its left."""
    behind = right_of(ends[1] - ends[0]) * thickness / math.dist(*ends)
    return Polygon([*ends, *(ends[::-1] + behind)])


def find_faces(views: Iterable[View], params: WallParameters) -> list[Face]:
    return merge_segments(find_segments(list(views), params), params)


def merge_segments(segments: Iterable[Segment], params: WallParameters) -> list[Face]:
    """The surest segments found the faces; each of the rest joins the one that it fits best."""
    ranked = sorted(segments, key=lambda segment: -segment.weight)
    faces: list[Face] = []
    lines = np.zeros((len(ranked), 3))  # of the faces: a normal, and the offset along it
    for segment in ranked:
        near = _within_reach(lines[: len(faces)], segment, params)
        misfits = [(_misfit(faces[k], segment, params), k) for k in near]
        misfit, best = min(misfits, default=(math.inf, 0))
        if misfit <= 1:
            faces[best] = Face.fitted((*faces[best].segments, segment))
        else:
            best = len(faces)
            faces.append(Face.fitted((segment,)))
        lines[best] = *faces[best].normal, faces[best].offset
    return _thickened(faces, params)


def _within_reach(lines: Floats, segment: Segment, params: WallParameters) -> list[int]:
    """The faces, of `lines` [n, 3], that look the segment's way and lie near it or may hide it."""
    normals, offsets = lines[:, :2], lines[:, 2]
    ahead = normals @ segment.middle - offsets
    from_camera = abs(normals @ (segment.view.position - segment.middle))
    is_near = abs(ahead) <= np.maximum(params.max_apart, params.max_overshoot * from_camera)
    is_parallel = normals @ direction(segment.bearing) >= math.cos(params.same_direction)
    return np.flatnonzero(is_near & is_parallel).tolist()


def _is_slanted(bearing: float) -> bool:
    return abs(math.remainder(bearing, QUARTER_TURN)) > 1e-9


def _misfit(face: Face, segment: Segment, params: WallParameters) -> float:
    """At most 1 where the segment may be a view of the face, which looks the same way."""
    ahead = float(segment.middle @ face.normal) - face.offset
    apart = abs(ahead)
    if apart > params.max_apart:
        return 1 if ahead < 0 and _hides(face, segment, params) else math.inf
    overlap = face.overlap(segment.ends)
    if overlap < -params.max_gap:
        return math.inf
    if overlap < -0.2:
        return apart / params.same_face
    sigma = math.hypot(segment.error, face.error)
    return apart / min(params.max_apart, params.same_face + 2 * sigma)


def _hides(face: Face, segment: Segment, params: WallParameters) -> bool:
    """Whether a segment could be seen only through the face: it is that face, put too far off."""
    camera = segment.view.position
    to_face = camera @ face.normal - face.offset
    shares = to_face / ((camera - segment.ends) @ face.normal)
    if not shares.min() > 1 - params.max_overshoot:
        return False
    crossing = camera + shares[:, None] * (segment.ends - camera)
    return face.overlap(crossing) > 0.6 * math.dist(*crossing)


def _thickened(faces: list[Face], params: WallParameters) -> list[Face]:
    """Parts the two faces of any wall that came out too thin. The less sure one gives way."""
    walls = [
        (i, j)
        for (i, one), (j, other) in combinations(enumerate(faces), 2)
        if one.opposes(other)
        and abs(one.offset + other.offset)
        < params.max_crossing + min(params.max_crossing, one.error + other.error)
        and one.beside(other) > 0.2
    ]
    offsets = [face.offset for face in faces]
    for i, j in walls * 3:  # a face may back several others
        lacking = max(0.0, MIN_THICKNESS - offsets[i] - offsets[j])
        share = faces[j].weight / (faces[i].weight + faces[j].weight)
        offsets[i] += lacking * share
        offsets[j] += lacking * (1 - share)
    return [replace(face, offset=offset) for face, offset in zip(faces, offsets, strict=True)]
