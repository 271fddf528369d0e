"""Recognises the dataset in a folder, and picks a split's homes."""

import json
from pathlib import Path

from floorplan.core.errors import FloorplanError
from floorplan.datasets.choices import Layout, Split
from floorplan.datasets.corner_lists import LABELS, PICTURES, CornerLists, subset_of
from floorplan.datasets.doors.crops import DoorLabeller
from floorplan.datasets.tours import MALFORMED, Dataset, fault_of
from floorplan.datasets.zind.reader import ANNOTATIONS
from floorplan.datasets.zind.tours import Zind
from floorplan.photos.finding import SUFFIXES

PARTITION, SIMPLICITY = "zind_partition.json", "room_shape_simplicity_labels.json"
SPLIT_FOLDERS = {Split.TRAIN: ["train"], Split.VAL: ["valid", "val"], Split.TEST: ["test"]}
HELD_OUT = 10  # with no partition, one home in this many validates

ZIND_FORM = f"""\
  ZInD:          DIR/NNNN/{ANNOTATIONS}   (or one home: DIR/{ANNOTATIONS})
                 DIR/NNNN/panos/*.jpg
                 DIR/{PARTITION}   (optional)"""
CORNERS_FORM = f"""\
  Corner lists:  DIR/{PICTURES}/NAME.png         (or these in DIR/train, DIR/valid and DIR/test)
                 DIR/{LABELS}/NAME.txt"""


def wrong_folder(folder: Path, *forms: str) -> FloorplanError:
    fault = "holds no such dataset" if folder.is_dir() else "is not a folder"
    return FloorplanError(f"--data {folder} {fault}. Expected:", details="\n".join(forms).rstrip())


def open_dataset(
    folder: Path, split: Split, layout: Layout, simple: bool, judge: DoorLabeller | None
) -> Dataset:
    """Either form. The last three arguments are for ZInD's."""
    if _zind_homes(folder):
        return open_zind(folder, split, layout, simple, judge)
    for name in SPLIT_FOLDERS[split]:
        if pictures := _pictures(folder / name):
            return CornerLists(folder / name, pictures)
    if pictures := _pictures(folder):
        return CornerLists(folder, _unpartitioned(pictures, split), caveat=_caveat(pictures, split))
    raise wrong_folder(folder, ZIND_FORM, CORNERS_FORM)


def open_zind(
    folder: Path,
    split: Split,
    layout: Layout = Layout.COMPLETE,
    simple: bool = False,
    judge: DoorLabeller | None = None,
    other_form: str = "",
) -> Zind:
    """`other_form` is what else the caller would have taken, for the message."""
    present = _zind_homes(folder)
    if not present:
        raise wrong_folder(folder, ZIND_FORM, other_form)
    file = folder / PARTITION
    try:
        homes, caveat = _unpartitioned(present, split), _caveat(present, split)
        if file.exists():
            homes, caveat = sorted(map(str, json.loads(file.read_bytes())[split])), ""
        file, names = folder / SIMPLICITY, None
        if simple and file.exists():
            keys = (key for key, yes in json.loads(file.read_bytes()).items() if yes)
            names = frozenset(name for key in keys for name in _pano_names(key))
    except MALFORMED as error:
        raise FloorplanError(f"Cannot use {file}: {fault_of(error)}.") from error
    if not set(homes) & set(present):
        raise FloorplanError(f"{folder} holds none of the {split} homes that {PARTITION} lists.")
    return Zind(folder, homes, layout, simple, names, judge, caveat=caveat)


def is_matterport(folder: Path) -> bool:
    """Corner lists that are neither PanoContext's nor Stanford's count as MatterportLayout."""
    pictures = _pictures(folder / SPLIT_FOLDERS[Split.TRAIN][0]) or _pictures(folder)
    return bool(pictures) and not any(map(subset_of, pictures))


def _zind_homes(folder: Path) -> list[str]:
    if (folder / ANNOTATIONS).is_file():
        return [folder.resolve().name]
    return sorted(file.parent.name for file in folder.glob(f"[!.]*/{ANNOTATIONS}"))


def _pano_names(key: str) -> tuple[str, str]:
    """The short and the long name of a panorama such as 0012_floor_01_partial_room_03_pano_7."""
    home, _, place = key.partition("_")
    return f"{home}/pano_{place.rpartition('_')[2]}", f"{home}/{place}"


def _pictures(folder: Path) -> list[str]:
    if not (folder / LABELS).is_dir():
        return []
    files = (folder / PICTURES).glob("[!.]*")
    return sorted(file.name for file in files if file.suffix.lower() in SUFFIXES)


def _unpartitioned(homes: list[str], split: Split) -> list[str]:
    """Evaluation takes all. A lone home both trains and validates."""
    if split is Split.TEST or len(homes) == 1:
        return homes
    return [home for k, home in enumerate(homes) if (k % HELD_OUT == 0) == (split is Split.VAL)]


def _caveat(homes: list[str], split: Split) -> str:
    if split is Split.TRAIN or (split is Split.TEST and len(homes) == 1):
        return ""
    if len(homes) == 1:
        return "the same: there is only one home"
    return f"no partition found: {'all' if split is Split.TEST else f'one in {HELD_OUT}'} taken"
