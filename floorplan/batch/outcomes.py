"""One tour of a batch, tried so that no fault of it stops the rest."""

import time
from dataclasses import dataclass
from typing import Literal

from floorplan.batch.finished import Tally, finished
from floorplan.batch.jobs import Job, job_key, run_job
from floorplan.errors import FloorplanError


@dataclass(frozen=True)
class Outcome:
    job: Job
    status: Literal["done", "skipped", "failed"]
    tally: Tally | None = None
    seconds: float = 0.0
    remark: str = ""


def attempt(job: Job) -> Outcome:
    start = time.perf_counter()
    try:
        if tally := finished(job.out, job_key(job)):
            return Outcome(job, "skipped", tally, remark="finished earlier")
        plan, written = run_job(job)
    except (FloorplanError, OSError) as error:
        return Outcome(job, "failed", remark=str(error))
    except Exception as error:
        return Outcome(job, "failed", remark=f"A fault in floorplan: {error!r}")
    kept = [f"Kept your {own.name}: see {ours.name}." for own, ours in written.kept.items()]
    seconds = time.perf_counter() - start
    return Outcome(job, "done", Tally.of(plan), seconds, " ".join([*kept, *written.notes]))
