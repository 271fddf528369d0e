"""The one error that users are meant to read."""

import re

OUT_OF_MEMORY = "Out of memory: close other programs, or use fewer cores with OMP_NUM_THREADS=1."
# How torch, OpenVINO, OpenCV, the decoders, the loader and threads say it.
NO_MEMORY = (
    r"(?i)out of memory|insufficient memory|bad.alloc|(cannot|can't|failed to|unable to) allocate"
    r"|memory allocation|failed to map segment|can't start new thread"
    r"|\nResource temporarily unavailable"  # OpenVINO, with no memory for a thread
)


class FloorplanError(Exception):
    """Something the user can mend. The message is one line that names the cause."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details  # lines of our own that follow it, such as a folder's form


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, FloorplanError):
        return False
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return isinstance(error, MemoryError) or bool(re.search(NO_MEMORY, text))


def error_line(error: Exception) -> str | None:
    """What to tell the user. None for a fault of our own."""
    if is_out_of_memory(error):
        return OUT_OF_MEMORY
    return str(error) if isinstance(error, FloorplanError | OSError) else None
