"""Reads a corrections file. docs/corrections.md describes its lines."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path, PurePosixPath

import webencodings

from floorplan.corrections.lengths import metres_of
from floorplan.corrections.lines import FILE_NAME, Join, LeaveOut, Line, Measure, OnFloor, Rename
from floorplan.errors import FloorplanError

MAX_BYTES, MAX_LINE, MAX_NAME = 1_000_000, 1000, 100
# Editors hide the ending, and add one of their own.
PLAIN = re.compile(r"corrections?(\.txt){0,2}", re.IGNORECASE)
NOT_PLAIN = re.compile(r"corrections?(\.txt)?\.(rtf|docx?|odt|pages)", re.IGNORECASE)
COMMENT = re.compile(r"^#.*| #(?: .*)?$")  # but not the end of "Bedroom #2"
QUOTED = re.compile("[\"'\u201c\u201e\u2018\u00ab](.+)[\"'\u201d\u201c\u2019\u00bb]")
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u202a\u202c\x1a"))
# How each begins, and the word that parts its two halves.
FORMS = {
    "rename floor of": "rename floor of PHOTO to NAME",
    "rename": "rename PHOTO to NAME",
    "length of": "length of PHOTO is 3.84 m",
    "width of": "width of PHOTO is 3.84 m",
    "put": "put PHOTO on FLOOR",
    "leave out": "leave out PHOTO",
    "join": "join PHOTO and PHOTO",
    "separate": "separate PHOTO and PHOTO",
}


def read_corrections(tour: Path, files: Collection[str]) -> list[Line]:
    """`files` are the tour's photographs. Without a corrections file, there are no lines."""
    path = corrections_file(tour)
    if path is None:
        return []
    if path.stat().st_size > MAX_BYTES:
        raise FloorplanError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB.")
    text, _ = webencodings.decode(path.read_bytes(), "utf-8")
    photos, lines = _Photos(files), []
    for number, typed in enumerate(re.split(r"\r\r\n|\r\n|\r|\n", text), 1):
        plain = unicodedata.normalize("NFC", " ".join(typed.translate(INVISIBLE).split()))
        if words := COMMENT.sub("", plain):
            try:
                lines.append(_parsed(number, words, photos))
            except ValueError as cause:
                raise Line(number).mistake(str(cause)) from None
    return lines


def corrections_file(tour: Path) -> Path | None:
    paths = sorted(path for path in tour.iterdir() if not path.is_dir())
    found = [path for path in paths if PLAIN.fullmatch(path.name)]
    if len(found) > 1:
        raise FloorplanError(f"Both {found[0].name} and {found[1].name} are in {tour}: keep one.")
    if not found and (other := next((p for p in paths if NOT_PLAIN.fullmatch(p.name)), None)):
        raise FloorplanError(f"{other.name} is not plain text: save it as {FILE_NAME}.")
    return found[0] if found else None


def _parsed(number: int, words: str, photos: "_Photos") -> Line:
    if "\ufffd" in words or "\0" in words or words.startswith("{\\rtf"):
        raise ValueError("it is not plain Unicode text: save the file as UTF-8")
    if len(words) > MAX_LINE:
        raise ValueError(f"it is longer than {MAX_LINE:,} letters")
    words = re.sub(r"^(?:the )?(rename )?(?:the (?=floor of))?", r"\1", words, flags=re.IGNORECASE)
    verb = next((verb for verb in FORMS if f"{words} ".lower().startswith(f"{verb} ")), None)
    if verb is None:
        raise ValueError(f'"{words}" is no correction: begin with {", ".join(FORMS)}')
    rest = words[len(verb) + 1 :]
    if verb == "leave out" and rest:
        return LeaveOut(number, photos.named(rest))

    # A name may hold the word that parts the halves, so each place is tried.
    causes = []
    for subject, complement in _halves(rest, (*FORMS[verb].split("PHOTO")[1].split(), "")[0]):
        try:
            return _line(number, verb, subject, complement, photos)
        except ValueError as cause:
            causes.append(cause)
    raise causes[0] if causes else ValueError(f'write it as "{FORMS[verb]}"')


def _halves(text: str, word: str) -> Iterator[tuple[str, str]]:
    for found in re.finditer(f" {word}(?= )", text, re.IGNORECASE):
        yield text[: found.start()], text[found.end() + 1 :]


def _line(number: int, verb: str, subject: str, complement: str, photos: "_Photos") -> Line:
    if verb in ("join", "separate"):
        files = photos.named(subject), photos.named(complement)
        if files[0] == files[1]:
            raise ValueError(f"it names {files[0]} twice")
        return Join(number, files, wanted=verb == "join")
    if verb in ("put", "rename floor of"):
        return OnFloor(number, photos.named(subject), _name(complement), alone=verb == "put")
    file, near = _room(subject, photos)
    if verb == "rename":
        return Rename(number, file, near, _name(complement))
    metres = metres_of(complement)
    return Measure(number, file, near, "length" if verb == "length of" else "width", metres)


def _room(subject: str, photos: "_Photos") -> tuple[str, str | None]:
    """`PHOTO`, or `NAME near PHOTO`."""
    if not photos.matches(subject):
        for name, photo in _halves(subject, "near"):
            return photos.named(photo), _name(re.sub("(?i)^the ", "", name))
    return photos.named(subject), None


def _name(text: str) -> str:
    if len(text) > MAX_NAME:
        raise ValueError(f"a name may have {MAX_NAME} letters at most")
    quoted = QUOTED.fullmatch(text)
    return quoted[1] if quoted and text[0] not in quoted[1] and quoted[1].strip() else text


class _Photos:
    """A photograph may be named without its folder or its ending, and in any letter case."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = {file: self._plain(file) for file in files}

    def matches(self, typed: str) -> list[str]:
        path = PurePosixPath(_name(typed).replace("\\", "/") if len(typed) < MAX_NAME else typed)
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

    @staticmethod
    def _plain(file: str) -> str:
        return unicodedata.normalize("NFC", " ".join(file.split())).casefold()
