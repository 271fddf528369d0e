"""Where the second look's published weights lie. Only `download` reaches the network."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from floorplan.core.errors import FloorplanError

WEIGHTS = "model.safetensors"  # in each repository


@dataclass(frozen=True)
class Published:
    repository: str
    revision: str
    size: int  # bytes, of the weights
    name: str  # of those, in a folder that holds both models

    def download(self, file: str = WEIGHTS) -> Path:
        """Into Hugging Face's own cache, unless it is there."""
        from huggingface_hub import hf_hub_download

        try:
            return self.cached(file) or Path(
                hf_hub_download(self.repository, file, revision=self.revision)
            )
        except OSError as error:
            raise FloorplanError(
                f"Cannot download {self.repository} from Hugging Face: {error}"
            ) from error

    def cached(self, file: str = WEIGHTS) -> Path | None:
        """By the cache's documented layout: the library's own look-up is slow to import."""
        from huggingface_hub.constants import HF_HUB_CACHE

        folder = Path(HF_HUB_CACHE, "--".join(["models", *self.repository.split("/")]))
        found = folder / "snapshots" / self.revision / file
        return found if found.is_file() else None

    def is_in(self, folder: Path) -> bool:
        return (folder / self.name).is_file() and (folder / self.name).stat().st_size == self.size


# Both are under the Apache License, version 2.0.
SIGLIP = Published(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    812_672_320,
    "siglip.safetensors",
)
OWL = Published(
    "google/owlvit-base-patch32",
    "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    612_983_940,
    "owlvit.safetensors",
)
KEY = f"{SIGLIP.revision[:8]}-{OWL.revision[:8]}"


@dataclass(frozen=True)
class Weights:
    siglip: Path
    owl: Path


def download() -> Path:
    """Fetches both, and gives a folder that holds them: by hard links, which take no space."""
    from huggingface_hub import cached_assets_path

    files = {model: model.download().resolve() for model in (SIGLIP, OWL)}
    try:
        folder = cached_assets_path("floorplan", subfolder=KEY)
        for model, file in files.items():
            if not model.is_in(folder):
                _link(file, folder / model.name)
    except OSError as error:
        raise FloorplanError(f"Cannot gather the models in one folder: {error}") from error
    return folder


def find_weights(folder: Path | None = None) -> Weights | None:
    """In the user's `folder`, or else where `download` left them, if it did."""
    if folder is None:
        siglip, owl = SIGLIP.cached(), OWL.cached()
        return Weights(siglip, owl) if siglip and owl else None
    for model in SIGLIP, OWL:
        if not model.is_in(folder):
            raise FloorplanError(
                f"{folder} does not hold the whole {model.name}, the weights of "
                f"{model.repository}. Copy the folder that `floorplan download` names."
            )
    return Weights(folder / SIGLIP.name, folder / OWL.name)


def _link(file: Path, link: Path) -> None:
    link.unlink(missing_ok=True)
    try:
        link.hardlink_to(file)
    except FileExistsError:
        pass  # another download has just made it
    except OSError:  # they are on two disks, or on one without links
        shutil.copyfile(file, link)
