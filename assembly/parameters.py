"""Every tuned constant of the assembly, by stage. Vary one with `dataclasses.replace`."""

from dataclasses import dataclass, field

from floorplan.assembly.alignment.parameters import AlignmentParameters
from floorplan.assembly.openings.parameters import OpeningParameters
from floorplan.assembly.poses.parameters import PoseParameters
from floorplan.assembly.rooms.parameters import RoomParameters
from floorplan.assembly.storeys.parameters import StoreyParameters
from floorplan.assembly.views import ViewParameters
from floorplan.assembly.walls.parameters import WallParameters
from floorplan.core.calibration import Calibration


@dataclass(frozen=True)
class Parameters:
    calibration: Calibration = field(default_factory=Calibration)  # `assemble` takes the tour's
    views: ViewParameters = field(default_factory=ViewParameters)
    poses: PoseParameters = field(default_factory=PoseParameters)
    alignment: AlignmentParameters = field(default_factory=AlignmentParameters)
    walls: WallParameters = field(default_factory=WallParameters)
    openings: OpeningParameters = field(default_factory=OpeningParameters)
    storeys: StoreyParameters = field(default_factory=StoreyParameters)
    rooms: RoomParameters = field(default_factory=RoomParameters)


DEFAULTS = Parameters()
