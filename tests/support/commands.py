"""Runs the real commands, within this process."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from floorplan.commands.app import app
from floorplan.datasets import EXAMPLE

PANOS = EXAMPLE / "panos"
ROOT = Path(__file__).parents[2]
CLI = [sys.executable, str(ROOT / "cli.py")]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def succeed(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result


def figures(*arguments):
    return json.loads(succeed("evaluate", *arguments, "--json").stdout)


def tour_of(folder, *names):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.copy(PANOS / name, folder)
    return folder


def needs(found, what):
    """Without an extra or another program, a test is skipped, but never in CI."""
    if not found:
        (pytest.fail if os.environ.get("FLOORPLAN_SKIP_NOTHING") else pytest.skip)(f"needs {what}")
    return found
