"""An intent as a change to the file's lines. Nothing that the user typed is deleted."""

from itertools import groupby

from floorplan.corrections.lines import Corrections, Line
from floorplan.corrections.pointing.forms import Pointed
from floorplan.corrections.pointing.spots import Misfit
from floorplan.corrections.reading import parse_corrections
from floorplan.corrections.writing import text_of
from floorplan.editor.document import Document, Patch
from floorplan.editor.intents import Intent
from floorplan.photos.finding import TourFolder

WITHDRAWN = "# withdrawn: "


def patch_for(intent: Intent, document: Document, lines: Corrections, folder: TourFolder) -> Patch:
    """A withdrawn line becomes a comment, unless it is a plain setting that the editor wrote."""
    patch: list[tuple[str | None, str | None]] = []
    for number, own in groupby(lines, lambda line: line.number):
        old, typed = list(own), document.lines[number - 1]
        kept = [intent.rewritten(line) for line in old if not intent.withdrawn(line)]
        if kept == old:
            continue
        texts = [_checked(line, folder) for line in kept]
        is_ours = [typed] == list(map(text_of, old))
        if len(kept) == 1 and (is_ours or isinstance(old[0], Pointed)):  # its place matters
            _, mark, comment = typed.rpartition(" # ") if not is_ours else ("", "", "")
            patch.append((typed, texts[0] + (mark and mark + comment)))
        else:
            is_dropped = is_ours and not isinstance(old[0], Pointed)
            patch.append((typed, None if is_dropped else WITHDRAWN + typed))
            patch += [(None, text) for text in texts]
    return patch + [(None, _checked(line, folder)) for line in intent.added]


def _checked(line: Line, folder: TourFolder) -> str:
    """Its text, which must read back as it: a name is never taken for a second correction."""
    text = text_of(line)
    read = parse_corrections(text, folder)
    if list(map(text_of, read)) != [text]:
        raise Misfit("that cannot be written as one line of corrections")
    return text
