"""The editor's page, which asks its server for everything else."""

from floorplan.export.report.templates import filled


def editor_html() -> bytes:
    return filled("editor")
