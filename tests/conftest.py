import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from floorplan.models.inference.predictor import Matcher, Predictor
from tests.support.commands import CLI, PANOS, succeed

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"  # each worker has one core
# So that only the tests that ask for it take the second look, whatever this user has downloaded.
os.environ.setdefault("USERS_HF_HUB_CACHE", os.environ.get("HF_HUB_CACHE", ""))
os.environ["HF_HUB_CACHE"] = str(Path(tempfile.gettempdir(), "floorplan-tests-no-models"))


@pytest.fixture(scope="session")
def look_model():
    """The folder of the second look's model, which is downloaded once."""
    environment = {k: v for k, v in os.environ.items() if k != "HF_HUB_CACHE"}
    environment |= {"HF_HUB_CACHE": cache} if (cache := os.environ["USERS_HF_HUB_CACHE"]) else {}
    done = subprocess.run([*CLI, "download"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Path(done.stdout.removeprefix("Ready:").strip())


@pytest.fixture(scope="session")
def exported_networks(tmp_path_factory, worker_id):
    """One folder for all tests and workers, since compiling takes seconds."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "networks"
    folder.mkdir(exist_ok=True)
    return folder


def new_cache(tmp_path_factory, patch, exported_networks):
    folder = tmp_path_factory.mktemp("cache")
    (folder / "networks").symlink_to(exported_networks)
    patch.setenv("FLOORPLAN_CACHE", str(folder))


@pytest.fixture(scope="session", autouse=True)
def cache_for_wider_fixtures(tmp_path_factory, exported_networks):
    with pytest.MonkeyPatch.context() as patch:
        new_cache(tmp_path_factory, patch, exported_networks)
        yield


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch, exported_networks):
    new_cache(tmp_path_factory, monkeypatch, exported_networks)


@pytest.fixture(scope="session")
def reconstructed(tmp_path_factory):
    """The bundled tour, with its results in floorplan/. Not to be changed."""
    folder = shutil.copytree(PANOS, tmp_path_factory.mktemp("example") / "tour")
    succeed("reconstruct", folder, "--camera-height", 1.5)
    return folder


@pytest.fixture
def tour(reconstructed, tmp_path):
    """A copy of that, whose cache spares the networks."""
    return shutil.copytree(reconstructed, tmp_path / "tour")


@pytest.fixture
def work(monkeypatch):
    """The panoramas and the pairs that the networks are given."""
    given = {"encode": 0, "match": 0}

    def count(owner, name):
        real = getattr(owner, name)

        def counting(self, *arguments):
            given[name] += len(arguments[-1])
            return real(self, *arguments)

        monkeypatch.setattr(owner, name, counting)

    count(Predictor, "encode")
    count(Matcher, "match")
    return given
