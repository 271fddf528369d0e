"""Reads a corrections file. docs/corrections.md describes its lines."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from floorplan.corrections.bearings import by_compass, on_page
from floorplan.corrections.finding import corrections_file, read_text
from floorplan.corrections.lengths import metres_of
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
from floorplan.corrections.names import CLOSING, OPENING, Photos, unquoted, without_quotes
from floorplan.corrections.pointing.forms import read_pointed
from floorplan.export.logo import logo_png
from floorplan.photos.finding import SUFFIXES, TourFolder

MAX_LINE = 1000
COMMENT = re.compile(r"^#.*| #(?: .*)?$")  # but not the end of "Bedroom #2"
ENDS_IN_QUOTES = re.compile(
    f"(.*? (?:is|to|on)|.*?\\)) ([{OPENING}].*[{CLOSING}])"
)  # no comment there
LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n")
USE, STACK = (re.compile(f"{verb} (.+)", re.IGNORECASE) for verb in ("use", "stack floors of"))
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
    "heading of": "heading of PHOTO is south-east",
    "north is": "north is up",
    "address is": "address is TEXT",
    "disclaimer is": "disclaimer is TEXT",
    "logo is": "logo is logo.png",
    "all floors": "all floors on one page",
}
VERB = re.compile(rf"\b(?:the )?(?:{'|'.join(FORMS)}|rename the floor of) ", re.IGNORECASE)
WITH_COLON = re.compile(r"^(north|address|disclaimer|logo) ?: ?", re.IGNORECASE)
SEPARATOR = re.compile(r"(?: ?[;,.] ?| (?=and |then ))(?:and )?(?:then )?$", re.IGNORECASE)
ENDING = rf"(?:{'|'.join(map(re.escape, sorted(SUFFIXES)))})\b"
UNMISTAKABLE = re.compile(f"^leave out |{ENDING}", re.IGNORECASE)  # a correction, even if faulty
# In a name, the sign of a second correction that lacks its first word, or has it misspelt.
RUN_ON = re.compile(rf";.*{ENDING}|,.*{ENDING} (?:to|on) ", re.IGNORECASE)
ONE_A_LINE = "write each correction on a line of its own, or put the name in quotes"


def read_corrections(folder: TourFolder, results: Path | None = None) -> list[Line]:
    """Without a corrections file, there are no lines."""
    path = corrections_file(folder, results)
    return parse_corrections(read_text(path), folder) if path else []


def plain_text(typed: str) -> str:
    return unicodedata.normalize("NFC", " ".join(typed.translate(INVISIBLE).split()))


def parse_corrections(text: str, folder: TourFolder) -> list[Line]:
    photos, lines = Photos(folder.photos), []
    for number, typed in enumerate(LINE_END.split(text), 1):
        plain = plain_text(typed)
        quoted = ENDS_IN_QUOTES.fullmatch(plain)
        if words := plain if quoted and _is_one_quote(quoted) else COMMENT.sub("", plain):
            try:
                found = _line_of(number, WITH_COLON.sub(r"\1 is ", words), photos)
                lines += [_with_picture(line, folder) for line in found]
            except ValueError as cause:
                raise Line(number).mistake(str(cause)) from None
    return lines


def _is_one_quote(found: re.Match[str]) -> bool:
    """And not a name followed by a comment that ends in a quote."""
    return not COMMENT.search(found[1]) and found[2][-1] not in found[2][1:-1]


def _with_picture(line: Line, folder: TourFolder) -> Line:
    if not isinstance(line, Logo):
        return line
    return replace(line, png=logo_png(file := folder.photos[line.file], file.name))


def _line_of(number: int, words: str, photos: Photos) -> list[Line]:
    if "\ufffd" in words or "\0" in words or words.startswith("{\\rtf"):
        raise ValueError("it is not plain Unicode text: save the file as UTF-8")
    if len(words) > MAX_LINE:
        raise ValueError(f"it is longer than {MAX_LINE:,} letters")
    if pointed := read_pointed(number, words, photos):
        return [pointed]
    if found := USE.fullmatch(words):
        return [Use(number, file) for file in photos.listed(found[1])]
    if found := STACK.fullmatch(words):
        return [Stack(number, tuple(photos.listed(found[1])))]
    return _corrections(number, words, photos)


def _corrections(number: int, words: str, photos: Photos) -> list[Line]:
    """A line may hold several. A name that merely has a comma or a semicolon stays whole."""
    starts = [
        verb.start() for verb in VERB.finditer(words) if not photos.spans(words, verb.start())
    ]
    for start, end in pairwise([*starts, len(words)]):
        before, rest = words[:start], words[start:]
        head = SEPARATOR.sub("", before).rstrip()
        if _is_in_quotes(before, rest) or not _is_valid(head, photos):
            continue
        candidate = SEPARATOR.sub("", words[start:end]).rstrip()
        if UNMISTAKABLE.search(candidate) or _is_valid(candidate, photos):
            if not SEPARATOR.search(before):
                raise ValueError(f'"{rest}" may be a second correction: {ONE_A_LINE}')
            return _parsed(number, head, photos) + _corrections(number, rest, photos)
    return _parsed(number, words, photos)


def _is_in_quotes(before: str, rest: str) -> bool:
    """Whether these two meet within a quoted name."""
    name = re.search(f" (?:to|on|is) ([{OPENING}])(?!.*\\1)[^{CLOSING}]*$", before, re.IGNORECASE)
    return bool(name and re.search(f"[{CLOSING}]", rest))


def _is_valid(words: str, photos: Photos) -> bool:
    try:
        return bool(_parsed(0, words, photos))
    except ValueError:
        return False


def _parsed(number: int, words: str, photos: Photos) -> list[Line]:
    words = re.sub(r"^(?:the )?(rename )?(?:the (?=floor of))?", r"\1", words, flags=re.IGNORECASE)
    verb = next((verb for verb in FORMS if f"{words} ".lower().startswith(f"{verb} ")), None)
    if verb is None:
        raise ValueError(f'"{words}" is no correction: begin with {", ".join(FORMS)}')
    rest = words[len(verb) + 1 :]
    if verb == "leave out" and rest.strip(",;. "):
        return [LeaveOut(number, file) for file in photos.listed(rest)]
    if "PHOTO" not in FORMS[verb]:
        return [_about_sheet(number, verb, rest, photos)]

    # A name may hold the word that parts the halves, so each place is tried.
    causes = []
    for subject, complement in _halves(rest, (*FORMS[verb].split("PHOTO")[1].split(), "")[0]):
        try:
            return [_line(number, verb, subject, complement, photos)]
        except ValueError as cause:
            causes.append(cause)
    raise causes[0] if causes else ValueError(f'write it as "{FORMS[verb]}"')


def _about_sheet(number: int, verb: str, rest: str, photos: Photos) -> Line:
    if not rest or (verb == "all floors" and rest.lower().rstrip(".") != "on one page"):
        raise ValueError(f'write it as "{FORMS[verb]}"')
    if verb == "all floors":
        return OnePage(number)
    if verb == "north is":
        return North(number, None, on_page(rest))
    if verb == "logo is":
        if not photos.matches(rest):
            raise ValueError(f"there is no picture {rest} in the tour: a logo is a PNG or a JPEG")
        return Logo(number, photos.named(rest))
    text = without_quotes(rest)
    if text == rest and RUN_ON.search(text):
        raise ValueError(f'"{text}" may hold a second correction: {ONE_A_LINE}')
    return Caption(number, "address" if verb == "address is" else "disclaimer", text)


def _halves(text: str, word: str) -> Iterator[tuple[str, str]]:
    for found in re.finditer(f" {word}(?= )", text, re.IGNORECASE):
        yield text[: found.start()], text[found.end() + 1 :]


def _line(number: int, verb: str, subject: str, complement: str, photos: Photos) -> Line:
    if verb in ("join", "separate"):
        files = photos.named(subject), photos.named(complement)
        if files[0] == files[1]:
            raise ValueError(f"it names {files[0]} twice")
        return Join(number, files, wanted=verb == "join")
    if verb in ("put", "rename floor of"):
        return OnFloor(number, photos.named(subject), _name(complement), alone=verb == "put")
    if verb == "heading of":
        return North(number, photos.named(subject), -by_compass(complement) % 360)
    file, near = _room(subject, photos)
    if verb == "rename":
        return Rename(number, file, near, _name(complement))
    metres = metres_of(complement)
    return Measure(number, file, near, "length" if verb == "length of" else "width", metres)


def _room(subject: str, photos: Photos) -> tuple[str, str | None]:
    """`PHOTO`, or `NAME near PHOTO`."""
    if not photos.matches(subject):
        for name, photo in _halves(subject, "near"):
            return photos.named(photo), _name(re.sub("(?i)^the ", "", name))
    return photos.named(subject), None


def _name(text: str) -> str:
    name = unquoted(text)
    if name == text and RUN_ON.search(name):
        raise ValueError(f'the name "{name}" may hold a second correction: {ONE_A_LINE}')
    return name
