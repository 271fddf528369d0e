"""Which device runs the networks, and what is said of a GPU or an extra that cannot be used."""

import platform
import sys

import pytest
import torch

from floorplan.core.errors import FloorplanError
from floorplan.core.extras import require_extra
from floorplan.models import devices
from floorplan.models.devices import choose_device
from floorplan.models.inference import engines
from floorplan.models.inference.cpu_engine import CpuEngine
from floorplan.models.inference.predictor import Predictor
from floorplan.models.inference.torch_engine import TorchEngine
from floorplan.models.storage import load_networks
from tests.support.commands import run, tour_of

NO_KERNELS = "CUDA error: no kernel image is available for execution on the device"


def fails(*_):
    raise RuntimeError(f"{NO_KERNELS}\nCUDA kernel errors might be asynchronously reported")


def said(caplog):
    return [record.message for record in caplog.records if record.name.startswith("floorplan")]


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(engines, "_may_have_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)


def test_auto_takes_a_gpu_on_which_the_trial_runs(gpu, caplog):
    tried = []
    assert [choose_device(name, tried.append).type for name in ("auto", "cpu")] == ["cuda", "cpu"]
    assert (tried, caplog.messages) == ([torch.device("cuda")], [])


def test_the_trials_pass_on_a_device_that_works(monkeypatch):
    devices._try_kernels(devices.CPU)
    monkeypatch.setattr(TorchEngine, "batch", 1)
    monkeypatch.setattr(TorchEngine, "pair_batch", 2)
    TorchEngine(load_networks(), devices.CPU).warm_up()


def test_a_gpu_without_kernels_gives_way_to_the_cpu_in_one_line(gpu, monkeypatch, caplog):
    monkeypatch.setattr(devices, "_try_kernels", fails)
    monkeypatch.setattr(TorchEngine, "__init__", fails)
    assert choose_device("auto").type == "cpu"
    assert isinstance(Predictor().engine, CpuEngine)
    line = f"The networks do not run on this GPU ({NO_KERNELS}), so the CPU is used."
    assert said(caplog) == [line, line]
    with pytest.raises(FloorplanError, match=r"no kernel image[^\n]*use --device cpu"):
        choose_device("cuda")


def test_without_a_gpu_auto_is_silent_and_cuda_is_refused(monkeypatch, caplog):
    for kind in torch.cuda, torch.mps:
        monkeypatch.setattr(kind, "is_available", lambda: False)
    assert (choose_device("auto").type, caplog.messages) == ("cpu", [])
    with pytest.raises(FloorplanError, match="no cuda device"):
        choose_device("cuda")


def test_apples_gpu_is_taken_only_by_name(monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.mps, "is_available", lambda: True)
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    assert choose_device("auto").type == "cpu"
    assert isinstance(Predictor().engine, CpuEngine)
    assert said(caplog) == [engines.APPLE_UNTESTED] * 2
    assert choose_device("mps", lambda device: None).type == "mps"


@pytest.mark.parametrize("minor", [14, 15])
@pytest.mark.parametrize(("extra", "module"), [("ray", "ray"), ("gpu", "numba_cuda")])
def test_a_missing_extra_names_the_python_that_has_it(monkeypatch, extra, module, minor):
    monkeypatch.setitem(sys.modules, module, None)
    with monkeypatch.context() as patch, pytest.raises(FloorplanError) as raised:
        patch.setattr(sys, "version_info", (3, minor, 0))
        require_extra(extra, "This")
    assert f'pip install ".[{extra}]"' in str(raised.value)
    assert ("Python 3.14" in str(raised.value)) == (minor == 15)


def test_ray_without_its_extra_is_one_line(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "ray", None)
    result = run("reconstruct", tour_of(tmp_path, "05.jpg"), "--ray", "auto")
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert "--ray needs ray" in result.stderr
