"""Where weights lie. This does without torch, as does a run whose results are all cached."""

from pathlib import Path

from floorplan.core.errors import FloorplanError

SHIPPED = Path(__file__).parent / "weights"
BEST, LAST = "best.safetensors", "last.safetensors"  # in a training run's folder


def weight_files(path: Path) -> list[Path]:
    """A training run's folder stands for its best checkpoint."""
    file = path / BEST if (path / BEST).is_file() else path
    files = sorted(file.glob("[!.]*.safetensors")) if file.is_dir() else [file]
    if not files or not path.exists():
        raise FloorplanError(f"No weights at {path}: expected a .safetensors file or a folder.")
    return files
