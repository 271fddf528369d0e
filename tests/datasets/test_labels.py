"""Co-visibility through doors, its cache, and augmentation."""

import math
import os
import pickle
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import torch

from floorplan.core.geometry import Pose, column_bearings, direction, wrap
from floorplan.core.observations import Role
from floorplan.datasets import augment
from floorplan.datasets.augment import Augmentation, rolled
from floorplan.datasets.choices import Split
from floorplan.datasets.covisibility import shared_columns
from floorplan.datasets.doors.crops import DoorLabeller, door_crop
from floorplan.datasets.echo import mirrored
from floorplan.datasets.folders import open_zind
from floorplan.datasets.generated.shoots import training_shoot
from floorplan.datasets.labels import PairChoice, layout_targets
from floorplan.datasets.shots import Outline, Shot
from floorplan.datasets.zind import tours as zind_tours
from floorplan.models.networks.targets import Batch
from floorplan.models.projection import EQUIRECTANGULAR, SQUEEZED
from tests.support import homes
from tests.support.zind_homes import write_home

COLUMNS = 720
LIVING, BEDROOM = Pose(4.6, 1.05, 2.0), Pose(7.6, 1.05, -2.7)  # in line with the door


def labelled(folder):
    dataset = open_zind(folder, Split.TEST, judge=DoorLabeller(None, torch.device("cpu")))
    [tour] = dataset.walk(dataset.homes)
    return tour


def test_a_loader_process_gets_the_labels_without_the_classifier(tmp_path):
    def edit(panos, _):
        for pano in panos.values():
            del pano["layout_complete"]["doors_open"]

    folder, judge = write_home(tmp_path / "h", edit=edit), DoorLabeller(None, torch.device("cpu"))
    dataset = open_zind(folder, Split.TEST, judge=judge)
    [tour] = dataset.read("h")
    assert "classifier" in vars(judge)
    sent = pickle.dumps(dataset)
    assert len(sent) < 2000
    copy = pickle.loads(sent)
    assert copy.read("h")[0].overlap == pytest.approx(tour.overlap)
    assert "classifier" not in vars(copy.judge)


def shared_points(a, b):
    covisible, _ = shared_columns(a, b, COLUMNS)
    bearings = column_bearings(COLUMNS)
    points = a.sight.cast(bearings)[0][:, None] * direction(bearings)
    return a.frame_from_camera.apply(points[covisible])


def test_sight_passes_an_open_door(tmp_path):
    shots = labelled(write_home(tmp_path / "h")).shots
    for shot in shots:
        targets, expected = layout_targets([shot]), homes.layout_at(shot.frame_from_camera)
        assert targets.depth[0, :, 1].numpy() == pytest.approx(expected.far.depth)
        assert (targets.roles[0].numpy() == expected.roles.argmax(1)).mean() > 0.98
    roles = layout_targets(shots).roles
    assert set(roles.unique().tolist()) == set(Role)


def test_two_cameras_share_what_each_sees_through_the_door(tmp_path):
    a, b = labelled(write_home(tmp_path / "h", [LIVING, BEDROOM])).shots
    covisible, match = shared_columns(a, b, COLUMNS)
    # Each sees the other's room through the door's far face: 0.9 m wide, 1.52 and 1.6 m away.
    x = shared_points(a, b)[:, 0]
    assert (x > 6.12).sum() == pytest.approx(COLUMNS * math.atan(0.45 / 1.52) / math.pi, abs=2)
    assert (x < 6).sum() > 0
    seen = b.frame_from_camera.inverse().apply(shared_points(a, b))
    assert match[covisible] == pytest.approx(np.arctan2(*seen.T))


def test_a_door_open_in_one_photograph_shares_one_side_only(tmp_path):
    a, b = labelled(write_home(tmp_path / "h", [LIVING, BEDROOM], shut_for=[1])).shots
    for points in shared_points(a, b), shared_points(b, a):
        assert len(points) > 50
        assert points[:, 0].min() > 6.12


def test_a_shut_door_shares_nothing(tmp_path):
    tour = labelled(write_home(tmp_path / "h", [LIVING, BEDROOM], shut_for=[0, 1]))
    assert tour.overlap.tolist() == [[1, 0], [0, 1]]


def test_nobody_sees_both_faces_of_a_wall():
    def before_wall(y):
        wall = Outline(np.array([[(-3, -y), (3, -y)]], float))
        return Shot("", "", Pose(0, y), 1.5, True, wall, 2.5, wall)

    assert shared_columns(before_wall(1), before_wall(2), 64)[0].sum() > 20
    assert shared_columns(before_wall(1), before_wall(-2), 64)[0].sum() == 0


def test_labels_are_cached_until_their_inputs_change(tmp_path, monkeypatch):
    made, label = [], zind_tours.label_floor
    monkeypatch.setattr(zind_tours, "label_floor", lambda *x: made.append(1) or label(*x))
    folder = write_home(tmp_path / "h")
    first, second = labelled(folder), labelled(folder)
    assert (len(made), first.overlap.tolist()) == (1, second.overlap.tolist())

    [entry] = Path(os.environ["FLOORPLAN_CACHE"]).rglob("*.npz")
    entry.write_bytes(entry.read_bytes()[:200])
    assert (labelled(folder).overlap.tolist(), len(made)) == (first.overlap.tolist(), 2)

    file = folder / "zind_data.json"
    file.write_text(file.read_text().replace('"doors_open": [true', '"doors_open": [false'))
    assert labelled(folder).overlap.sum() < first.overlap.sum()


