"""Runs the real commands, within this process."""

import json

from typer.testing import CliRunner

from floorplan.app import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def succeed(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result


def figures(*arguments):
    return json.loads(succeed("evaluate", *arguments, "--json").stdout)
