"""A dimensioned floor plan and a 3D mesh from a folder of 360° photographs."""

TYPE_CHECKING = False  # without importing `typing`
if TYPE_CHECKING:
    from floorplan.api import reconstruct
    from floorplan.core.choices import Device, Format
    from floorplan.core.errors import FloorplanError
    from floorplan.core.plan import Camera, Floor, FloorPlan, Opening, Room
    from floorplan.core.units import Units

__all__ = [
    "Camera", "Device", "Floor", "FloorPlan", "FloorplanError", "Format", "Opening", "Room",
    "Units", "reconstruct",
]  # fmt: skip

_MODULES = {
    "Device": "core.choices",
    "FloorplanError": "core.errors",
    "Format": "core.choices",
    "Units": "core.units",
    "reconstruct": "api",
}  # the rest are in `core.plan`


def __getattr__(name: str) -> object:
    """Each name is imported on use: `--help` should not wait, and Ctrl-C is not yet caught here."""
    if name not in __all__:
        raise AttributeError(f"module 'floorplan' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"floorplan.{_MODULES.get(name, 'core.plan')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
