"""Several tours in one run: here, and on a real local Ray."""

import os
import signal
import socket
import subprocess
import sys
import time
from importlib.util import find_spec

import psutil
import pytest

from floorplan import api
from floorplan.models.inference import predictor as inference
from tests.support.commands import CLI, PANOS, ROOT, needs, run, succeed, tour_of

FILES = ["model.glb", "plan.json", "plan.svg", "report.html"]


def results(stdout):
    """The table's tours, each with its result."""
    rows = (line.split() for line in stdout.splitlines())
    return {row[0]: row[1] for row in rows if row[1:2] in (["done"], ["skipped"], ["failed"])}


def test_a_bad_tour_stops_no_other_and_finished_ones_are_skipped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tours = ["a/panos", "[red]bad", "b/panos", "missing"]
    tour_of(tmp_path / "a/panos", "05.jpg", "06.jpg")
    tour_of(tmp_path / "b/panos", "07.jpg")
    (tour_of(tmp_path / "[red]bad") / "x.jpg").touch()
    starts, start = [], inference.start_engine
    monkeypatch.setattr(api, "_last", None)
    monkeypatch.setattr(inference, "start_engine", lambda *a: starts.append(a) or start(*a))

    def batch(*more):
        result = run("reconstruct", *tours, "-o", "out", *more)
        assert result.exit_code == 1
        assert "x.jpg: an empty file" in result.stdout
        return [results(result.stdout)[tour] for tour in tours]

    assert batch() == ["done", "failed", "done", "failed"]
    assert len(starts) == 1
    assert sorted(path.name for path in (tmp_path / "out/b/panos").glob("[!.]*")) == FILES
    assert batch() == ["skipped", "failed", "skipped", "failed"]
    (tmp_path / "a/panos/corrections.txt").write_text("rename 05.jpg to Den")
    assert batch() == ["done", "failed", "skipped", "failed"]
    (tmp_path / "out/b/panos/plan.svg").unlink()
    assert batch() == ["skipped", "failed", "done", "failed"]
    tour_of(tmp_path / "b/panos", "08.jpg")
    assert batch() == ["skipped", "failed", "done", "failed"]
    assert batch("--units", "imperial") == ["done", "failed", "done", "failed"]


def test_a_fault_of_ours_stops_no_other_tour(tmp_path, monkeypatch):
    tours, real = [tour_of(tmp_path / name, "05.jpg") for name in "ab"], api.reconstruct
    monkeypatch.setattr(
        api, "reconstruct", lambda t, **o: 1 / 0 if t.path == tours[0] else real(t, **o)
    )
    result = run("reconstruct", *tours)
    assert list(results(result.stdout).values()) == ["failed", "done"]
    assert "ZeroDivisionError" in result.stdout


NEVER_ENDING = """
import os, signal, threading
from floorplan.__main__ import main
from floorplan.commands.batch import outcomes

def attempt(job):
    if job.tour.name == "a":
        os.kill(os.getpid(), signal.SIGINT)
    threading.Event().wait()

signal.signal(signal.SIGINT, signal.default_int_handler)
outcomes.attempt = attempt
main()
"""


def test_ctrl_c_does_not_wait_for_the_tours_at_work(tmp_path):
    tours = [tour_of(tmp_path / name, "05.jpg") for name in "ab"]
    command = [sys.executable, "-c", NEVER_ENDING, "reconstruct", *tours]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (130, "")


def test_ray_loses_no_tour_when_a_worker_is_killed(tmp_path):
    needs(find_spec("ray"), "the extra ray")
    names = sorted(path.name for path in PANOS.glob("*.jpg"))
    tours = [tour_of(tmp_path / str(k), *names[k : k + 4]) for k in range(4)]
    succeed("reconstruct", tours[0], "-o", tmp_path / "alone")
    command = [*CLI, "reconstruct", *tours, "--ray", "auto"]
    settings = os.environ | {"OMP_NUM_THREADS": "2"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as batch:
        family, deadline, busy = [], time.monotonic() + 120, []
        while len(busy) < min(2, os.cpu_count()):
            assert batch.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)
            family = psutil.Process(batch.pid).children(recursive=True)
            busy = [each for each in family if is_at_work(each)]
        sockets = [c for each in family if each.is_running() for c in each.net_connections()]
        busy[0].send_signal(signal.SIGKILL)
        stdout, _ = batch.communicate(timeout=240)
    assert (batch.returncode, list(results(stdout).values())) == (0, ["done"] * 4)
    assert all((tour / "floorplan" / name).is_file() for tour in tours for name in FILES)
    assert (tours[0] / "floorplan/plan.json").read_text() == (
        tmp_path / "alone/plan.json"
    ).read_text()
    listening = {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}
    assert listening
    assert listening <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


# Ray reads its settings as it is imported, so this needs a process of its own.
WITH_QUOTA = """
import os
from floorplan.commands.app import app
from floorplan.commands.batch import cluster

def report(job):
    import ray
    cpus, gpus = ray.cluster_resources().get("CPU", 0), os.environ["CUDA_VISIBLE_DEVICES"]
    return cluster.Outcome(job, "skipped", remark=f"{cpus:g} CPUs, GPUs [{gpus}]")

def set_quota(*_):
    import ray._private.utils
    ray._private.utils._get_docker_cpus = lambda: float(os.environ["QUOTA"])

cluster.attempt, cluster.require_extra = report, set_quota
app()
"""


@pytest.mark.parametrize(("quota", "cpus"), [("0.5", 0), ("1.5", 1)])
def test_ray_keeps_to_a_containers_quota_and_hides_gpus(tmp_path, quota, cpus):
    needs(find_spec("ray"), "the extra ray")
    tours = [tour_of(tmp_path / name, "05.jpg") for name in "ab"]
    command = [sys.executable, "-c", WITH_QUOTA, "reconstruct", *tours, "--ray", "auto"]
    settings = os.environ | {"QUOTA": quota, "CUDA_VISIBLE_DEVICES": "0"}
    result = subprocess.run(
        command, cwd=ROOT, env=settings, capture_output=True, text=True, timeout=120, check=True
    )
    assert result.stdout.count(f"{cpus} CPUs, GPUs []") == 2


def test_a_cluster_that_does_not_answer_is_reported_at_once(tmp_path):
    needs(find_spec("ray"), "the extra ray")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in f"127.0.0.1:{closed.getsockname()[1]}", "cluster":
            result = run("reconstruct", tour_of(tmp_path, "05.jpg"), "--ray", address)
            assert (result.exit_code, f"Cannot join Ray at {address}" in result.stderr) == (1, True)


def is_at_work(process):
    try:
        return "".join(process.cmdline()).startswith("ray::attempt")
    except psutil.Error:
        return False
