"""corrections.txt as the editor changes it: line by line, with all else left byte for byte."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from floorplan.core.errors import FloorplanError
from floorplan.corrections.reading import LINE_END

# Each entry is a line's old text and its new one. None for a line that is added, or removed.
type Patch = Sequence[tuple[str | None, str | None]]

MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


@dataclass(frozen=True)
class Document:
    mark: bytes  # of byte order, if the file has one
    lines: tuple[str, ...]
    ends: tuple[str, ...]  # each line's; the last one's is empty

    @classmethod
    def of(cls, data: bytes) -> Self:
        mark = next((mark for mark in MARKS if data.startswith(mark)), b"")
        text = data.removeprefix(mark).decode(*_coding(mark))
        return cls(mark, tuple(LINE_END.split(text)), (*LINE_END.findall(text), ""))

    @property
    def data(self) -> bytes:
        text = "".join(line + end for line, end in zip(self.lines, self.ends, strict=True))
        return self.mark + text.encode(*_coding(self.mark))

    def patched(self, patch: Patch) -> Self:
        """Lines are found by their text, so a patch outlives changes to other lines."""
        lines, ends, usual = list(self.lines), list(self.ends), self.ends[0] or "\n"
        for old, new in patch:
            if old is None:
                if lines[-1]:
                    lines.append("")
                    ends.insert(-1, usual)
                lines.insert(-1, new or "")
                ends.insert(-1, usual)
            elif old not in lines:
                raise FloorplanError(f'The line "{old}" was changed meanwhile, and stays as it is.')
            elif (at := len(lines) - 1 - lines[::-1].index(old)) == len(lines) - 1 or new:
                lines[at] = new or ""
            else:
                del lines[at], ends[at]
        return replace(self, lines=tuple(lines), ends=tuple(ends))


def inverse(patch: Patch) -> Patch:
    return [(new, old) for old, new in patch]


def _coding(mark: bytes) -> tuple[str, str]:
    """A comment in another encoding survives as it is."""
    encoding = MARKS.get(mark, "utf-8")
    return encoding, "surrogateescape" if encoding == "utf-8" else "surrogatepass"
