"""Terminals, memory, Ctrl-C and mistyped arguments end in a line at most."""

import errno
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
import torch
from PIL import Image

import floorplan
from floorplan import FloorplanError
from floorplan.models.inference.predictor import Predictor
from tests.support.commands import CLI, PANOS, ROOT, run, tour_of
from tests.support.plans import plan_of

TOO_MUCH = 2**57  # bytes: past any address space


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_terminal_may_lack_a_names_letters(tour, tmp_path, encoding):
    tour = tour.rename(tmp_path / "Дом")
    (tour / "corrections.txt").write_text("rename floor of 05.jpg to Этаж", "utf-8")
    (tour / "пусто.jpg").touch()
    settings = os.environ | {"PYTHONIOENCODING": encoding}
    for arguments, status, expected in [
        (["reconstruct", tour], 0, b"????: "),
        (["reconstruct", tour, tmp_path / "нет"], 1, b"1 failed"),
        (["--help"], 0, b"photographs"),
    ]:
        result = subprocess.run([*CLI, *arguments], capture_output=True, env=settings)
        assert (result.returncode, b"Traceback" in result.stderr) == (status, False)
        assert expected in result.stdout
    assert "Этаж" in (tour / "floorplan" / "plan.svg").read_text("utf-8")


def no_memory(*_):
    raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))


@pytest.mark.parametrize(
    ("owner", "name", "allocate"),
    [
        (Predictor, "encode", lambda *_: np.empty(TOO_MUCH, np.uint8)),
        (Predictor, "encode", lambda *_: torch.empty(TOO_MUCH, dtype=torch.uint8)),
        (Predictor, "encode", lambda *_: cv2.resize(np.eye(2), (2**27, 2**27))),
        (Image.Image, "getexif", no_memory),
    ],
    ids=["numpy", "torch", "opencv", "decoding"],
)
def test_running_out_of_memory_gets_one_line(tmp_path, monkeypatch, owner, name, allocate):
    monkeypatch.setattr(owner, name, allocate)
    tours = [tour_of(tmp_path / folder, "05.jpg") for folder in "ab"]
    result = run("reconstruct", tours[0])
    [line] = result.stderr.splitlines()
    assert (result.exit_code, line.startswith("Error: Out of memory")) == (1, True)
    assert run("reconstruct", *tours).stderr.count("Out of memory") == 2


@pytest.mark.parametrize("module", ["floorplan.core.errors", "typer", "floorplan.api", "numpy"])
@pytest.mark.parametrize("start", ["run_path('cli.py'", "run_module('floorplan'"])
def test_ctrl_c_while_it_starts_shows_nothing(tmp_path, start, module):
    """numpy's loader turns the interruption into an error of its own, and so does this hook."""
    code = f"""
import runpy, signal, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise (ImportError if {module!r} == "numpy" else KeyboardInterrupt)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
runpy.{start}, run_name="__main__")
"""
    command = [sys.executable, "-c", code, "reconstruct", PANOS, "-o", tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda out: floorplan.reconstruct(PANOS, device="gpu"), "auto, cpu, cuda, mps: got gpu"),
        (lambda out: floorplan.reconstruct(PANOS, camera_height="1.5"), "a number of metres"),
        (lambda out: plan_of().export(out, units="feet"), "metric, imperial: got feet"),
        (lambda out: plan_of().export(out, ["dwg"]), "no format dwg"),
    ],
)
def test_a_mistyped_argument_raises_our_error(tmp_path, call, message):
    with pytest.raises(FloorplanError, match=message):
        call(tmp_path)
    assert not list(tmp_path.iterdir())
