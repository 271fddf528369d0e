"""Which files are one cube map: six faces by their usual names, or a folder of Marzipano's tiles.

A cube map goes by the path of its first face, or of that folder.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from floorplan.photos.stereo import stereo_axis

UNREADABLE = OSError, SyntaxError, ValueError, EOFError, RuntimeError  # what Pillow may raise
# Front, right, back, left, up and down. Numbered faces are put in order by their edges.
FACE_NAMES = (
    ("f", "r", "b", "l", "u", "d"),
    *(("front", "right", "back", "left", *ends) for ends in [("up", "down"), ("top", "bottom")]),
    ("pz", "px", "nz", "nx", "py", "ny"),
    ("posz", "posx", "negz", "negx", "posy", "negy"),
    tuple("012345"),
    tuple("123456"),
)
TILE = re.compile(r"\d+/[frblud]/\d+/\d+\.\w+")  # level, face, row and column
ENOUGH = 1000  # pixels across a face; a finer level of tiles adds nothing

type Face = list[list[Path]]  # its tiles, row by row


def tiles_folder(file: Path) -> Path | None:
    """The cube map that this is a tile of."""
    is_tile = len(file.parts) > 4 and TILE.fullmatch("/".join(file.parts[-4:]))
    return file.parents[3] if is_tile else None


def cube_faces(path: Path) -> list[Face] | None:
    """None if it is no cube map."""
    if path.is_dir():
        return _tiled_faces(path)
    return next(([[[file]] for file in files] for files in _named_faces(path)), None)


def files_of(photo: Path) -> list[Path]:
    """All that a photograph is read from."""
    faces = cube_faces(photo) or [[[photo]]]
    return [file for face in faces for row in face for file in row]


def _named_faces(first: Path) -> Iterator[list[Path]]:
    for names, case in product(FACE_NAMES, (str.lower, str.upper, str.title)):
        stem = first.stem.removesuffix(case(names[0]))
        if stem == first.stem or stem[-1:].isdecimal():
            continue
        files = [first.with_stem(stem + case(name)) for name in names]
        if not all(file.is_file() for file in files):
            continue
        if names[0].isdecimal():  # photographs are numbered too, and go on
            beside = int(names[0]) - 1, int(names[-1]) + 1
            if any(first.with_stem(f"{stem}{number}").exists() for number in beside):
                continue
        (width, height), *others = set(map(_size, files))
        if width == height > 0 and not others and not (names[0].isdecimal() and _is_stereo(first)):
            yield files


def _tiled_faces(folder: Path) -> list[Face] | None:
    """Of the first whole level that is fine enough, or else of the finest."""
    best = None
    for level in _numbered(folder):
        faces = [[_numbered(row) for row in _numbered(level / name)] for name in FACE_NAMES[0]]
        count = len(faces[0])
        if count and all([len(row) for row in face] == [count] * count for face in faces):
            best = faces
            if count * _size(faces[0][0][0])[0] >= ENOUGH:
                break
    return best


def _numbered(folder: Path) -> list[Path]:
    paths = (path for path in folder.glob("*") if path.stem.isdecimal())
    return sorted(paths, key=lambda path: int(path.stem))


def _is_stereo(file: Path) -> bool:
    with suppress(*UNREADABLE), Image.open(file) as image:
        image.draft("RGB", (256, 256))
        return stereo_axis(np.asarray(image.convert("RGB"))) == 0
    return False


def _size(file: Path) -> tuple[int, int]:
    try:
        with Image.open(file) as image:
            return image.size
    except (*UNREADABLE, Image.DecompressionBombError):
        return 0, 0
