"""The export that is shipped. `python -m floorplan.models.inference.exporting` renews it."""

import os
import shutil
import subprocess
import sys

import pytest

from floorplan.models.files import SHIPPED
from floorplan.models.inference import topology
from floorplan.models.inference.cpu_engine import PAIR_BATCH
from floorplan.models.storage import load_networks, save_parts
from tests.support.commands import ROOT


def test_it_is_of_todays_weights_and_code():
    assert topology.stored_export(SHIPPED, PAIR_BATCH), __doc__


def test_the_first_run_needs_no_torch(tmp_path):
    code = """
import sys
from floorplan.models.inference.predictor import Predictor
from tests.support.pictures import pixels_of
predictor = Predictor(device="cpu")
[match] = predictor.match_all(predictor.encode([pixels_of()] * 2))
assert match.overlap > 3 and "torch" not in sys.modules
"""
    settings = os.environ | {"FLOORPLAN_CACHE": str(tmp_path)}
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=settings, check=True)
    assert len(list(tmp_path.glob("networks/*.zip"))) == 1


@pytest.mark.parametrize("is_changed", [False, True])
def test_it_serves_a_copy_of_the_weights_and_no_others(tmp_path, is_changed):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    if is_changed:
        networks = load_networks()
        networks.pairs.column_head.bias.data += 1
        save_parts(networks, tmp_path)
    assert (topology.stored_export(tmp_path, PAIR_BATCH) is None) == is_changed


def test_it_does_not_hide_a_change_to_the_networks_code(monkeypatch):
    monkeypatch.setattr(topology, "code_digest", lambda *modules: "another")
    assert topology.stored_export(SHIPPED, PAIR_BATCH) is None
