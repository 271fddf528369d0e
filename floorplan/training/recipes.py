"""What each preset trains, and on what."""

from dataclasses import dataclass, replace

from floorplan.core.errors import FloorplanError
from floorplan.core.observations import POSITIVE_OVERLAP
from floorplan.datasets.augment import Augmentation
from floorplan.datasets.choices import Layout
from floorplan.datasets.folders import is_matterport
from floorplan.models.networks.config import RESNET, NetworkConfig
from floorplan.models.networks.pairs import MIN_COVISIBLE_SHARE
from floorplan.training.settings import Preset, Settings, Task

TURNS_ALONE = Augmentation()


@dataclass(frozen=True)
class Recipe:
    config: NetworkConfig
    batch: tuple[int, int]  # panoramas or crops in a step: on a CPU, and on a GPU
    pairs_per_shot: tuple[float, float] = (2, 6.5)
    least_overlap: float = MIN_COVISIBLE_SHARE
    # For each overlapping pair. It sets the network's odds, on which the solver's thresholds rest.
    negatives: float = 0.7
    augmentation: Augmentation = TURNS_ALONE
    layout: Layout = Layout.COMPLETE
    simple: bool = False
    best_by_iou: bool = False  # over the whole validation split, and not by a few batches' loss


# Our networks also learn sizes, which a strong stretch would falsify.
OURS = Recipe(NetworkConfig(), (8, 42), augmentation=Augmentation(1.15, mirror=True, gamma=1.5))
HORIZON_NET = Augmentation(stretch=2, mirror=True, gamma=2)
LGT_BLOCKS, LGT_MATTERPORT_BLOCKS = 6, 8  # as in its released configurations
COVISPOSE_BLOCKS, COVISPOSE_NEGATIVES = 6, 1 / 2.5

RECIPES = {
    (Preset.DEFAULT, Task.LAYOUT): OURS,
    (Preset.DEFAULT, Task.POSE): OURS,
    (Preset.DEFAULT, Task.ALL): OURS,
    (Preset.DEFAULT, Task.DOORS): Recipe(NetworkConfig(), (32, 32)),
    (Preset.PAPER, Task.LAYOUT): Recipe(
        NetworkConfig(RESNET, LGT_BLOCKS, pair_blocks=0),
        batch=(6, 6),
        augmentation=HORIZON_NET,
        layout=Layout.RAW,
        simple=True,
        best_by_iou=True,
    ),
    (Preset.PAPER, Task.POSE): Recipe(
        NetworkConfig(RESNET, layout_blocks=0, pair_blocks=COVISPOSE_BLOCKS),
        batch=(6, 14),
        pairs_per_shot=(1, 1),
        least_overlap=POSITIVE_OVERLAP,
        negatives=COVISPOSE_NEGATIVES,
    ),
    (Preset.PAPER, Task.ALL): Recipe(
        NetworkConfig(RESNET, LGT_BLOCKS, pair_blocks=COVISPOSE_BLOCKS),
        batch=(6, 14),
        pairs_per_shot=(1, 1),
        least_overlap=POSITIVE_OVERLAP,
        negatives=COVISPOSE_NEGATIVES,
        augmentation=HORIZON_NET,
    ),
    (Preset.PAPER, Task.DOORS): Recipe(NetworkConfig(RESNET, 0, pair_blocks=0), (32, 32)),
}


def recipe_for(settings: Settings) -> Recipe:
    """LGT-Net's depth goes by the dataset, unless the settings give it."""
    recipe = RECIPES[settings.preset, settings.task]
    if settings.preset is Preset.PAPER and recipe.config.layout_blocks:
        usual = (
            LGT_MATTERPORT_BLOCKS if settings.data and is_matterport(settings.data) else LGT_BLOCKS
        )
        return replace(
            recipe, config=replace(recipe.config, layout_blocks=settings.blocks or usual)
        )
    if settings.blocks:
        raise FloorplanError("--blocks is for LGT-Net: `train layout` or `all`, --preset paper.")
    return recipe
