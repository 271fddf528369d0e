"""The real `train` command, for a few steps at a time."""

import json
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import fields

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from floorplan.datasets import EXAMPLE
from floorplan.datasets.choices import Layout, Split
from floorplan.datasets.folders import open_dataset
from floorplan.datasets.identity import dataset_digest
from floorplan.models.calibration_file import is_calibrated
from floorplan.models.files import SHIPPED
from floorplan.models.networks import pretrained
from floorplan.models.networks.config import NetworkConfig
from floorplan.models.networks.outputs import LayoutOutput
from floorplan.models.projection import EQUIRECTANGULAR
from floorplan.models.storage import load_networks, read_file
from floorplan.training import data, loop
from floorplan.training.muon import BatchedMuon
from floorplan.training.optimisers import paper_optimisation
from floorplan.training.recipes import recipe_for
from floorplan.training.settings import Preset, Settings, Task
from floorplan.training.split_iou import split_iou
from floorplan.training.state import Record, State
from tests.support import homes
from tests.support.checkpoints import dinov2_small_checkpoint, resnet_50_checkpoint
from tests.support.commands import ROOT, figures, run, succeed
from tests.support.zind_homes import write_corner_lists, write_home

CLI = ROOT / "cli.py"


@pytest.fixture(autouse=True)
def brief_validation(monkeypatch):
    monkeypatch.setattr(data, "VALIDATION_BATCHES", 1)
    monkeypatch.setattr(loop, "VALIDATIONS", 1)


@pytest.fixture
def home(tmp_path):
    return write_home(tmp_path / "home", homes.CAMERAS[:2])


def changed_parts(out):
    before = load_networks().state_dict()
    after = load_networks(out / "last.safetensors").state_dict()
    return {name.split(".")[0] for name in before if not before[name].equal(after[name])}


def logged(out):
    return EventAccumulator(str(out / "logs")).Reload()


def record(out):
    return read_file(out / "last.safetensors", skipped=("",)).run


def test_training_lowers_the_loss_and_leaves_calibrated_weights_that_reconstruct(home, tmp_path):
    out = tmp_path / "run"
    succeed("train", "all", "--data", home, "-o", out, "--batch", 2, "--steps", 8, "--rate", 100)
    start, end = (event.value for event in logged(out).Scalars("validation/loss"))
    assert end < 0.9 * start
    assert sorted(logged(out).Tags()["images"]) == ["co-visibility", "floor lines"]
    assert changed_parts(out) == {"features", "layout", "pairs"}
    assert record(out)["best_step"] == 8
    assert str(tmp_path) not in json.dumps(record(out))
    assert is_calibrated(out)
    assert is_calibrated(out / "weights")
    assert json.loads((out / "weights/calibration.json").read_text())["fitted_on"].startswith(
        "1 home"
    )
    for weights in out, out / "last.safetensors", out / "weights":
        succeed("reconstruct", home / "panos", "--weights", weights, "-o", tmp_path / "plan")


def test_training_poses_leaves_the_layouts_alone(tmp_path):
    succeed("train", "pose", "-o", tmp_path, "--batch", 2, "--steps", 2)
    assert changed_parts(tmp_path) == {"pairs"}


def test_layouts_without_pairs_keep_the_pair_loss_on_generated_homes(tmp_path):
    folder = write_corner_lists(tmp_path / "data", [[(-1, -2), (-1, 1), (3, 1), (3, -2)]] * 2)
    out = tmp_path / "run"
    options = ["--batch", 3, "--steps", 1, "--tune-encoder"]
    succeed("train", "layout", "--data", folder, "-o", out, *options)
    assert {"loss/depth", "loss/match"} <= set(logged(out).Tags()["scalars"])
    assert changed_parts(out) == {"encoder", "features", "layout", "pairs"}


def test_a_resumed_run_ends_where_an_unbroken_one_does(home, tmp_path, monkeypatch):
    command = ["train", "all", "--data", home, "--batch", 2, "--steps", 2, "--homes", 0]
    command += ["--tune-encoder", "-o"]
    succeed(*command, tmp_path / "whole")

    def interrupted(state, progress):
        if state.record.step == 1:
            raise KeyboardInterrupt
        step(state, progress)

    step = loop.State.step
    with monkeypatch.context() as patch:
        patch.setattr(loop.State, "step", interrupted)
        patch.setattr(loop, "MIN_SAVE_GAP", 0)
        patch.setattr(loop, "SAVE_SHARE", 1e9)
        assert run(*command, tmp_path / "broken").exit_code != 0
    assert "Resumed at step 1" in succeed(*command, tmp_path / "broken").stdout
    whole, broken = (
        load_file(tmp_path / name / "last.safetensors") for name in ("whole", "broken")
    )
    torch.testing.assert_close(broken, whole)

    assert "Finished already" in succeed(*command, tmp_path / "whole").stdout
    other = run("train", "pose", "--data", home, "-o", tmp_path / "whole")
    assert "holds a run whose task is all, not pose" in other.stderr


