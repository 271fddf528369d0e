"""What the user chose for a run."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from floorplan.datasets.choices import Layout


class Task(StrEnum):
    LAYOUT = "layout"
    POSE = "pose"
    ALL = "all"
    DOORS = "doors"


class Preset(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


@dataclass(frozen=True)
class Settings:
    """None leaves the choice to the preset. A run is resumed only with the same settings."""

    task: Task
    preset: Preset
    data: Path | None
    weights: Path | None
    fresh: bool
    freeze_encoder: bool | None
    blocks: int | None
    batch: int | None
    rate: float
    layout: Layout | None
    simple: bool | None
    augment: bool
    door_weights: Path | None
    seed: int

    def as_json(self) -> dict[str, str | float | None]:
        """Checkpoints get passed on, so they name files and folders without their paths."""
        return {
            name.replace("_", "-"): value.resolve().name if isinstance(value, Path) else value
            for name, value in vars(self).items()
        }
