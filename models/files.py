"""Where weights lie. This does without torch, as does a run whose results are all cached."""

from functools import cache
from pathlib import Path

from floorplan.core.digests import files_digest
from floorplan.core.errors import FloorplanError

SHIPPED = Path(__file__).parent / "weights"
BEST, LAST = "best.safetensors", "last.safetensors"  # in a training run's folder
SCALE = ":scale"  # ends the name of an 8-bit matrix's factors, one a row


def weight_files(path: Path) -> list[Path]:
    """A training run's folder stands for its best checkpoint."""
    file = path / BEST if (path / BEST).is_file() else path
    files = sorted(file.glob("[!.]*.safetensors")) if file.is_dir() else [file]
    if not files or not path.exists():
        raise FloorplanError(f"No weights at {path}: expected a .safetensors file or a folder.")
    return files


def weights_digest(path: Path) -> str:
    """Of their bytes, which are read again only when a file has changed."""
    stats = ((file.resolve(), file.stat()) for file in weight_files(path))
    return _digest(
        *((file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in stats)
    )


@cache
def _digest(*files: tuple[Path, int, int, int]) -> str:
    return files_digest(file for file, *_ in files)
