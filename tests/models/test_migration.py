"""Weights and checkpoints of format 1."""

import json

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

import floorplan
from floorplan.models.calibration_file import read_calibration, write_calibration
from floorplan.models.files import SHIPPED
from floorplan.models.storage import load_networks
from tests.support import homes
from tests.support.commands import succeed, tour_of
from tests.support.zind_homes import write_home


def save_as_format_1(source, file, without="no part"):
    """With the room head's unused second output, in its weights and in their moments."""
    tensors, header = {}, {}
    for part in sorted(source.glob("*.safetensors")) if source.is_dir() else [source]:
        with safe_open(part, "pt") as opened:
            header = json.loads(opened.metadata()["floorplan"])
        tensors |= {name: t for name, t in load_file(part).items() if without not in name}
    for name, tensor in tensors.items():
        if tensor.shape in [(13,), (13, 256)]:
            tensors[name] = torch.cat([tensor[:1], 7 + tensor[:1], tensor[1:]])
    assert len(tensors["layout.room_head.bias"]) == 14
    header["config"].pop("released", None)
    for name in "inputs", "best_iou":
        header.get("run", {}).pop(name, None)
    header.get("run", {}).get("settings", {}).pop("blocks", None)
    save_file(tensors, file, {"floorplan": json.dumps(header | {"format": 1})})


def test_the_room_heads_outputs_keep_their_meaning(tmp_path):
    save_as_format_1(SHIPPED, tmp_path / "old.safetensors")
    old = load_file(tmp_path / "old.safetensors")["layout.room_head.bias"].tolist()
    assert load_networks(tmp_path).layout.room_head.bias.tolist() == [old[0], *old[2:]]


def test_weights_without_the_head_for_uses_still_name_a_room(tmp_path):
    save_as_format_1(SHIPPED, weights := tmp_path / "old.safetensors", without="uses_head")
    write_calibration(weights, read_calibration(SHIPPED), "")
    tour = tour_of(tmp_path / "tour", "04.jpg")
    [old], [new] = (floorplan.reconstruct(tour, weights=w).floors[0].rooms for w in (weights, None))
    assert (old.name, old.outline) == (new.name, new.outline)
    assert old.name != "Room"


def test_a_checkpoint_resumes_as_if_it_were_new(tmp_path, monkeypatch):
    monkeypatch.setattr("floorplan.training.data.VALIDATION_BATCHES", 1)
    home = write_home(tmp_path / "home", homes.CAMERAS[:2])
    command = ["train", "all", "--data", home, "--batch", 2, "--homes", 0, "--steps"]
    new, old = (tmp_path / name / "last.safetensors" for name in ("new", "old"))
    succeed(*command, 1, "-o", new.parent)
    old.parent.mkdir()
    save_as_format_1(new, old)
    (old.parent / "best.safetensors").symlink_to(new.parent / "best.safetensors")
    for file in new, old:
        assert "Resumed at step 1" in succeed(*command, 2, "-o", file.parent).stdout
    torch.testing.assert_close(load_file(old), load_file(new))
