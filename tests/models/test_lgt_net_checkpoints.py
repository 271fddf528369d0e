"""`convert`, on random tensors under the names that LGT-Net's authors use."""

import os

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from floorplan.models.storage import load_networks, read_file
from floorplan.training import data, loop
from tests.support import homes
from tests.support.checkpoints import LGT_COMPRESSION, LGT_ENCODER, lgt_net_checkpoint
from tests.support.commands import figures, run, succeed
from tests.support.zind_homes import write_home

SHIFTS = {0: 0, 2: 8, 4: 8, 6: 0}  # of the window blocks; the others are global


@pytest.fixture(autouse=True)
def no_gigabytes_left(tmp_path):
    yield
    for file in [*tmp_path.rglob("*.pkl"), *tmp_path.rglob("*.safetensors")]:
        file.unlink()


@pytest.fixture(scope="module")
def one_block():
    return lgt_net_checkpoint(1)


def columns_of(state, image):
    """The backbone, straight from the checkpoint's tensors."""

    def layer(x, convolution, norm, stride=1):
        weight = state[f"{convolution}.weight"]
        pad = weight.shape[-1] // 2
        x = F.pad(x, (pad, pad, 0, 0), "circular")
        x = F.conv2d(x, weight, state.get(f"{convolution}.bias"), stride, (pad, 0))
        kinds = "running_mean", "running_var", "weight", "bias"
        return F.batch_norm(x, *(state[f"{norm}.{kind}"] for kind in kinds))

    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    x = layer((image - mean) / deviation, f"{LGT_ENCODER}.conv1.1", f"{LGT_ENCODER}.bn1", 2)
    x, parts = F.max_pool2d(x.relu(), 3, 2, 1), []
    for stage, blocks in enumerate((3, 4, 6, 3)):
        for block in range(blocks):
            at, stride = f"{LGT_ENCODER}.layer{stage + 1}.{block}", 2 if stage and not block else 1
            y = layer(x, f"{at}.conv1", f"{at}.bn1").relu()
            y = layer(y, f"{at}.conv2.1", f"{at}.bn2", stride).relu()
            x = x if block else layer(x, f"{at}.downsample.0", f"{at}.downsample.1", stride)
            x = (x + layer(y, f"{at}.conv3", f"{at}.bn3")).relu()
        y = x
        for step in range(4):
            at = f"{LGT_COMPRESSION}.{stage}.layer.{step}.layers"
            y = layer(y, f"{at}.0.1", f"{at}.1", (2, 1)).relu()
        thrice = F.interpolate(y.flatten(1, 2).repeat(1, 1, 3), 3 * 256, mode="linear")
        parts.append(thrice[0, :, 256:512])
    return torch.cat(parts).T