def test_pairs_overlap_as_often_as_the_recipe_says(tmp_path):
    shots = labelled(write_home(tmp_path / "h", shut_for=range(5))).shots
    candidates, rng = list(combinations(range(5), 2)), np.random.default_rng(0)
    batches = [PairChoice(64, 1, 0.1, 0.4).targets(shots, candidates, rng) for _ in range(40)]
    overlap, weight = (
        torch.cat(p) for p in zip(*((b.overlap, b.weight) for b in batches), strict=True)
    )
    assert weight[overlap >= 0.1].sum() / weight[overlap < 0.1].sum() == pytest.approx(2.5, rel=0.2)


def test_a_batch_short_of_pairs_is_padded_with_ones_that_count_for_nothing(tmp_path):
    shots = labelled(write_home(tmp_path / "h")).shots
    pairs = PairChoice(64, 2, 0.1, 0.4).targets(shots, [(0, 1)], np.random.default_rng(0))
    assert (len(pairs.owner), pairs.weight.nonzero().ravel().tolist()) == (20, [0, 10])


def test_an_echo_has_the_labels_of_the_mirrored_home():
    def batch_of(shots):
        pairs = PairChoice(128, 3, 0.01, 1).targets(shots, candidates, np.random.default_rng(0))
        return Batch(torch.zeros(6, 3, 1, 1), None, layout_targets(shots), pairs)

    def reflected(shot):
        pose = shot.frame_from_camera
        return augment._moved(shot, Pose(-pose.x, pose.y, -pose.heading), np.diag([-1.0, 1.0]))

    shots, candidates = training_shoot(3, 6).shots, list(combinations(range(6), 2))
    echo, truth = mirrored(batch_of(shots)), batch_of(list(map(reflected, shots)))
    torch.testing.assert_close(echo.layouts, truth.layouts)
    shared = truth.pairs.covisible
    assert shared.sum() > 100
    torch.testing.assert_close(
        *(b.pairs._replace(match=b.pairs.match * shared) for b in (echo, truth))
    )


def painted(shot, projection):
    """White below the room's floor line."""
    depth, _ = shot.room.cast(column_bearings(projection.columns))
    floor = projection.dips[:, None] > np.arctan2(shot.height, depth)
    return np.repeat(255 * floor[..., None], 3, 2).astype(np.uint8)


@pytest.mark.parametrize("projection", [SQUEEZED, EQUIRECTANGULAR])
@pytest.mark.parametrize("seed", range(4))
def test_an_augmented_picture_still_shows_its_labels(tmp_path, projection, seed):
    shots = labelled(write_home(tmp_path / "h", [LIVING, BEDROOM])).shots
    changes = Augmentation(2, mirror=True).changes(shots, np.random.default_rng(seed))
    for shot, (changed, change) in zip(shots, changes, strict=True):
        picture = projection.resample(painted(shot, EQUIRECTANGULAR), change)
        assert (abs(picture - painted(changed, projection).astype(int)) > 127).mean() < 0.003
    # Both cameras still see the same walls, in one frame.
    assert len(shared_points(changes[0][0], changes[1][0])) > 20


def test_rolling_a_shot_rolls_its_labels(tmp_path):
    a, b = labelled(write_home(tmp_path / "h", [LIVING, BEDROOM])).shots
    turned = rolled(a, math.tau * 40 / 256)
    torch.testing.assert_close(
        layout_targets([turned]).depth, layout_targets([a]).depth.roll(40, 1)
    )
    (before, match), (after, same) = (shared_columns(shot, b, 256) for shot in (a, turned))
    assert after.tolist() == np.roll(before, 40).tolist()
    assert wrap(same - np.roll(match, 40)) == pytest.approx(0, abs=1e-6)


def test_a_crop_shows_its_door_squarely(tmp_path):
    shot = labelled(write_home(tmp_path / "h", [Pose(4.6, 3, 1.0)])).shots[0]
    door, (depth, side) = shot.doors[0], shot.room.cast(column_bearings(SQUEEZED.columns))
    heights = shot.height - depth * np.tan(SQUEEZED.dips)[:, None]
    leaf = (shot.room.roles[side] == Role.DOORWAY) & (heights > 0) & (heights < door.top)
    crop = door_crop(np.repeat(255 * leaf[..., None], 3, 2).astype(np.uint8), shot, door)
    rows, columns = np.nonzero(crop[..., 0] > 127)
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx(
        [16, 151, 19, 92], abs=2
    )
    assert len(rows) == pytest.approx(136 * 74, rel=0.04)


def test_stairs_are_labelled_where_they_stand_and_unknown_behind():
    square = np.array([(-5, -5), (-5, 5), (5, 5), (5, -5)], float)
    walls = Outline(np.stack([square, np.roll(square, -1, 0)], 1))
    flights = np.array([[(-0.5, 1.4), (0.5, 1.4), (0.5, 3.1), (-0.5, 3.1)]])
    shot = Shot("", "", Pose(), 1.5, True, walls, 2.5, walls, flights=flights)
    ahead, turned, unknown = layout_targets(
        [shot, rolled(shot, math.pi / 2), replace(shot, flights=None)]
    ).stairs
    # From the horizon down, the rings lie at 33, 11, 6.5, 4.5, 3.3, 2.6, 2, 1.6 and 1.2 m.
    assert ahead[:9, 32].tolist() == [-1] * 5 + [1] * 3 + [0]
    assert not ahead[:, :24].any()
    assert torch.equal(turned, ahead.roll(16, 1))
    assert (unknown == -1).all()
