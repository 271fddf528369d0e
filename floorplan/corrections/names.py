"""Names as people type them: of rooms and floors, and of a tour's photographs."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import PurePosixPath

MAX_NAME = 100
OPENING, CLOSING = "\"'\u201c\u201e\u2018\u00ab", "\"'\u201d\u201c\u2019\u00bb"
QUOTED = re.compile(f"[{OPENING}](.+)[{CLOSING}]")
BETWEEN_FILES = re.compile(r"( ?[,;](?: and )? ?| and | & )", re.IGNORECASE)


def unquoted(text: str) -> str:
    if len(text) > MAX_NAME:
        raise ValueError(f"a name may have {MAX_NAME} letters at most")
    return without_quotes(text)


def without_quotes(text: str) -> str:
    quoted = QUOTED.fullmatch(text)
    return quoted[1] if quoted and text[0] not in quoted[1] and quoted[1].strip() else text


class Photos:
    """A photograph may be named without its folder or its ending, and in any letter case."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = {file: self._plain(file) for file in files}

    def matches(self, typed: str) -> list[str]:
        path = PurePosixPath(unquoted(typed).replace("\\", "/") if len(typed) < MAX_NAME else typed)
        wanted = self._plain(str(path))
        tests = (
            lambda file, _: file == str(path),
            lambda _, plain: plain == wanted,
            lambda _, plain: f"/{plain}".endswith(f"/{wanted}"),
            lambda _, plain: f"/{plain}".rpartition(".")[0].endswith(f"/{wanted}"),
            lambda _, plain: path.is_absolute() and wanted.endswith(f"/{plain}"),
        )
        found = (
            [file for file, plain in self.files.items() if test(file, plain)] for test in tests
        )
        return next(filter(None, found), [])

    def named(self, typed: str) -> str:
        found = self.matches(typed)
        if len(found) > 1:
            raise ValueError(f"{typed} may be {found[0]} or {found[1]}: write its name in full")
        if not found:
            near = get_close_matches(typed, self.files, 1, 0.8)
            hint = f" (the nearest name is {near[0]})" if near else ""
            raise ValueError(f"there is no photograph {typed} in the tour{hint}")
        return found[0]

    def spans(self, text: str, at: int) -> bool:
        """Whether a photograph's name is written across this place in the text."""
        plain, at = text.casefold(), len(text[:at].casefold())
        stems = (PurePosixPath(file).stem for file in self.files.values())
        return any(s in plain[max(at - len(s) + 1, 0) : at + len(s) - 1] for s in stems)

    def listed(self, typed: str) -> Iterator[str]:
        """One photograph or a list. A file's own name may hold a comma, so the longest fit wins."""
        if self.matches(typed):
            yield self.named(typed)
            return
        parts = BETWEEN_FILES.split(typed.rstrip(",;. "))  # names, with the separators between
        most = max(len(BETWEEN_FILES.split(file)) for file in self.files)
        while parts:
            sizes = range(min(most, len(parts)), 1, -2)
            size = next((size for size in sizes if self.matches("".join(parts[:size]))), 1)
            if name := "".join(parts[:size]):
                yield self.named(name)
            del parts[: size + 1]

    @staticmethod
    def _plain(file: str) -> str:
        return unicodedata.normalize("NFC", " ".join(file.split())).casefold()
