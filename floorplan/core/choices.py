"""What users choose between. This imports nothing heavy, so that `--help` is quick."""

from collections.abc import Iterable
from enum import StrEnum

from floorplan.core.errors import FloorplanError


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


ALWAYS = (Format.SVG, Format.JSON, Format.GLB)  # that `reconstruct` writes
DEFAULT_FORMATS = (*ALWAYS, Format.HTML)


def choice[Kind: StrEnum](kind: type[Kind], value: str, parameter: str) -> Kind:
    try:
        return kind(str(value).lower())
    except ValueError:
        raise FloorplanError(f"{parameter} is one of {', '.join(kind)}: got {value}.") from None


def formats_named(names: Iterable[str]) -> list[Format]:
    """Each of `names` is a format, several with commas between them, or `all`."""
    chosen: list[Format] = []
    listed = names if isinstance(names, str) else ",".join(names)
    for word in listed.lower().replace(",", " ").split():
        try:
            chosen += Format if word == "all" else [Format(word.lstrip("."))]
        except ValueError:
            known = ", ".join(Format)
            raise FloorplanError(f"There is no format {word}: choose {known} or all.") from None
    return list(dict.fromkeys(chosen))
