"""Places shots on stairs by their sightlines, and through them the other storeys. In metres.

A body is a rigid group of cameras: a fused floor, or one shot on stairs. From a first body, the one
with the best supported place is added, until none has enough. A sightline lacks its length, which
comes from a room's layout, or from points that earlier sightlines have triangulated.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from floorplan.assembly.least_squares import ResidualBlock, prior, solve_least_squares
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.poses.baselines import (
    Baseline,
    Ranges,
    baseline,
    ranges_in_room,
    triangulated,
)
from floorplan.assembly.storeys.overlay import BETWEEN_FLOORS, Stand
from floorplan.assembly.storeys.parameters import StoreyParameters
from floorplan.core.constraints import Constraints
from floorplan.core.geometry import Floats, Pose, turned, wrap
from floorplan.core.observations import Sightline
from floorplan.core.plan import Camera, Floor, Unplaced
from floorplan.core.tour import ON_STAIRS, ObservedTour

type Body = int | str  # a floor's index, or the file of a shot on stairs


@dataclass(frozen=True, eq=False)
class _Link:
    line: Sightline
    bodies: tuple[Body, Body]
    cameras: tuple[Camera, Camera]  # each in its body's frame


def with_stair_shots(
    tour: ObservedTour, constraints: Constraints, params: StoreyParameters
) -> ObservedTour:
    """A doubtful shot that overlaps no room is on stairs too, if it sights one that is."""
    sighted = {
        file
        for pair, line in tour.sightlines.items()
        for file in pair
        if line.support >= params.min_support and not set(pair).isdisjoint(tour.on_stairs)
    }
    moved = [
        file
        for file, layout, overlap in zip(tour.files, tour.layouts, tour.overlap, strict=True)
        if layout.may_be_on_stairs and not (overlap > params.max_room_overlap).any()
        if file in sighted and file not in constraints.wanted
    ]
    if len(moved) == len(tour.files):
        return tour
    rooms = tour.only(set(tour.files).difference(moved))
    unplaced = [*tour.unplaced, *(Unplaced(file, ON_STAIRS) for file in moved)]
    return replace(rooms, unplaced=unplaced, sightlines=tour.sightlines)


def resect(
    tour: ObservedTour, floors: Sequence[Floor], params: Parameters
) -> list[dict[Body, Stand]]:
    """Sets of bodies, each in the frame of its first floor. Every floor is in one."""
    owners: dict[str, tuple[Body, Camera]] = {f: (f, Camera(f, Pose(), 0)) for f in tour.on_stairs}
    owners |= {c.file: (k, c) for k, floor in enumerate(floors) for c in floor.cameras}
    links = [
        _Link(line, (owners[a][0], owners[b][0]), (owners[a][1], owners[b][1]))
        for (a, b), line in tour.sightlines.items()
        if a in owners and b in owners and {a, b}.intersection(tour.on_stairs)
    ]
    sets: list[dict[Body, Stand]] = []
    for first in range(len(floors)):
        if not any(first in stands for stands in sets):
            sets.append(_Survey(tour, floors, links, first, params).grown())
            links = [link for link in links if sets[-1].keys().isdisjoint(link.bodies)]
    return sets


class _Survey:
    def __init__(
        self,
        tour: ObservedTour,
        floors: Sequence[Floor],
        links: list[_Link],
        first: Body,
        params: Parameters,
    ) -> None:
        self.links, self.poses, self.params = links, params.poses, params.storeys
        self.floors = floors
        self.layouts = dict(zip(tour.files, tour.layouts, strict=True))
        self.states: dict[Body, Floats] = {first: np.zeros(4)}  # x, y, z and heading
        self.lengths: dict[_Link, Baseline | None] = {}  # of the links that hold it together

    def grown(self) -> dict[Body, Stand]:
        while best := max(self._proposals(), key=lambda each: each[0], default=None):
            _, body, self.states[body], links = best
            self.lengths |= {link: self._length(link) for link in links}
            self._adjust()
        return {body: Stand(Pose(x, y, turn), z) for body, (x, y, z, turn) in self.states.items()}

    def _proposals(self) -> Iterator[tuple[int, Body, Floats, list[_Link]]]:
        """For each link that leads to a new body: the support, the body's state, and who agrees."""
        params = self.params
        leading = [link for link in self.links if len(self.states.keys() & link.bodies) == 1]
        for link in leading:
            length = self._length(link)
            if length is None or length.length > params.max_length:
                continue
            [body] = set(link.bodies) - self.states.keys()
            states = self.states | {body: self._state_by(link, length.length)}
            agreed = [each for each in leading if body in each.bodies and self._fits(each, states)]
            support = params.chance_support + sum(
                each.line.support - params.chance_support for each in agreed
            )
            if support >= params.min_support:
                yield support, body, states[body], agreed

    def _state_by(self, link: _Link, length: float) -> Floats:
        """Of the link's new body."""
        old = int(link.bodies[1] in self.states)
        step = np.append(length * link.line.direction, link.line.heading)
        lens = _composed(self.states[link.bodies[old]], _lens(link.cameras[old]))
        return _composed(
            _composed(lens, _inverse(step) if old else step), _inverse(_lens(link.cameras[1 - old]))
        )

    def _step(self, link: _Link, states: Mapping[Body, Floats]) -> Floats:
        """[4]: b's lens in a's frame."""
        a, b = (
            _composed(states[body], _lens(c))
            for body, c in zip(link.bodies, link.cameras, strict=True)
        )
        return _composed(_inverse(a), b)

    def _fits(self, link: _Link, states: Mapping[Body, Floats]) -> bool:
        step, params = self._step(link, states), self.params
        ahead = max(0, float(step[:3] @ link.line.direction))
        aside = math.dist(step[:3], ahead * link.line.direction)
        is_parallel = abs(wrap(step[3] - link.line.heading)) < params.max_turn
        return bool(is_parallel and aside < params.max_aside + params.max_aside_share * ahead)

    def _length(self, link: _Link) -> Baseline | None:
        (a, b), line = link.cameras, link.line
        return baseline(
            line, (self._ranges(a, line.rays_a), self._ranges(b, line.rays_b)), self.poses
        )

    def _ranges(self, camera: Camera, rays: Floats) -> Ranges:
        """By its room, and by the best of the held links that share each point."""
        found = Ranges(np.zeros(len(rays)), np.full(len(rays), np.inf))
        if camera.file in self.layouts:
            return ranges_in_room(rays, self.layouts[camera.file], camera.height)
        for link in self.lengths:
            if camera in link.cameras:
                side = link.cameras.index(camera)
                cosines = rays @ (link.line.rays_a, link.line.rays_b)[side].T
                unit, same = triangulated(link.line, self.poses)[side], cosines.argmax(1)
                better = (cosines.max(1) > 1 - 1e-8) & (unit.errors[same] < found.errors)
                log = np.log(np.linalg.norm(self._step(link, self.states)[:3]))
                found.logs[better] = unit.logs[same][better] + log
                found.errors[better] = unit.errors[same][better]
        return found

    def _adjust(self) -> None:
        """Moves the bodies, and the floor cameras' lenses up or down, to fit all held links."""
        bodies, links = list(self.states), list(self.lengths)
        cameras = list({camera: None for link in links for camera in link.cameras})
        states = np.arange(4 * len(bodies)).reshape(-1, 4)
        lifts = states.size + np.arange(len(cameras))
        unknowns = np.array(
            [
                [
                    np.append(states[bodies.index(b)], lifts[cameras.index(c)])
                    for b, c in zip(link.bodies, link.cameras, strict=True)
                ]
                for link in links
            ]
        ).reshape(-1, 10)
        lenses = np.array([list(map(_lens, link.cameras)) for link in links])
        directions = np.array([link.line.direction for link in links])
        headings = np.array([link.line.heading for link in links])
        unknown = Baseline(1, math.inf)
        lengths, errors = np.array(
            [[b.length, b.error] for b in (each or unknown for each in self.lengths.values())]
        ).T

        def steps(x: Floats) -> tuple[Floats, Floats]:
            x = x.reshape(-1, 2, 5)
            both = _composed(x[..., :4], lenses + x[..., 4:] * [0, 0, 1, 0])
            step = _composed(_inverse(both[:, 0]), both[:, 1])
            return step, np.linalg.norm(step[:, :3], axis=1, keepdims=True).clip(1e-3)

        def off_line(x: Floats) -> Floats:
            (step, length), sigma = steps(x), self.poses.sightline_sigma
            aside = (step[:, :3] - length * directions) / (
                self.poses.sightline_shift + sigma * length
            )
            return np.column_stack([aside, wrap(step[:, 3] - headings) / sigma])

        def off_length(x: Floats) -> Floats:
            return np.log(steps(x)[1] / lengths[:, None]) / errors[:, None]

        scale = self.params.loss_scale
        blocks = [ResidualBlock(unknowns, each, scale) for each in (off_line, off_length)]
        on_floor = np.array([camera.file in self.layouts for camera in cameras])
        blocks += [
            prior(np.append(states[0], lifts[~on_floor]), 0, 1e-4),
            prior(lifts[on_floor], 0, self.params.lens_sigma, scale),
            self._under_ceilings(dict(zip(bodies, states[:, 2], strict=True))),
        ]
        start = np.concatenate([*self.states.values(), np.zeros(len(cameras))])
        self.states = dict(zip(bodies, solve_least_squares(start, blocks)[states], strict=True))

    def _under_ceilings(self, elevations: Mapping[Body, int]) -> ResidualBlock:
        """A storey lies just over the ceiling below. One sightline's length may be half out, and
        a split level is too far from that to count. `elevations` are the unknowns' indices."""
        pairs, usual = [], []
        for lower, upper in permutations((k for k in self.states if isinstance(k, int)), 2):
            rise = self.floors[lower].ceiling + BETWEEN_FLOORS
            measured = self.states[upper][2] - self.states[lower][2]
            if abs(measured / rise - 1) < self.params.max_rise_error:
                pairs.append([elevations[lower], elevations[upper]])
                usual.append([rise])
        return ResidualBlock(
            np.array(pairs, int), lambda x: (np.diff(x) - usual) / self.params.rise_sigma
        )


def _lens(camera: Camera) -> Floats:
    return np.insert(camera.floor_from_camera.vector, 2, camera.height)


def _composed(first: Floats, second: Floats) -> Floats:
    """Of motions [..., 4], as `Pose.__matmul__` with a height."""
    return first + np.concatenate([turned(second[..., :2], first[..., 3]), second[..., 2:]], -1)


def _inverse(motion: Floats) -> Floats:
    return -np.concatenate([turned(motion[..., :2], -motion[..., 3]), motion[..., 2:]], -1)
