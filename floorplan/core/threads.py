"""Work on several cores. The libraries that do it release Python's lock."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

MAX_WORKERS = 8  # each holds about 100 MB
AHEAD = 4  # items that wait for each worker
BACKGROUND = "floorplan-background"  # begins the names of threads that Ctrl-C does not wait for

_LIMIT, _LIMITING = ExitStack(), threading.Lock()
_limited = 0  # calls within `small_matrices`


def cores(most: int | None = MAX_WORKERS) -> int:
    """Those that this process may use. OMP_NUM_THREADS lowers it, as Ray does for its workers."""
    usable, asked = os.process_cpu_count() or 1, os.environ.get("OMP_NUM_THREADS", "")
    return min(filter(None, [usable, int(asked) if asked.isdecimal() else None, most]))


def in_threads[Item, Result](
    work: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int | None = None,
    start: Callable[[], object] | None = None,
) -> Iterator[Result]:
    """`work` on each item, in order. Items are taken in only a little ahead of the results."""
    workers = workers or cores()
    with ThreadPoolExecutor(workers, initializer=start) as pool:
        yield from pool.map(work, items, buffersize=AHEAD * workers)


def background(workers: int = 1) -> ThreadPoolExecutor:
    """For work that may be cut off at any moment, and so need not hold up an interrupted run."""
    return ThreadPoolExecutor(workers, BACKGROUND)


def has_background() -> bool:
    return any(thread.name.startswith(BACKGROUND) for thread in threading.enumerate())


@contextmanager
def meanwhile(preparations: Iterable[Callable[[], object]]) -> Iterator[None]:
    """Runs them beside work that leaves a core idle. One that fails is left to fail when needed."""
    pool = background()
    try:
        for prepare in preparations:
            pool.submit(prepare)
        yield
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def small_matrices() -> Iterator[None]:
    """BLAS's own threads only spin on those, and take the cores from other work.

    The limit is the whole process's, so it lasts until the last thread has left.
    """
    global _limited
    with _LIMITING:
        if not _limited:
            _LIMIT.enter_context(threadpool_limits(1, "blas"))
        _limited += 1
    try:
        yield
    finally:
        with _LIMITING:
            _limited -= 1
            if not _limited:
                _LIMIT.close()
