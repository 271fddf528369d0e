"""A correction as the line that reads back as it."""

from floorplan.corrections.lines import (
    Caption,
    Join,
    LeaveOut,
    Line,
    Logo,
    Measure,
    North,
    OnePage,
    OnFloor,
    Rename,
    Stack,
    Use,
)
from floorplan.corrections.names import CLOSING, OPENING
from floorplan.corrections.pointing.forms import SLOT, Pointed


def text_of(line: Line) -> str:
    match line:
        case Pointed():
            values = iter(line.values)
            return SLOT.sub(lambda slot: _value(slot[0], next(values)), line.form.value)
        case Rename():
            return f"rename {_room(line)} to {_quoted(line.name)}"
        case Measure():
            return f"{line.side} of {_room(line)} is {line.metres:.3f} m"
        case OnFloor(alone=True):
            return f"put {line.file} on {_quoted(line.floor)}"
        case OnFloor():
            return f"rename floor of {line.file} to {_quoted(line.floor)}"
        case LeaveOut():
            return f"leave out {line.file}"
        case Use():
            return f"use {line.file}"
        case Join():
            return f"{'join' if line.wanted else 'separate'} {' and '.join(line.files)}"
        case Stack():
            return f"stack floors of {', '.join(line.files)}"
        case Caption():
            return f"{line.kind} is {_quoted(line.text)}"
        case Logo():
            return f"logo is {line.file}"
        case North(file=None):
            return f"north is {line.degrees:.1f}"
        case North():
            return f"heading of {line.file} is {-line.degrees % 360:.1f}"
        case OnePage():
            return "all floors on one page"
    raise TypeError(line)


def _value(slot: str, value: object) -> str:
    return (
        f"{value:.3f} m"
        if slot == "LENGTH"
        else _quoted(str(value))
        if slot == "NAME"
        else str(value)
    )


def _room(line: Rename | Measure) -> str:
    return f"{_quoted(line.near)} near {line.file}" if line.near else line.file


def _quoted(text: str) -> str:
    """In the first kind of quotes that it does not hold."""
    pairs = zip(OPENING, CLOSING, strict=True)
    opening, closing = next((pair for pair in pairs if not set(pair) & set(text)), ("", ""))
    return f"{opening}{text}{closing}"