def layout_of(state, x, blocks):
    """Depths and the ratio. Windows are masks over all 256 columns here."""

    def linear(x, name):
        return F.linear(x, state[f"{name}.weight"], state.get(f"{name}.bias"))

    def norm(x, name):
        return F.layer_norm(x, [1024], state[f"{name}.weight"], state[f"{name}.bias"])

    for number in range(blocks):
        block, is_window = f"transformer.layers.{number}", number in SHIFTS
        at = f"{block}.0.fn" + ".attend" * is_window
        place = (torch.arange(256) + SHIFTS.get(number, 0)) % 256
        offset = place - place[:, None]
        seen = (place // 16 == place[:, None] // 16) | (not is_window)
        entry = (offset + 15) * seen if is_window else offset.abs().minimum(256 - offset.abs())
        q, k, v = linear(norm(x, f"{block}.0.norm"), f"{at}.to_qkv").view(256, 3, 8, 128).unbind(1)
        scores = torch.einsum("qhc,khc->qkh", q, k) / 128**0.5
        weights = scores.masked_fill(~seen[..., None], -torch.inf).softmax(1)
        weights += state[f"{at}.relative_pos_embed.rpe_table"][entry] * seen[..., None]
        x = x + linear(torch.einsum("qkh,khc->qhc", weights, v).flatten(1), f"{at}.to_out.0")
        hidden = F.gelu(linear(norm(x, f"{block}.1.norm"), f"{block}.1.fn.net.0"))
        x = x + linear(hidden, f"{block}.1.fn.net.3")
    ratio = linear(linear(x, "linear_ratio")[:, 0], "linear_ratio_output")
    return linear(x, "linear_depth_output")[:, 0], ratio


@torch.no_grad()
def test_converted_weights_compute_what_the_checkpoint_describes(tmp_path):
    state = lgt_net_checkpoint(8)
    assert len(state) == 532
    torch.save(state, tmp_path / "mp3d.pkl")
    assert "8 blocks" in succeed("convert", tmp_path / "mp3d.pkl").stdout
    image = torch.rand(1, 3, 512, 1024, generator=torch.Generator().manual_seed(0))
    image *= torch.linspace(0, 1, 1024)
    found, _ = load_networks(tmp_path / "mp3d.safetensors")(image)
    depth, ratio = layout_of(state, columns_of(state, image), 8)
    assert depth.std() > 0.1
    torch.testing.assert_close(found.depth[0, :, 0].exp(), depth.abs(), atol=1e-4, rtol=0)
    torch.testing.assert_close(found.headroom.exp(), ratio.abs(), atol=1e-4, rtol=0)


def test_a_training_checkpoint_is_evaluated_and_trained_on(one_block, tmp_path, monkeypatch):
    monkeypatch.setattr(data, "VALIDATION_BATCHES", 1)
    monkeypatch.setattr(loop, "VALIDATIONS", 1)
    extras = {"epoch": 3, "accuracy": np.float64(0.8), "acc_d": {"full_3d": np.float32(0.8)}}
    torch.save({"net": one_block, **extras}, tmp_path / "last.pkl")
    weights, out = tmp_path / "new" / "theirs.safetensors", tmp_path / "run"
    succeed("convert", tmp_path / "last.pkl", "-o", weights)
    assert "is there already" in run("convert", tmp_path / "last.pkl", "-o", weights).stderr

    given = ["--data", write_home(tmp_path / "home", homes.CAMERAS[:2]), "--weights", weights]
    scored = figures("layout", *given, "--layout", "raw", "--simple")["layout"]["all"]
    command = [
        "train",
        "layout",
        "--preset",
        "paper",
        *given,
        "--batch",
        1,
        "--steps",
        1,
        "-o",
        out,
    ]
    assert "Those weights have 1 block:" in run(*command, "--blocks", 6).stderr
    start = succeed(*command).stdout.partition("3D IoU ")[2].split()[0]
    assert float(start) == pytest.approx(scored["iou_3d"], rel=0.05, abs=1e-3)
    before, after = read_file(weights), read_file(out / "last.safetensors")
    assert after.config == before.config
    assert not after.tensors["layout.blocks.0.table"].equal(before.tensors["layout.blocks.0.table"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"linear_ratio.bias": None}, "linear_ratio.bias is missing"),
        ({"linear.weight": torch.zeros(2, 1024)}, "linear.weight is unknown"),
        ({"linear_ratio.bias": torch.zeros(2)}, "linear_ratio.bias has shape [2], not [1]"),
        ({"linear_ratio.bias": torch.tensor([torch.nan])}, "linear_ratio.bias is not finite"),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_refused(one_block, tmp_path, change, message):
    # Views of one number, which make a small file.
    state = {name: tensor.new_ones(()).expand(tensor.shape) for name, tensor in one_block.items()}
    torch.save({k: v for k, v in (state | change).items() if v is not None}, tmp_path / "x.pkl")
    result = run("convert", tmp_path / "x.pkl")
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert [file.name for file in tmp_path.iterdir()] == ["x.pkl"]


def test_other_files_are_refused_and_their_code_is_not_run(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    file = tmp_path / "x.pkl"
    assert "No such file" in run("convert", file).stderr
    for contents, message in [
        ({"net": MakesFolder()}, "None of its code was run"),
        ([1, 2], "holds no state dict"),
        ({"fc.weight": torch.zeros(2)}, "holds no transformer"),
    ]:
        torch.save(contents, file)
        assert message in run("convert", file).stderr
    for contents in file.read_bytes()[:200], b"", b"<html>":
        file.write_bytes(contents)
        assert "is no PyTorch checkpoint" in run("convert", file).stderr
    assert list(tmp_path.iterdir()) == [file]
