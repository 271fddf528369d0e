"""One training run, from its settings to its files."""

import math
from collections.abc import Iterator
from pathlib import Path

import torch

from floorplan.models.files import BEST, LAST
from floorplan.models.storage import load_doors, load_networks, save_parts
from floorplan.models.training.loop import Budget, Status, train
from floorplan.models.training.optimisers import our_stepping, paper_stepping
from floorplan.models.training.state import Record, State, earlier_record
from floorplan.models.training.team import Team
from floorplan.progress import Track
from floorplan.training.data import Feed
from floorplan.training.lessons import lesson_for
from floorplan.training.recipes import RECIPES
from floorplan.training.settings import Preset, Settings, Task
from floorplan.training.start import starting_model, starts_afresh

SMALL_WEIGHTS = "weights"  # the folder of the best checkpoint in 8 bits, as the shipped ones are
TUNING_PACE = 0.6  # trained weights want smaller steps than new ones


class Run:
    """Goes on from the last checkpoint in `out`, if there is one."""

    def __init__(self, settings: Settings, team: Team, out: Path, track: Track) -> None:
        self.settings, self.team, self.out = settings, team, out
        recipe = RECIPES[settings.preset, settings.task]
        self.feed = Feed(settings, recipe, team, track)
        earlier = earlier_record(out, settings.as_json())
        torch.manual_seed(settings.seed)
        checkpoint = out / LAST if earlier else None
        model = starting_model(settings, recipe.config, checkpoint, not self.feed.on_gpu)
        self.lesson = lesson_for(model.to(team.device), self.feed)

        share = min(1, self.feed.batch * team.size / recipe.batch[1])  # rates are for a GPU's batch
        if settings.preset is Preset.PAPER:
            stepping = paper_stepping(model, settings.rate * share)
        else:
            pace = math.sqrt(share) if starts_afresh(settings) else TUNING_PACE * share
            stepping = our_stepping(model, settings.rate * pace)
        self.state = State(model, stepping, earlier or Record(settings.as_json()))
        if earlier:
            self.state.restore(out)

    def train(self, budget: Budget) -> Iterator[Status]:
        return train(self.state, self.lesson, budget, self.team, self.out)

    def finish(self) -> list[Path]:
        """The files of the run."""
        load = load_doors if self.settings.task is Task.DOORS else load_networks
        save_parts(load(self.out / BEST), self.out / SMALL_WEIGHTS)
        return [self.out / name for name in (BEST, LAST, SMALL_WEIGHTS, "logs")]
