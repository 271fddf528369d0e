"""An evaluation's figures on the terminal: as tables, or as JSON."""

import json
from collections.abc import Mapping

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from floorplan.commands.terminal import print_skipped, say
from floorplan.core.text import printable
from floorplan.evaluation.tables import Row, Tables

TITLES = {
    "layout": "Layouts",
    "layout_manhattan": "Layouts, after the Manhattan step",
    "pose_direct": "Direct pose, by true co-visibility",
    "pose_ransac": "RANSAC pose, by true co-visibility",
    "confidence": "The co-visibility score as a confidence, at 10% overlap",
    "plan": "Floors",
    "sparse": "Random tours of 8 to 12 panoramas",
    "strangers": "With one panorama of another home",
    "doors": "Doors",
}
COUNT, SHARE, FINE, COARSE = ".4g", ".1%", ".3f", ".2f"
COLUMNS = {  # each figure's heading and format
    "iou_2d": ("2D\nIoU", FINE),
    "iou_2d_median": ("median\n2D IoU", FINE),
    "iou_3d": ("3D\nIoU", FINE),
    "rmse_m": ("RMSE\nm", FINE),
    "delta_1": ("delta\n1", FINE),
    "corner_error_pct": ("corner\nerror %", COARSE),
    "pixel_error_pct": ("pixel\nerror %", COARSE),
    "same_corners": ("same\ncorners", "d"),
    "solved": ("solved", SHARE),
    "rotation_deg_mean": ("turn °\nmean", COARSE),
    "rotation_deg_median": ("median", COARSE),
    "rotation_deg_good": ("< 2.5", SHARE),
    "direction_deg_mean": ("way °\nmean", COARSE),
    "direction_deg_median": ("median", COARSE),
    "direction_deg_good": ("< 2.5", SHARE),
    "translation_m_mean": ("shift m\nmean", FINE),
    "translation_m_median": ("median", FINE),
    "translation_m_good": ("< 0.5", SHARE),
    "precision": ("precision", SHARE),
    "recall": ("recall", SHARE),
    "false_positive_rate": ("false\npositives", SHARE),
    "accuracy": ("accuracy", SHARE),
    "cameras": ("cameras", COUNT),
    "right": ("right", FINE),
    "wrong": ("wrong", COUNT),
    "wrong_tours": ("tours with a\nwrong camera", "d"),
    "position_m": ("position\nm", FINE),
    "heading_deg": ("heading\n°", COARSE),
    "scale_pct": ("scale\n%", COARSE),
    "plan_iou": ("plan\nIoU", FINE),
    "room_f1": ("room\nF1", FINE),
    "area_pct": ("area\n%", COARSE),
    "door_f1": ("door\nF1", FINE),
    "window_f1": ("window\nF1", FINE),
}


def print_report(tables: Tables, skipped: Mapping[str, str], caveat: str, as_json: bool) -> None:
    if caveat:
        say("Homes:", caveat, "yellow", stderr=True)
    print_skipped(skipped)
    if as_json:
        typer.echo(json.dumps({**tables, "skipped": skipped}, indent=1, allow_nan=False))
        return
    for name, rows in tables.items():
        # A narrow terminal wraps the lines, where rich would cut the figures short.
        Console(width=200).print(_table(TITLES[name], rows))


def _table(title: str, rows: dict[str, Row]) -> Table:
    table = Table("", title=title, title_justify="left", box=box.SIMPLE_HEAD, padding=0)
    columns = {name: COLUMNS.get(name, (name, "d")) for name in next(iter(rows.values()))}
    for heading, _ in columns.values():
        table.add_column(heading, justify="right")
    for label, row in rows.items():
        cells = (
            "-" if row[n] is None else format(row[n], spec) for n, (_, spec) in columns.items()
        )
        table.add_row(Text(printable(label)), *cells)
    return table
