"""Which part of a dataset is read. The commands take these as options."""

from enum import StrEnum


class Split(StrEnum):
    TRAIN = "train"
    VAL = "val"
    TEST = "test"


class Layout(StrEnum):
    """ZInD's three annotations of a room."""

    RAW = "raw"  # as drawn: an open plan is cut into parts
    COMPLETE = "complete"  # joined across openings
    VISIBLE = "visible"  # what the camera sees of the complete one
