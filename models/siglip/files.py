"""Where SigLIP's published weights lie. Only `download` reaches the network."""

from pathlib import Path

from floorplan.core.errors import FloorplanError

REPOSITORY = "google/siglip-base-patch16-224"  # Apache-2.0
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
WEIGHTS, VOCABULARY = "model.safetensors", "spiece.model"
SIZE = 812_672_320  # bytes, of the weights


def download(name: str = WEIGHTS) -> Path:
    """Into Hugging Face's own cache, unless it is there."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except OSError as error:
        raise FloorplanError(f"Cannot download {REPOSITORY} from Hugging Face: {error}") from error


def find_weights(folder: Path | None = None) -> Path | None:
    """In the user's `folder`, or else where `download` left them, if it did."""
    if folder is None:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(REPOSITORY, WEIGHTS, revision=REVISION)
        return Path(found) if isinstance(found, str) else None
    file = folder / WEIGHTS
    if not file.is_file() or file.stat().st_size != SIZE:
        raise FloorplanError(f"{folder} does not hold the whole {WEIGHTS} of {REPOSITORY}.")
    return file
