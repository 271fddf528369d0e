"""The layout network, after LGT-Net: column features in, horizon depth and room height out.

One SWG-Transformer finds three lines in the image: the room's floor line, the far floor line and
the ceiling line. A second corrects the depths that they imply, and leans on the ceiling where
furniture hides the floor. Lengths are logarithms of camera heights.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from floorplan.core.observations import ROOM_KINDS, Role
from floorplan.models.networks import encoder
from floorplan.models.networks.config import NetworkConfig
from floorplan.models.networks.features import (
    COLUMNS,
    ENCODED_WIDTH,
    FINE_ROWS,
    FINE_WIDTH,
    WIDTH,
    Features,
)
from floorplan.models.networks.layers import peak, swg_transformer
from floorplan.models.networks.losses import Losses, bin_loss, class_loss, mean, wall_directions
from floorplan.models.networks.outputs import FullLayoutOutput
from floorplan.models.networks.targets import UNKNOWN, LayoutTargets
from floorplan.models.projection import RING_RANGES, SQUEEZED

LINES = 3
HALF_ROWS = FINE_ROWS // 2  # a line lies wholly below the horizon, or wholly above
MIN_DIP = 0.04  # radians; nearer the horizon, a line's depth would run to infinity
MIN_SPREAD = 0.003  # no depth is surer than this share of itself
USUAL_LOG_HEIGHT = 0.35  # of a camera, in metres; the head predicts a step from it
MAX_WALL_STEP = 0.08  # in log depth from one column to the next; more is a jump to another wall
BANDS = 6  # of patches, from the zenith to the nadir
SECTORS = 16  # around a panorama, in the summary of its looks
OVERHEAD_BANDS = 2  # they alone tell outdoors: lower down, a deck looks like a landing
USES_GAIN = 0.03  # with so many inputs, a step at the usual rate would otherwise overshoot
AMPLE_COLUMNS = 30  # of one room; more tell its use no better
STAIRS_WEIGHT = 4.0  # of a patch that shows stairs, since few do
PROBES = ("outdoors_head", "on_stairs_head", "stairs_head", "uses_head")  # linear, on the encoder


class LayoutNetwork(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.find = swg_transformer(WIDTH, COLUMNS, config.layout_blocks, config.window)
        self.line_head = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, LINES * (FINE_WIDTH + HALF_ROWS))
        )
        self.headroom_head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2))
        self.embed_lines = nn.Linear(5 * LINES, WIDTH)
        self.correct = swg_transformer(WIDTH, COLUMNS, config.layout_blocks, config.window)
        self.norm = nn.LayerNorm(WIDTH)
        self.column_head = nn.Linear(WIDTH, 6 + len(Role))
        self.room_head = nn.Linear(WIDTH, 1 + len(ROOM_KINDS))
        # These read the encoder directly, which has seen real gardens and stairs.
        self.outdoors_head = nn.Linear(OVERHEAD_BANDS * ENCODED_WIDTH, 1)
        self.on_stairs_head = nn.Linear(BANDS * ENCODED_WIDTH, 1)
        self.stairs_head = nn.Linear(ENCODED_WIDTH, 1)
        self.uses_head = nn.Linear(BANDS * ENCODED_WIDTH, len(ROOM_KINDS))

    def forward(self, features: Features) -> FullLayoutOutput:
        x = self.find(features.columns)
        lines = self._line_logits(x, features.fine)
        row, certainty = peak(lines)
        depths = -SQUEEZED.dip((row + 0.5) / HALF_ROWS).clamp(min=MIN_DIP).tan().log()

        # Where floor and ceiling lines are both clear, their ratio is the headroom.
        weight, guess = self.headroom_head(x).float().unbind(-1)
        ratio = (depths[..., 0] - depths[..., 2]).detach() + 0.1 * guess
        headroom = (weight.softmax(1) * ratio).sum(1)
        by_floor, by_ceiling = depths[..., :2], depths[..., 2:] + headroom[:, None, None]

        cues = _line_cues(torch.cat([by_floor, by_ceiling], -1), certainty)
        x = self.norm(self.correct(x + self.embed_lines(cues.detach()))).float()
        with torch.autocast(x.device.type, enabled=False):
            blend, step, spread, roles = self.column_head(x).split([2, 2, 2, len(Role)], -1)
            room = self.room_head(x.mean(1))
            encoded = features.encoded.detach().float()
            bands = encoded.unflatten(1, (BANDS, -1)).mean(2)
            walls = bands[:, 1:-1, :, -encoder.WIDTH :].mean(1)
            by_column = bands.transpose(1, 2).flatten(2)
            scene_classes = self._scene_classes(bands.mean(2))
            uses = self.uses_head(USES_GAIN * by_column)
            stairs = self.stairs_head(encoded[:, -len(RING_RANGES) :])[..., 0]
        return FullLayoutOutput(
            depth=torch.lerp(by_floor, by_ceiling, (blend - 2).sigmoid()) + 0.1 * step,
            spread=MIN_SPREAD + (spread - 2).clamp(max=2).exp(),
            roles=roles,
            lines=lines,
            headroom=headroom,
            camera_height=USUAL_LOG_HEIGHT + 0.1 * room[:, 0],
            kinds=room[:, 1:],
            uses=uses,
            scene_classes=scene_classes,
            stairs=stairs,
            descriptor=walls.unflatten(1, (SECTORS, -1)).mean(2),
            columns=x,
        )

    @staticmethod
    def losses(output: FullLayoutOutput, truth: LayoutTargets) -> Losses:
        depth, known = truth.depth.log(), truth.has_depth[:, None]
        error = (output.depth - depth).abs()
        metres = truth.depth * truth.camera_height[:, None, None]
        far_matters = (1 + 0.3 * metres.clamp(max=5)) / 1.6  # its errors are more centimetres

        room = depth[..., 0]
        on_one_wall = ((room.roll(-1, 1) - room).abs() < MAX_WALL_STEP) & known[..., 0]
        turn = wall_directions(output.depth[..., 0].clamp(-5, 5).exp()) - wall_directions(
            room.exp()
        )

        floors = (1 / truth.depth).atan() + truth.tilt[..., None]
        ceiling = (truth.headroom[:, None] / truth.depth[..., 0]).atan() - truth.tilt
        rows = SQUEEZED.row_of(torch.cat([floors, ceiling[..., None]], -1)) * HALF_ROWS - 0.5
        has_line = torch.cat([known, truth.level[:, None, None]], -1)
        height_error = (output.camera_height - truth.camera_height.log()).abs()
        is_flight = (truth.stairs == 1).float()
        stairs = F.binary_cross_entropy_with_logits(output.stairs, is_flight, reduction="none")
        return {
            "depth": 6 * mean(error * far_matters, known),
            "spread": 0.15 * mean(error / output.spread + output.spread.log(), known),
            "normal": mean(turn.norm(dim=-1), on_one_wall),
            "lines": 0.6 * mean(bin_loss(output.lines, rows), has_line),
            "roles": 1.5 * class_loss(output.roles, truth.roles),
            "headroom": 2 * mean((output.headroom - truth.headroom.log()).abs(), truth.level),
            "camera height": 2 * mean(height_error, truth.metric & truth.has_depth[:, 0]),
            "kind": 0.1 * class_loss(output.kinds, truth.kind),
            "footing": 0.3 * class_loss(output.scene_classes, truth.footing),
            "stairs": mean(stairs * (1 + (STAIRS_WEIGHT - 1) * is_flight), truth.stairs != UNKNOWN),
            "uses": 0.3 * _uses_loss(output.uses, truth.uses),
        }

    def _scene_classes(self, bands: Tensor) -> Tensor:
        """[n, len(SceneClass)], log-probabilities. Outdoors comes first: a porch has steps too."""
        outdoors = self.outdoors_head(bands[:, :OVERHEAD_BANDS].flatten(1))
        on_stairs = self.on_stairs_head(bands.flatten(1))
        indoors = F.logsigmoid(-outdoors) + F.logsigmoid(torch.cat([-on_stairs, on_stairs], 1))
        return torch.cat([indoors, F.logsigmoid(outdoors)], 1)

    def _line_logits(self, x: Tensor, fine: Tensor) -> Tensor:
        """Each column asks its own rows where each line lies."""
        asked = self.line_head(x).unflatten(-1, (LINES, -1))
        query, prior = asked.split([FINE_WIDTH, HALF_ROWS], -1)
        below, above = fine[:, :, HALF_ROWS:], fine[:, :, :HALF_ROWS].flip(2)
        found = torch.cat(
            [query[:, :, :2] @ below.transpose(-1, -2), query[:, :, 2:] @ above.transpose(-1, -2)],
            2,
        )
        return found.float() + prior


def _uses_loss(logits: Tensor, kinds: Tensor) -> Tensor:
    """A bare wall tells nothing, so all columns that end in rooms of one kind answer together."""
    members = F.one_hot(kinds - UNKNOWN, len(ROOM_KINDS) + 1)[..., 1:].transpose(1, 2).float()
    counts = members.sum(2)
    pooled = members @ logits / counts.clamp(min=1)[..., None]
    return mean(-pooled.log_softmax(-1).diagonal(dim1=1, dim2=2), counts.clamp(max=AMPLE_COLUMNS))


def _line_cues(depths: Tensor, certainty: Tensor) -> Tensor:
    """Two of [n, COLUMNS, LINES] to [n, COLUMNS, 5 * LINES]: with each line's steps and gaps."""
    steps = [(10 * (depths.roll(side, 1) - depths)).tanh() for side in (1, -1)]
    gaps = (5 * (depths - depths.roll(1, 2))).tanh()
    return torch.cat([depths, certainty, *steps, gaps], -1)
