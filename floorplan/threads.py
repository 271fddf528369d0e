"""Work on several cores. The libraries that do it release Python's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import threadpool_limits

MAX_WORKERS = 8  # each holds about 100 MB
AHEAD = 4  # items that wait for each worker

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores(most: int | None = MAX_WORKERS) -> int:
    """Those that this process may use. OMP_NUM_THREADS lowers it, as Ray does for its workers."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(filter(None, [usable or 1, int(asked) if asked.isdecimal() else None, most]))


def in_threads(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int | None = None,
    start: Callable[[], object] | None = None,
) -> Iterator[Result]:
    """`work` on each item, in order. Unlike `pool.map`, this never takes in all items at once."""
    workers = workers or cores()
    pool = ThreadPoolExecutor(workers, initializer=start)
    try:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def small_matrices() -> Iterator[None]:
    """BLAS's own threads only spin on those, and take the cores from other work."""
    with threadpool_limits(1, "blas"):
        yield


def batched(items: list[Item], size: int) -> list[list[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
