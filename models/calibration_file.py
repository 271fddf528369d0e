"""A calibration on disk: a JSON file beside the weights, which names them by their digest."""

import logging
from dataclasses import dataclass
from pathlib import Path

import msgspec

from floorplan.core.calibration import Calibration
from floorplan.core.errors import FloorplanError
from floorplan.core.output import write_files
from floorplan.models.files import BEST, weights_digest

NAME = "calibration.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Stored:
    weights: str
    fitted_on: str
    calibration: Calibration


def calibration_file(weights: Path) -> Path:
    """In a folder of weights, or beside one file of them."""
    file = weights / BEST if (weights / BEST).is_file() else weights
    return file / NAME if file.is_dir() else file.with_suffix(f".{NAME}")


def read_calibration(weights: Path) -> Calibration:
    if (stored := _stored(weights)) is None:
        return Calibration()
    if stored.weights != weights_digest(weights):
        file = calibration_file(weights)
        log.warning("%s is for other weights, and is not used. Run `train calibrate`.", file)
        return Calibration()
    return stored.calibration


def is_calibrated(weights: Path) -> bool:
    stored = _stored(weights)
    return stored is not None and stored.weights == weights_digest(weights)


def write_calibration(weights: Path, calibration: Calibration, fitted_on: str) -> Path:
    stored, file = (
        _Stored(weights_digest(weights), fitted_on, calibration),
        calibration_file(weights),
    )
    write_files(file.parent, {file.name: msgspec.json.format(msgspec.json.encode(stored)) + b"\n"})
    return file


def _stored(weights: Path) -> _Stored | None:
    file = calibration_file(weights)
    try:
        return msgspec.json.decode(file.read_bytes(), type=_Stored) if file.exists() else None
    except (OSError, msgspec.DecodeError) as error:
        raise FloorplanError(f"Cannot use {file}: {error}. Run `train calibrate`.") from error
