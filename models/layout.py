"""The layout network, after LGT-Net: column features in, horizon depth and room height out.

One SWG-Transformer finds three lines in the image: the room's floor line, the far floor line and
the ceiling line. A second corrects the depths that they imply, and leans on the ceiling where
furniture hides the floor. Lengths are logarithms of camera heights.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from floorplan.models.config import NetworkConfig
from floorplan.models.features import COLUMNS, FINE_ROWS, FINE_WIDTH, WIDTH, Features
from floorplan.models.layers import peak, swg_transformer
from floorplan.models.projection import dip
from floorplan.observations import ROOM_KINDS, Role

LINES = 3
HALF_ROWS = FINE_ROWS // 2  # a line lies wholly below the horizon, or wholly above
MIN_DIP = 0.04  # radians; nearer the horizon, a line's depth would run to infinity
MIN_SPREAD = 0.003  # no depth is surer than this share of itself
USUAL_LOG_HEIGHT = 0.35  # of a camera, in metres; the head predicts a step from it


@dataclass(frozen=True)
class LayoutOutput:
    depth: Tensor  # [n, COLUMNS, 2], logs: the room, and far through open doors
    spread: Tensor  # [n, COLUMNS, 2], the Laplace scale of each
    roles: Tensor  # [n, COLUMNS, len(Role)], logits
    lines: Tensor  # [n, COLUMNS, LINES, HALF_ROWS], logits over rows outward from the horizon
    headroom: Tensor  # [n], log: from the camera to the ceiling
    camera_height: Tensor  # [n], log of metres
    kinds: Tensor  # [n, len(ROOM_KINDS)], logits
    columns: Tensor  # [n, COLUMNS, WIDTH], the last transformer's state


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
        self.room_head = nn.Linear(WIDTH, 2 + len(ROOM_KINDS))

    def forward(self, features: Features) -> LayoutOutput:
        x = self.find(features.columns)
        lines = self._line_logits(x, features.fine)
        row, certainty = peak(lines)
        depths = -dip((row + 0.5) / HALF_ROWS).clamp(min=MIN_DIP).tan().log()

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
        return LayoutOutput(
            depth=torch.lerp(by_floor, by_ceiling, (blend - 2).sigmoid()) + 0.1 * step,
            spread=MIN_SPREAD + (spread - 2).clamp(max=2).exp(),
            roles=roles,
            lines=lines,
            headroom=headroom,
            camera_height=USUAL_LOG_HEIGHT + 0.1 * room[:, 0],
            kinds=room[:, 2:],  # output 1 is spare
            columns=x,
        )

    def _line_logits(self, x: Tensor, fine: Tensor) -> Tensor:
        """Each column asks its own rows where each line lies."""
        asked = self.line_head(x).unflatten(-1, (LINES, -1))
        query, prior = asked.split([FINE_WIDTH, HALF_ROWS], -1)
        below, above = fine[:, :, HALF_ROWS:], fine[:, :, :HALF_ROWS].flip(2)
        found = torch.cat([query[:, :, :2] @ below.mT, query[:, :, 2:] @ above.mT], 2)
        return found.float() + prior


def _line_cues(depths: Tensor, certainty: Tensor) -> Tensor:
    """Two of [n, COLUMNS, LINES] to [n, COLUMNS, 5 * LINES]: with each line's steps and gaps."""
    steps = [(10 * (depths.roll(side, 1) - depths)).tanh() for side in (1, -1)]
    gaps = (5 * (depths - depths.roll(1, 2))).tanh()
    return torch.cat([depths, certainty, *steps, gaps], -1)
