"""Fills a page in, with its script and its style. Jinja escapes every name."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from floorplan.core.text import printable
from floorplan.web.bundles import bundled


def filled(page: str, **values: Any) -> bytes:
    """`page` names both a template and its bundle."""
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    script, style = map(Markup, bundled(page))
    template = templates.get_template(f"{page}.html")
    return template.render(script=script, style=style, **values).encode()
