"""The tours of a batch, each tried so that no fault of it stops the rest."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from typing import Literal

from floorplan.commands.batch.finished import Totals, finished
from floorplan.commands.batch.jobs import Job, job_inputs, run_job
from floorplan.core.errors import error_line
from floorplan.core.threads import background, cores

AT_ONCE = 2  # tours: the networks of one take the cores that the other's solver leaves idle


@dataclass(frozen=True)
class Outcome:
    job: Job
    status: Literal["done", "skipped", "failed"]
    totals: Totals | None = None
    seconds: float = 0.0
    remark: str = ""


def outcomes_here(jobs: Sequence[Job]) -> Iterator[Outcome]:
    """As they finish."""
    pool = background(min(AT_ONCE, cores()))
    try:
        for done in as_completed([pool.submit(attempt, job) for job in jobs]):
            yield done.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def attempt(job: Job) -> Outcome:
    start = time.perf_counter()
    try:
        folder, key = job_inputs(job)
        totals = finished(job.out, key)
        if totals and not any((job.out / name).exists() for name in job.options.unwanted):
            return Outcome(job, "skipped", totals, remark="finished earlier")
        plan, written = run_job(job, folder, key)
    except Exception as error:
        cause = error_line(error) or f"A fault in floorplan: {error!r}"
        return Outcome(job, "failed", remark=cause)
    remarks = [f"Kept your {own.name}: see {ours.name}." for own, ours in written.kept.items()]
    remarks += [f"Removed {file}." for file in written.removed]
    seconds = time.perf_counter() - start
    return Outcome(job, "done", Totals.of(plan), seconds, " ".join([*remarks, *written.notes]))
