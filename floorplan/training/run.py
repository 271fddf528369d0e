"""One training run, from its settings to its files."""

import math
from collections.abc import Iterator
from pathlib import Path

import torch

from floorplan.core.progress import Track
from floorplan.datasets.identity import dataset_digest
from floorplan.models.files import BEST, LAST, weights_digest
from floorplan.models.storage import load_doors, load_networks, save_parts
from floorplan.training.data import TrainingData
from floorplan.training.distributed import DistributedContext
from floorplan.training.loop import Budget, Status, train
from floorplan.training.optimisers import our_optimisation, paper_optimisation
from floorplan.training.recipes import recipe_for
from floorplan.training.settings import Preset, Settings, Task
from floorplan.training.start import starting_model, starts_afresh
from floorplan.training.state import Record, State, earlier_record
from floorplan.training.tasks import task_for

SMALL_WEIGHTS = "weights"  # the folder of the best checkpoint in 8 bits, as the shipped ones are
TUNING_PACE = 0.6  # trained weights want smaller steps than new ones


class Run:
    """Goes on from the last checkpoint in `out`, if there is one."""

    def __init__(
        self, settings: Settings, context: DistributedContext, out: Path, track: Track
    ) -> None:
        self.settings, self.context, self.out = settings, context, out
        recipe = recipe_for(settings)
        self.data = TrainingData(settings, recipe, context, track)
        inputs = _input_digests(settings)
        earlier = earlier_record(out, settings.as_json(), inputs)
        torch.manual_seed(settings.seed)
        checkpoint = out / LAST if earlier else None
        model = starting_model(settings, recipe.config, checkpoint, not self.data.on_gpu)
        self.task = task_for(model.to(context.device), self.data)

        # The rates are for a GPU's batch.
        share = min(1, self.data.batch * context.size / recipe.batch[1])
        if settings.preset is Preset.PAPER:
            optimisation = paper_optimisation(model, settings.rate * share)
        else:
            pace = math.sqrt(share) if starts_afresh(settings) else TUNING_PACE * share
            optimisation = our_optimisation(model, settings.rate * pace)
        self.state = State(model, optimisation, earlier or Record(settings.as_json(), inputs))
        if earlier:
            self.state.restore(out)

    def train(self, budget: Budget) -> Iterator[Status]:
        return train(self.state, self.task, budget, self.context, self.out)

    def finish(self) -> list[Path]:
        """The files of the run."""
        load = load_doors if self.settings.task is Task.DOORS else load_networks
        save_parts(load(self.out / BEST), self.out / SMALL_WEIGHTS)
        return [self.out / name for name in (BEST, LAST, SMALL_WEIGHTS, "logs")]


def _input_digests(settings: Settings) -> dict[str, str]:
    """By option. A run that has begun no longer needs its starting weights, so they may be gone."""
    weights = {"weights": settings.weights, "door-weights": settings.door_weights}
    digests = {k: weights_digest(p) for k, p in weights.items() if p and p.exists()}
    if settings.data and settings.data.is_dir():
        digests["data"] = dataset_digest(settings.data)
    return digests