def test_batched_muon_steps_as_torchs_does():
    torch.manual_seed(0)
    start = [torch.randn(shape) for shape in [(64, 96), (64, 96), (128, 64)]]
    gradients, moves = [[torch.randn_like(w) for w in start] for _ in range(3)], []
    for kind in BatchedMuon, torch.optim.Muon:
        weights = [torch.nn.Parameter(w.clone()) for w in start]
        optimiser = kind(weights, lr=0.01, momentum=0.92, weight_decay=0.02)
        for step in gradients:
            for weight, gradient in zip(weights, step, strict=True):
                weight.grad = gradient.clone()
            optimiser.step()
        moves.append(torch.cat([(w - s).ravel() for w, s in zip(weights, start, strict=True)]))
    assert (moves[0] - moves[1]).norm() < 0.02 * moves[1].norm()


@pytest.fixture
def crops(tmp_path):
    """Open doors are dark in the middle."""
    rng = np.random.default_rng(0)
    for number in range(24):
        pixels = rng.integers(150, 200, (90, 60, 3), np.uint8)
        pixels[10:80, 12:48] //= 1 + 9 * (number % 2)
        folder = tmp_path / "crops" / ("closed", "open")[number % 2]
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / f"{number}.JPG")
    (folder / "cut.png").write_bytes(b"")
    return tmp_path / "crops"


def test_doors_are_learned_from_crops_after_a_kill(crops, tmp_path):
    out = tmp_path / "run"
    command = ["train", "doors", "--fresh", "--data", crops, "-o", out, "--batch", 4, "--rate", 20]
    with subprocess.Popen([sys.executable, CLI, *map(str, command)]) as process:
        while process.poll() is None and not (out / "last.safetensors").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGKILL)
    assert "open/cut.png" in succeed(*command, "--steps", 40).stderr
    assert figures("doors", "--data", crops, "--weights", out)["doors"]["all"]["accuracy"] == 1
    assert not list(out.glob(".*"))


def test_a_run_resumes_only_on_the_same_data_and_weights(crops, tmp_path):
    weights = shutil.copytree(SHIPPED, tmp_path / "weights")

    def train(steps, data=crops, weights=weights):
        options = ["--data", data, "--weights", weights, "--batch", 2, "--steps", steps]
        return run("train", "doors", *options, "-o", tmp_path / "run")

    assert train(1).exit_code == 0
    moved = shutil.copytree(crops, tmp_path / "elsewhere" / crops.name)
    assert "Resumed at step 1" in train(2, data=moved).stdout
    (moved / "open" / "1.JPG").rename(moved / "closed" / "1.JPG")
    assert "--data had the same name, but other contents" in train(3, data=moved).stderr
    other = tmp_path / "run" / "weights"
    assert "--weights had the same name, but other contents" in train(3, weights=other).stderr
    assert record(tmp_path / "run")["step"] == 2


def test_datasets_of_each_form_are_told_apart_by_their_labels(tmp_path):
    room = [(-1, -2), (-1, 1), (3, 1), (3, -2)]
    folders = [
        write_home(tmp_path / "a" / "data", homes.CAMERAS[:2]),
        write_home(tmp_path / "b" / "data", homes.CAMERAS[1:3]),
        tmp_path / "a",
        tmp_path / "b",
        write_corner_lists(tmp_path / "c" / "train", [room]),
        write_corner_lists(tmp_path / "d" / "train", [[*room[:3], (2, -2)]]),
        tmp_path / "c",
        tmp_path / "d",
    ]
    assert len(set(map(dataset_digest, folders))) == len(folders)


