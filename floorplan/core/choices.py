"""What users choose between. This imports nothing heavy, so that `--help` is quick."""

from collections.abc import Iterable
from enum import StrEnum

from floorplan.core.errors import FloorplanError
from floorplan.core.extras import has_extra, require_extra


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


class Format(StrEnum):
    SVG = "svg"
    JSON = "json"
    GLB = "glb"
    HTML = "html"
    PDF = "pdf"
    PNG = "png"
    DXF = "dxf"
    OBJ = "obj"
    CSV = "csv"
    SCHEDULE = "schedule"
    IFC = "ifc"


ALWAYS = (Format.SVG, Format.JSON, Format.GLB)  # that `reconstruct` writes
DEFAULT_FORMATS = (*ALWAYS, Format.HTML)


def choice[Kind: StrEnum](kind: type[Kind], value: str, parameter: str) -> Kind:
    try:
        return kind(str(value).lower())
    except ValueError:
        raise FloorplanError(f"{parameter} is one of {', '.join(kind)}: got {value}.") from None


def formats_named(names: Iterable[str]) -> list[Format]:
    """Each of `names` is a format, several with commas between them, or `all`.

    `all` passes over one whose extra is not installed.
    """
    installed = [kind for kind in Format if kind is not Format.IFC or has_extra("ifc")]
    chosen: list[Format] = []
    listed = names if isinstance(names, str) else ",".join(names)
    for word in listed.lower().replace(",", " ").split():
        try:
            chosen += installed if word == "all" else [Format(word.lstrip("."))]
        except ValueError:
            known = ", ".join(Format)
            raise FloorplanError(f"There is no format {word}: choose {known} or all.") from None
    if Format.IFC in chosen:
        require_extra("ifc", "The format ifc")
    return list(dict.fromkeys(chosen))
