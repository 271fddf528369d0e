"""A dimensioned floor plan and a 3D mesh from a folder of 360° photographs."""

from typing import TYPE_CHECKING, Any

from floorplan.api import reconstruct
from floorplan.choices import Device, Format
from floorplan.errors import FloorplanError
from floorplan.units import Units

if TYPE_CHECKING:
    from floorplan.plan import Camera, Floor, FloorPlan, Opening, Room

__all__ = [
    "Camera", "Device", "Floor", "FloorPlan", "FloorplanError", "Format", "Opening", "Room",
    "Units", "reconstruct",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """The plan's types bring numpy and shapely, which `--help` should not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'floorplan' has no attribute {name!r}")
    from floorplan import plan

    return getattr(plan, name)