def test_two_processes_train_together(crops, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    command = ["train", "doors", "--fresh", "--data", crops, "--batch", 2, "--steps", 3, "-o"]
    together = [*torchrun, "--local-addr=127.0.0.1", CLI, *command, tmp_path / "two"]
    result = subprocess.run(list(map(str, together)), capture_output=True, text=True, check=True)
    assert (result.stdout.count("Best:"), record(tmp_path / "two")["step"]) == (1, 3)
    # The leader's batches are those of a lone process, so only its partner's can move its moments.
    succeed(*command, tmp_path / "one")
    one, two = (load_file(tmp_path / name / "last.safetensors") for name in ("one", "two"))
    moment = "training.0.0.exp_avg"
    assert (one[moment] - two[moment]).norm() > 0.1 * one[moment].norm()


def test_all_starts_afresh_from_the_published_encoder(home, tmp_path, monkeypatch):
    published = dinov2_small_checkpoint()
    monkeypatch.setattr(pretrained, "download", lambda repository: published)
    options = ["--data", home, "--batch", 2, "--steps", 2, "--homes", 0]
    succeed("train", "all", "--fresh", *options, "-o", tmp_path / "run")
    assert not list(tmp_path.rglob("*calibration.json"))
    networks = load_networks(tmp_path / "run" / "last.safetensors")
    block, theirs = networks.encoder.blocks[7], "encoder.layer.7"
    assert block.qkv.weight[384:768].equal(published[f"{theirs}.attention.attention.key.weight"])
    assert block.scale2.equal(published[f"{theirs}.layer_scale2.lambda1"])
    for head in "layout.column_head.weight", "pairs.project.weight":
        both = torch.stack(
            [each.get_parameter(head).ravel() for each in (networks, load_networks())]
        )
        assert abs(both.corrcoef()[0, 1]) < 0.1


def test_the_papers_networks_train_and_are_evaluated(home, tmp_path, monkeypatch):
    published = resnet_50_checkpoint()
    monkeypatch.setattr(pretrained, "download", lambda repository: published)
    out = tmp_path / "run"
    options = ["--preset", "paper", "--data", home, "--batch", 2, "--steps", 1]
    succeed("train", "all", *options, "-o", out)
    losses = {"depth", "height", "normal", "gradient", "covisibility", "match", "rotation"}
    assert {f"loss/{name}" for name in losses} <= set(logged(out).Tags()["scalars"])
    assert figures("layout", "--data", home, "--weights", out)["layout"]["all"]["panoramas"] == 2
    assert figures("pose", "--data", home, "--weights", out)["pose_direct"]["all"]["solved"] == 1
    start = load_networks(out / "last.safetensors").encoder.stages[2][4].conv2.weight
    torch.testing.assert_close(start, published["layer3.4.conv2.weight"], atol=2e-4, rtol=0)
    assert read_file(out / "last.safetensors", skipped=("",)).config.layout_blocks == 6
    assert not is_calibrated(out)
    for file in out.glob("*.safetensors"):  # gigabytes
        file.unlink()


def test_lgt_nets_depth_goes_by_the_dataset(home, tmp_path):
    def blocks(folder, given=None):
        unset = dict.fromkeys(field.name for field in fields(Settings))
        chosen = {"task": Task.LAYOUT, "preset": Preset.PAPER, "data": folder, "blocks": given}
        return recipe_for(Settings(**unset | chosen)).config.layout_blocks

    room = [(-1, -2), (-1, 1), (3, 1), (3, -2)]
    write_corner_lists(tmp_path / "pooled" / "train", [room] * 2, ["pano_a", "camera_b"])
    write_corner_lists(tmp_path / "mp3d" / "train", [room], ["7y3sRwLe3Va_0e9f"])
    folders = None, home, tmp_path / "pooled", tmp_path / "mp3d", tmp_path / "mp3d" / "train"
    assert list(map(blocks, folders)) == [6, 6, 6, 8, 8]
    assert blocks(tmp_path / "mp3d", 4) == 4


def test_the_splits_iou_takes_every_usable_panorama(tmp_path):
    class RoundRooms(torch.nn.Linear):
        projection = EQUIRECTANGULAR

        def forward(self, images):
            count = len(images)
            return LayoutOutput(depth=torch.zeros(count, 256, 1), headroom=torch.zeros(count)), None

    # A cylinder of radius 1 and height 2, in boxes that are 1.6 high.
    widths = [2, 3, 4, 5]
    write_corner_lists(tmp_path, [[(-1, -2), (-1, 1), (w - 1, 1), (w - 1, -2)] for w in widths])
    (tmp_path / "img" / "room.1.jpg").write_bytes(b"")
    dataset, skipped = open_dataset(tmp_path, Split.TEST, Layout.RAW, False, None), {}
    expected = np.mean([1.6 * np.pi / (1.6 * 3 * w + 0.4 * np.pi) for w in (2, 4, 5)])
    assert split_iou(RoundRooms(1, 1), dataset, 2, skipped) == pytest.approx(expected, abs=1e-3)
    assert list(skipped) == ["room.1.jpg"]


@pytest.mark.parametrize(
    ("ious", "best"),
    [([0.5, 0.7, 0.6, np.nan], 1), ([None] * 4, 2), ([None, 0.9, 0.1, 0.2], 2)],
    ids=["by IoU", "by loss", "begun by loss"],
)
def test_the_best_checkpoint(tmp_path, ious, best):
    model = torch.nn.Linear(1, 1)
    model.config = NetworkConfig()
    state = State(model, paper_optimisation(model, 1), Record({}, {}))
    for step, (loss, iou) in enumerate(zip([3, 4, 1, 2], ious, strict=True)):
        state.record.step = step
        state.save_if_best(tmp_path, loss, iou)
    assert read_file(tmp_path / "best.safetensors").run["step"] == best


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["layout", "--data", EXAMPLE], "DIR/NNNN/zind_data.json"),
        (["layout", "--data", "nowhere"], "DIR/label_cor/NAME.txt"),
        (["doors", "--data", EXAMPLE], "DIR/open/*.png"),
        (["pose", "--tune-encoder"], "use `train all`"),
        (["pose", "--batch", 1], "2 or more"),
        (["layout", "--blocks", 6], "--blocks is for LGT-Net"),
        (["all", "--minutes", "nan"], "above 0"),
        (["all", "--preset", "paper", "--weights", "nowhere"], "No weights at nowhere"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = run("train", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert not list(tmp_path.iterdir())
