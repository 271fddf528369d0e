import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from floorplan.core.calibration import Calibration
from floorplan.core.plan import Camera
from floorplan.core.progress import untracked
from floorplan.models.calibration_file import is_calibrated, read_calibration, write_calibration
from floorplan.models.files import SHIPPED
from floorplan.models.inference.predictor import Predictor
from floorplan.training.calibrating import EVEN_LOGIT, Surveyed, _with_overlap, calibrate
from tests.support import homes
from tests.support.commands import run, succeed
from tests.support.pictures import pixels_of
from tests.support.zind_homes import write_home


@pytest.fixture
def weights(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "weights", ignore=shutil.ignore_patterns("*.json"))


def surveyed(error=1.0):
    """The known home, by a network whose guess of height is off."""
    layouts = [
        replace(homes.layout_at(pose), camera_height=homes.HEIGHT * error) for pose in homes.CAMERAS
    ]
    tour = homes.observed(layouts, homes.all_matches())
    truth = {f"{k}.jpg": (0, Camera("", p, homes.HEIGHT)) for k, p in enumerate(homes.CAMERAS)}
    return Surveyed(tour, truth)


def test_the_shipped_weights_are_calibrated():
    assert is_calibrated(SHIPPED)


def test_the_fit_takes_a_shift_out_of_the_logits():
    def two_floors(shift, seed):
        """The network is right about four pairs in five."""
        home, floors = surveyed(), np.array([0, 0, 0, 1, 1])
        noise = np.triu(np.random.default_rng(seed).normal(0, 2, (5, 5)), 1)
        overlap = np.where(np.equal.outer(floors, floors), 2, -2) + noise + noise.T + shift
        cameras = {f: (floors[int(f[0])], camera) for f, (_, camera) in home.cameras.items()}
        return Surveyed(replace(home.tour, overlap=overlap, matches=[]), cameras)

    evens = []
    for shift in 0, 2:
        found = _with_overlap(Calibration(), [two_floors(shift, k) for k in range(60)])
        evens.append((EVEN_LOGIT - found.overlap_shift) / found.overlap_slope)
    assert evens[1] - evens[0] == pytest.approx(2, abs=0.2)


def test_a_poor_cue_of_scale_gets_a_wide_error():
    found, _ = calibrate([surveyed(error=1.2), surveyed(error=1 / 1.2)] * 6, 0.98, 0, untracked)
    assert found.cue_sigmas["the network"][0] == pytest.approx(0.181, abs=0.01)
    assert found.cue_sigmas["ceilings"] == Calibration().cue_sigmas["ceilings"]


def test_the_command_stores_its_fit_with_the_weights(weights, tmp_path):
    assert read_calibration(weights) == Calibration()
    [before] = Predictor(weights).encode([pixels_of()])
    home = write_home(tmp_path / "home", homes.CAMERAS[:3])
    succeed("train", "calibrate", "--weights", weights, "--data", home, "--depth-factor", 1.05)
    assert json.loads((weights / "calibration.json").read_text())["fitted_on"].startswith("1 home")
    [after] = Predictor(weights).encode([pixels_of()])
    assert after.layout.room.depth == pytest.approx(1.05 * before.layout.room.depth)


def test_a_calibration_of_other_weights_is_not_used(weights, caplog):
    write_calibration(weights, Calibration(min_odds=5), "")
    assert read_calibration(weights).min_odds == 5
    (weights / "doors.safetensors").unlink()
    assert read_calibration(weights) == Calibration()
    assert "is for other weights" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "Give the --weights"), (["--precision", 98], "--precision is from 0.5")],
)
def test_bad_options_are_refused(options, message):
    assert message in run("train", "calibrate", *options).stderr
