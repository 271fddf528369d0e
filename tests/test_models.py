import json

import pytest
import torch
from safetensors.torch import load_file, save_file

from floorplan.errors import FloorplanError
from floorplan.models.devices import choose_device
from floorplan.models.layers import peak, swg_transformer
from floorplan.models.merging import Tokens
from floorplan.models.storage import SHIPPED, load_networks, save_parts


@pytest.fixture(scope="module")
def networks():
    return load_networks().requires_grad_(False)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_swg_transformer_has_no_seam():
    transformer, x = swg_transformer(64, 32, blocks=4, window=8), torch.randn(2, 32, 64)
    torch.testing.assert_close(transformer(x.roll(8, 1)), transformer(x).roll(8, 1))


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
        ({"format": 2, "config": {}}, {}, "need a newer floorplan"),
        ({"format": 1, "config": {"backbone": "other"}}, {}, "unknown networks"),
        ({"format": 1, "config": {"pair_blocks": 6}}, {}, "do not fit"),
        ({"format": 1, "config": {}}, {"layout.norm.bias": torch.zeros(3)}, r"shape \[3\]"),
        ({"format": 1, "config": {}}, {"layout.norm.bias": torch.ones(256) / 0}, "not finite"),
        ({"format": 1, "config": {}}, {"extra": torch.zeros(3)}, "extra is unknown"),
    ],
)
def test_mismatched_weights_are_refused(tmp_path, header, change, message):
    tensors = {name: t for file in SHIPPED.iterdir() for name, t in load_file(file).items()}
    file = tmp_path / "all.safetensors"
    save_file(tensors | change, file, header and {"floorplan": json.dumps(header)})
    with pytest.raises(FloorplanError, match=message):
        load_networks(file)


def test_auto_takes_a_gpu_where_there_is_one(monkeypatch):
    monkeypatch.setattr(torch.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert [choose_device(name).type for name in ("auto", "cpu")] == ["cuda", "cpu"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(FloorplanError, match="no cuda device"):
        choose_device("cuda")
