import json

import pytest
import torch
from safetensors.torch import load_file, save_file
from shapely import Point

from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Pose, direction
from floorplan.core.shapes import sides_of
from floorplan.datasets.labels import layout_targets
from floorplan.datasets.shots import Outline, Shot
from floorplan.models.files import SHIPPED, weight_files
from floorplan.models.networks.covispose import CoVisPoseOutput
from floorplan.models.networks.layers import BiasedAttention, peak, swg_transformer
from floorplan.models.networks.lgt_net import LgtNet
from floorplan.models.networks.merging import Tokens
from floorplan.models.networks.outputs import LayoutOutput
from floorplan.models.storage import load_networks, save_parts


@pytest.fixture(scope="module")
def networks():
    return load_networks().requires_grad_(False)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_swg_transformer_has_no_seam():
    transformer, x = swg_transformer(64, 32, blocks=4, window=8), torch.randn(2, 32, 64)
    torch.testing.assert_close(transformer(x.roll(8, 1)), transformer(x).roll(8, 1))


def test_lgt_nets_biases_go_by_offset_in_windows_and_by_distance_round_the_ring():
    window, whole = (BiasedAttention(16, 2, 8, size, 0) for size in (4, 0))
    assert window.entry.tolist() == [[3, 4, 5, 6], [2, 3, 4, 5], [1, 2, 3, 4], [0, 1, 2, 3]]
    assert whole.entry[1].tolist() == [1, 0, 1, 2, 3, 4, 3, 2]


def test_attention_is_the_same_while_it_learns():
    attention, x = BiasedAttention(16, 2, 8, 4, 2), torch.randn(3, 8, 16)
    with torch.no_grad():
        attention.table.normal_()
        expected = attention(x)
    torch.testing.assert_close(attention(x), expected)


def test_lgt_nets_losses_on_round_rooms():
    room = Shot("", "", Pose(), 1.0, True, Outline(sides_of(Point(0, 0).buffer(2, 512))), 1.6)
    output = LayoutOutput(depth=torch.full((1, 256, 1), 2.5).log(), headroom=torch.zeros(1))
    losses = {k: v.item() for k, v in LgtNet.losses(output, layout_targets([room])).items()}
    expected = {"depth": 0.9 * 0.5, "height": 0.1 * 0.4, "normal": 0, "gradient": 0}
    assert losses == pytest.approx(expected, abs=2e-3)


def test_covisposes_direct_pose_comes_back_out():
    columns, truth = torch.zeros(2, 256), Pose(1.2, -0.5, 2.0)
    output = CoVisPoseOutput(
        *(columns, columns, columns),
        rotation=torch.tensor(direction([truth.heading])),
        direction=torch.tensor(truth.position[None] / 1.3),
        length=torch.tensor([1.3]),
    )
    there, back = output.estimate().bearing.tolist()
    assert direction(there) * 1.3 == pytest.approx(truth.position)
    assert direction(back) * 1.3 == pytest.approx(truth.inverse().position)


def test_peak_wraps_around():
    logits = torch.tensor([0.6, 0, 0, 0, 0, 0, 0, 0.4]).log()
    assert [value.item() for value in peak(logits, circular=True)] == pytest.approx([-0.4, 1])
    assert [value.item() for value in peak(logits)] == pytest.approx([0, 0.6])


def test_merging_joins_twins_and_loses_no_patch():
    values = torch.randn(2, 21, 16)
    values[0, 3], values[1, 9] = values[0, 14], values[1, 2]
    once = Tokens.of(values).merged(1)
    assert once.owner[0, 3] == once.owner[0, 14]
    assert once.owner[1, 9] == once.owner[1, 2]
    twice = once.merged(6)
    assert twice.values.shape == (2, 14, 16)
    assert twice.sizes.sum(1).tolist() == [21, 21]
    torch.testing.assert_close(twice.unmerged(), values)


def test_pairs_depend_on_neither_order_nor_heading(networks):
    a, b = torch.randn(2, 1, 128, 192)
    plain, swapped = networks.pairs(a, b), networks.pairs(b, a.roll(5, 1))
    torch.testing.assert_close(swapped.overlap, plain.overlap, atol=1e-3, rtol=0)
    torch.testing.assert_close(swapped.match[1], plain.match[0].roll(5, 0), atol=1e-2, rtol=0)


def test_weights_survive_saving(networks, tmp_path):
    save_parts(networks, tmp_path)
    torch.testing.assert_close(load_networks(tmp_path).state_dict(), networks.state_dict())


def test_shipped_weights_stay_under_40_mb():
    assert 0 < sum(file.stat().st_size for file in SHIPPED.iterdir()) < 40e6


@pytest.mark.parametrize(
    ("header", "change", "message"),
    [
        (None, {}, "not floorplan's"),
        ({"format": 3, "config": {}}, {}, "need a newer floorplan"),
        ({"format": 1, "config": {"backbone": "other"}}, {}, "unknown networks"),
        ({"format": 1, "config": {"pair_blocks": 6}}, {}, "do not fit"),
        ({"format": 1, "config": {}}, {"layout.norm.bias": torch.zeros(3)}, r"shape \[3\]"),
        ({"format": 1, "config": {}}, {"layout.norm.bias": torch.ones(256) / 0}, "not finite"),
        ({"format": 1, "config": {}}, {"extra": torch.zeros(3)}, "extra is unknown"),
    ],
)
def test_mismatched_weights_are_refused(tmp_path, header, change, message):
    tensors = {name: t for file in weight_files(SHIPPED) for name, t in load_file(file).items()}
    file = tmp_path / "all.safetensors"
    save_file(tensors | change, file, header and {"floorplan": json.dumps(header)})
    with pytest.raises(FloorplanError, match=message):
        load_networks(file)
