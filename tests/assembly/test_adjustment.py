"""Cameras and walls adjusted together, cameras at other heights, and the scale."""

import math
from dataclasses import replace

import numpy as np
import pytest

from floorplan.assembly.least_squares import ResidualBlock, gauss_newton, solve_least_squares
from floorplan.assembly.parameters import DEFAULTS
from floorplan.assembly.poses.heights import relative_heights, rescaled_layout, rescaled_match
from floorplan.assembly.poses.photometric import photometric_consistency
from floorplan.assembly.poses.scale import estimate_scale
from floorplan.assembly.views import View
from floorplan.assembly.walls.bundle_adjustment import bundle_adjusted
from floorplan.core.geometry import Pose
from floorplan.frontend.door_heights import door_tops
from floorplan.photos.preparing import thumbnail
from floorplan.pipeline import assemble
from tests.support import homes
from tests.support.homes import CAMERAS, HEIGHT, all_matches, assert_close, layout_at, observed

LAYOUTS = [layout_at(pose) for pose in CAMERAS]


def photograph(camera, colour, height=HEIGHT):
    """The known home's walls, each point in `colour(x, y, z)`."""
    depth = homes.depths(homes.OPEN_FLOOR, camera, 1024)
    x, y = camera.apply(depth[:, None] * homes.direction(homes.column_bearings(1024))).T
    z = height + depth * np.tan((0.5 - (np.arange(512)[:, None] + 0.5) / 512) * math.pi)
    return np.repeat(np.broadcast_to(colour(x, y, z), z.shape)[..., None], 3, 2).astype(np.uint8)


def test_least_squares_ignores_an_outlier():
    readings = np.array([[1.0], [1.1], [0.9], [30.0]])
    term = ResidualBlock(np.zeros((4, 1), int), lambda x: (x - readings) / 0.1, loss_scale=4)
    assert solve_least_squares(np.zeros(1), [term]) == pytest.approx([1], abs=0.01)


def test_gauss_newton_stops_once_it_has_converged():
    visited = []
    root = gauss_newton(np.array([3.0]), lambda x: visited.append(x) or (x**2 - 2) / (2 * x))
    assert (root.item(), len(visited)) == (pytest.approx(2**0.5), 4)


def test_shared_walls_bring_cameras_back_and_a_slanted_wall_stays():
    noise = np.random.default_rng(1).normal(0, [0.02, 0.02, 0.006], (5, 3))
    views = {
        k: View(LAYOUTS[k], Pose(*(p.vector + noise[k])), HEIGHT) for k, p in enumerate(CAMERAS)
    }
    poses = [
        view.floor_from_camera for view in bundle_adjusted(views, [], HEIGHT, DEFAULTS).values()
    ]
    for pose, true in zip(poses, CAMERAS, strict=True):
        assert_close(poses[0].inverse() @ pose, CAMERAS[0].inverse() @ true, 0.006, 0.08)
    assert homes.fused(poses, LAYOUTS).rooms[0].outline.area == pytest.approx(
        homes.LIVING.area, 0.005
    )


@pytest.mark.parametrize("heights", [[1, 1, 0.7, 1, 1], [1.2, 1, 1, 0.8, 1], [1] * 5])
def test_cameras_at_other_heights(heights):
    layouts = [rescaled_layout(each, 1 / h) for each, h in zip(LAYOUTS, heights, strict=True)]
    matches = [rescaled_match(match, 1 / np.array(heights)) for match in all_matches()]
    [floor] = assemble(observed(layouts, matches), HEIGHT).floors
    assert [c.height / HEIGHT for c in floor.cameras] == pytest.approx(heights, rel=0.01)
    assert floor.area == pytest.approx(homes.LIVING.area + homes.BEDROOM.area, rel=0.01)
    assert [room.ceiling for room in floor.rooms] == pytest.approx([homes.CEILING] * 2, rel=0.01)


def test_a_low_ceiling_alone_is_no_raised_camera():
    layouts = [*LAYOUTS[:3], replace(LAYOUTS[3], ceiling=2.1 / HEIGHT), LAYOUTS[4]]
    assert relative_heights(layouts, all_matches(), DEFAULTS.poses).tolist() == [1] * 5


def test_the_top_of_a_doors_casing_is_measured():
    picture = photograph(
        CAMERAS[2], lambda x, y, z: np.select([z < 2.03, z < 2.11], [90, 240], 170)
    )
    assert np.multiply(door_tops(picture, LAYOUTS[2]), HEIGHT) == pytest.approx([2.11], abs=0.01)
    assert door_tops(np.full_like(picture, 200), LAYOUTS[2]) == ()


def test_doors_correct_the_networks_scale_and_narrow_it():
    guessed = [replace(layout, camera_height=1.07 * HEIGHT, roles=None) for layout in LAYOUTS]
    alone = estimate_scale(guessed, DEFAULTS)
    helped = estimate_scale(
        [replace(each, door_tops=(2.1 / HEIGHT,) * 3) for each in guessed], DEFAULTS
    )
    assert alone.camera_height > 1.05 * HEIGHT
    assert helped.camera_height == pytest.approx(HEIGHT, rel=0.02)
    agreed = [
        replace(each, camera_height=HEIGHT, door_tops=(2.1 / HEIGHT,) * 3) for each in guessed
    ]
    assert estimate_scale(agreed, DEFAULTS).uncertainty < min(helped.uncertainty, alone.uncertainty)
    assert ("doors" in helped.cues, "doors" in alone.cues) == (True, False)


def test_tall_doors_of_the_usual_width_leave_the_truth_within_twice_the_uncertainty():
    tall = [
        replace(each, camera_height=0.93 * HEIGHT, door_tops=(2.35 / HEIGHT,) * 3)
        for each in LAYOUTS
    ]
    scale = estimate_scale(
        tall, replace(DEFAULTS, poses=replace(DEFAULTS.poses, usual_door_width=0.9))
    )
    assert "door widths" in scale.cues
    assert abs(math.log(scale.camera_height / HEIGHT)) < 2 * scale.uncertainty


def test_rooms_of_one_shape_and_other_looks_are_told_apart():
    def seen(k, wallpaper):
        picture = photograph(CAMERAS[k], lambda x, y, z: 128 + 80 * np.sin(wallpaper * (x + y) + z))
        return replace(LAYOUTS[k], thumbnail=thumbnail(picture))

    a_from_b = (CAMERAS[1].inverse() @ CAMERAS[2]).scaled(1 / HEIGHT)
    assert photometric_consistency(seen(1, 3), seen(2, 3), a_from_b, DEFAULTS.poses) > 0.9
    assert photometric_consistency(seen(1, 3), seen(2, 5), a_from_b, DEFAULTS.poses) < 0.3
    assert photometric_consistency(seen(1, 3), seen(2, 3), Pose(40, 0), DEFAULTS.poses) is None


def test_a_lower_camera_sees_the_same_wall():
    def seen(k, height):
        picture = photograph(CAMERAS[k], lambda x, y, z: 128 + 80 * np.sin(x + y + 9 * z), height)
        own = rescaled_layout(LAYOUTS[k], HEIGHT / height)
        return rescaled_layout(replace(own, lens=1, thumbnail=thumbnail(picture)), height / HEIGHT)

    a_from_b = (CAMERAS[1].inverse() @ CAMERAS[2]).scaled(1 / HEIGHT)
    assert photometric_consistency(seen(1, 1.5), seen(2, 1.2), a_from_b, DEFAULTS.poses) > 0.9
