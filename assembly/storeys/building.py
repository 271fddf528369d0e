"""Groups of rooms to a home: which are its storeys, in what order, and in which one frame."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

import shapely

from floorplan.assembly.axes import QUARTER_TURN
from floorplan.assembly.parameters import Parameters
from floorplan.assembly.storeys.flights import with_flights
from floorplan.assembly.storeys.overlay import Stand, stacked, wall_to_wall
from floorplan.assembly.storeys.parameters import StoreyParameters
from floorplan.assembly.storeys.resection import Body, resect
from floorplan.core.floor_names import FloorName, numbered
from floorplan.core.geometry import Pose, wrap
from floorplan.core.plan import Camera, Floor, RoomKind, StackedBy
from floorplan.core.tour import ObservedTour

BASEMENT = "Basement"


def build_home(
    groups: Sequence[Floor],
    tour: ObservedTour,
    known: Mapping[str, FloorName],
    usual_height: float,
    params: Parameters,
) -> list[Floor]:
    """Takes groups from the largest down. Gives the storeys from the bottom up, then the rest."""
    groups = list(groups)
    tied: dict[int, Stand] = {}
    for stands in resect(tour, groups, params):
        levels = _levels(stands, params.storeys)
        for k, cameras in _stair_cameras(stands, levels, params.storeys).items():
            groups[k] = replace(groups[k], cameras=groups[k].cameras + cameras)
        if len(levels) > max(1, len(tied)):
            tied = levels
    names = [next(filter(None, (known.get(c.file) for c in g.cameras)), None) for g in groups]
    order = _order(groups, names, tied, bool(tour.on_stairs), params.storeys)

    measured = [tied[k].elevation for k in order if k in tied]
    if measured == sorted(measured) and len(measured) > 1:  # or else the user knows better
        for k in tied.keys() & order:
            groups[k] = _set_on(groups[k], _squared(tied[k], groups[k], params.storeys), "stairs")
    storeys = [groups[k] for k in order]
    if len(storeys) > 1:
        storeys = [
            _set_on(floor, stand, floor.stacked_by or "walls")
            for floor, stand in zip(storeys, stacked(storeys), strict=True)
        ]
    shift = Pose()
    for k in range(1, len(storeys)):
        shift @= wall_to_wall(storeys[k - 1], storeys[k].moved(shift), params.storeys)
        storeys[k] = storeys[k].moved(shift)
    storeys = with_flights(storeys, usual_height, params.storeys)
    texts = _names(storeys, [names[k] for k in order], params.storeys)
    apart = [
        (g, f" ({n.text})" if (n := names[k]) else "")
        for k, g in enumerate(groups)
        if k not in order
    ]
    return [replace(f, name=text, joined=True) for f, text in zip(storeys, texts, strict=True)] + [
        replace(group, name=f"Unjoined group {number}{where}", joined=False)
        for number, (group, where) in enumerate(apart, 1)
    ]


def _levels(stands: Mapping[Body, Stand], params: StoreyParameters) -> dict[int, Stand]:
    """The floors among `stands`, less each that is level with a larger one."""
    levels: dict[int, Stand] = {}
    for k in sorted(body for body in stands if isinstance(body, int)):
        gaps = [abs(stands[k].elevation - other.elevation) for other in levels.values()]
        if min(gaps, default=params.min_rise) >= params.min_rise:
            levels[k] = stands[k]
    return levels


def _stair_cameras(
    stands: Mapping[Body, Stand], levels: Mapping[int, Stand], params: StoreyParameters
) -> dict[int, tuple[Camera, ...]]:
    """Each in the frame of the highest floor that it sees across. One below them all has none."""
    cameras: dict[int, tuple[Camera, ...]] = dict.fromkeys(levels, ())
    for file, lens in stands.items():
        above = {k: lens.elevation - stand.elevation for k, stand in levels.items()}
        seen = [k for k in above if above[k] > params.min_lens]
        if isinstance(file, str) and seen:
            k = min(seen, key=above.__getitem__)
            pose = levels[k].home_from_floor.inverse() @ lens.home_from_floor
            cameras[k] += (Camera(file, pose, above[k], on_stairs=True),)
    return cameras


def _order(
    groups: Sequence[Floor],
    names: Sequence[FloorName | None],
    tied: Mapping[int, Stand],
    shot_on_stairs: bool,
    params: StoreyParameters,
) -> list[int]:
    """The groups that are storeys, from the bottom up."""
    has_stairs = shot_on_stairs or any(group.stairs for group in groups)
    named = {name: k for k, name in reversed(list(enumerate(names))) if name}
    unnamed = [
        k
        for k, group in enumerate(groups)
        if not names[k]
        and (k == 0 or k in tied or (has_stairs and _is_storey(group, groups[0], params)))
    ]
    if named:
        taken = {name.text.casefold() for name in named}
        unnamed.sort(key=lambda k: tied[k].elevation if k in tied else 0)
        named |= zip(_free_names(taken), unnamed, strict=False)
        guessed = [named[name] for name in sorted(named)]
    else:
        ground = next((k for k in unnamed if _has(groups[k], "kitchen")), 0)
        below = [k for k in unnamed if _is_basement(groups[k], groups[ground], params)]
        guessed = list(dict.fromkeys([*below, ground, *unnamed]))
    # What is measured overrules what is guessed, but not what the user named.
    free = [k for k in guessed if k in tied]
    if len({names[k] for k in free} - {None}) > 1 or not free:
        return guessed
    first = guessed.index(free[0])
    rest = [k for k in guessed if k not in tied]
    return [*rest[:first], *sorted(free, key=lambda k: tied[k].elevation), *rest[first:]]


def _names(
    storeys: Sequence[Floor], given: Sequence[FloorName | None], params: StoreyParameters
) -> list[str]:
    taken = {name.text.casefold() for name in given if name}
    texts = [name and name.text for name in given]
    may_be_basement = len(storeys) > 1 and not texts[0] and BASEMENT.casefold() not in taken
    if may_be_basement and _is_basement(storeys[0], storeys[1], params):
        texts[0] = BASEMENT
    free = _free_names(taken)
    return [text or next(free).text for text in texts]


def _free_names(taken: set[str]) -> Iterator[FloorName]:
    return (name for name in map(numbered, count(1)) if name.text.casefold() not in taken)


def _is_storey(group: Floor, largest: Floor, params: StoreyParameters) -> bool:
    """In a home with stairs. Two groups that saw one flight from the same end would have joined."""
    is_large = (
        len(group.cameras) >= params.min_cameras
        and group.area > params.min_area_share * largest.area
    )
    return is_large or bool(group.stairs and largest.stairs)


def _has(floor: Floor, kind: RoomKind) -> bool:
    return any(room.kind == kind for room in floor.rooms)


def _is_basement(floor: Floor, ground: Floor, params: StoreyParameters) -> bool:
    """It has far less glass in its outer walls than the ground floor, and no kitchen or garage."""

    def glazed(each: Floor) -> float:
        return sum(w.line.length for w in each.windows) / each.walls.convex_hull.length

    is_dark = glazed(floor) < params.basement_windows * glazed(ground)
    return is_dark and not (_has(floor, "kitchen") or _has(floor, "garage"))


def _squared(stand: Stand, floor: Floor, params: StoreyParameters) -> Stand:
    """Turned by whole quarters if it nearly is, about its stairs."""
    pose = stand.home_from_floor
    skew = float(wrap(pose.heading, QUARTER_TURN))
    if abs(skew) > params.max_skew:
        return stand
    shots = [camera.point for camera in floor.cameras if camera.on_stairs]
    near = shapely.union_all([*shots, *(flight.outline for flight in floor.stairs)] or floor.walls)
    pivot = Pose(*near.centroid.coords[0])
    return replace(stand, home_from_floor=pose @ pivot @ Pose(heading=-skew) @ pivot.inverse())


def _set_on(floor: Floor, stand: Stand, by: StackedBy) -> Floor:
    return replace(floor.moved(stand.home_from_floor), elevation=stand.elevation, stacked_by=by)
