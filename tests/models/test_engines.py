"""The exported networks against torch's own, in the engine that a GPU uses."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from floorplan.models.files import SHIPPED
from floorplan.models.inference.predictor import Predictor
from floorplan.models.inference.torch_engine import TorchEngine
from floorplan.models.storage import load_networks
from tests.support.commands import ROOT
from tests.support.pictures import pixels_of


def in_torch(weights=SHIPPED):
    predictor = Predictor()
    predictor._engine = TorchEngine(load_networks(weights), torch.device("cpu"))
    return predictor


def test_both_engines_agree():
    pictures, results = [pixels_of(f"0{k}.jpg") for k in (5, 6, 7)], []
    for predictor in Predictor(device="cpu"), in_torch():
        tour = predictor.encode(pictures)
        results.append([tour, list(predictor.match_all(tour))])
    for one, other in zip(results[0][0], results[1][0], strict=True):
        assert np.median(abs(one.layout.room.depth / other.layout.room.depth - 1)) < 0.01
        assert one.layout.ceiling == pytest.approx(other.layout.ceiling, rel=0.01)
        assert one.layout.uses.mean(0) == pytest.approx(other.layout.uses.mean(0), abs=0.3)
    for one, other in zip(results[0][1], results[1][1], strict=True):
        assert (one.a, one.b) == (other.a, other.b)
        assert one.overlap == pytest.approx(other.overlap, abs=1)
        assert abs(one.from_b.covisibility - other.from_b.covisibility).mean() < 0.03


@pytest.mark.parametrize("has_gpu", [False, True])
def test_auto_shares_the_cpus_results_where_there_is_no_gpu(monkeypatch, has_gpu):
    monkeypatch.setattr("floorplan.models.inference.engines._may_have_gpu", lambda: has_gpu)
    assert (Predictor(device="auto").key == Predictor(device="cpu").key) != has_gpu


def test_threads_that_start_together_neither_hang_nor_share_results():
    code = """
import threading, numpy as np
from floorplan.models.inference.cpu_engine import CpuEngine
from floorplan.models.files import SHIPPED
from floorplan.core.threads import in_threads
engine, start = CpuEngine(SHIPPED), threading.Barrier(2)
pictures = np.random.default_rng(0).integers(256, size=(2, 1, 384, 1024, 3), dtype=np.uint8)
def encode(picture):
    start.wait()
    return engine.encode(picture)["depth"].tolist()
together = list(in_threads(encode, pictures, 2))
assert together == [engine.encode(p)["depth"].tolist() for p in pictures]
held = engine.hold(np.concatenate([engine.encode(p)["tokens"] for p in pictures]))
assert engine.pair(held, [0, 1])["distance"][0] != engine.pair(held, [0, 0])["distance"][0]
"""
    settings = os.environ | {"OMP_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=settings, check=True, timeout=200)


def test_damaged_exported_networks_are_made_again(tmp_path, monkeypatch, exported_networks):
    [expected] = Predictor(device="cpu").encode([pixels_of()])
    (tmp_path / "networks").mkdir()
    for file in exported_networks.glob("*.zip"):
        (tmp_path / "networks" / file.name).write_bytes(b"PK damaged")
    monkeypatch.setenv("FLOORPLAN_CACHE", str(tmp_path))
    [found] = Predictor(device="cpu").encode([pixels_of()])
    assert found.layout.room.depth.tolist() == expected.layout.room.depth.tolist()
    assert max(file.stat().st_size for file in (tmp_path / "networks").iterdir()) > 10**6
