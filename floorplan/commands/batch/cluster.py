"""Shares tours out on Ray, one to a core. Every machine needs floorplan, and the same folders."""

import logging
import os
import socket
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from floorplan.commands.batch.jobs import Job
from floorplan.commands.batch.outcomes import Outcome, attempt
from floorplan.core.choices import Device
from floorplan.core.errors import FloorplanError
from floorplan.core.extras import require_extra
from floorplan.core.threads import cores

LOCAL = "auto"
PATIENCE = 10  # seconds, for a cluster to answer
RETRIES = 3  # of a tour whose worker died
OBJECT_STORE = 80 * 2**20  # bytes, the least allowed: only paths and figures pass through it
NO_GPU = {"env_vars": {"CUDA_VISIBLE_DEVICES": ""}}  # torch for AMD's heeds it too
# Ray's own count of CPUs knows a container's quota, and this resource knows `taskset`.
CORE = "usable_core"


def outcomes_on_ray(jobs: Sequence[Job], address: str) -> Iterator[Outcome]:
    """As they finish."""
    ray = _connected(address)
    try:
        wants_gpu = jobs[0].options.device is Device.CUDA
        if wants_gpu and not ray.cluster_resources().get("GPU"):
            raise FloorplanError("Ray finds no GPU: use --device cpu.")
        # A task that asks for no GPU still sees them all, and `auto` would take the first.
        needs: dict[str, Any] = {"num_gpus": 1} if wants_gpu else {"runtime_env": NO_GPU}
        if address == LOCAL:
            needs |= _local_needs(ray.cluster_resources())
        # A worker that lives on keeps its networks loaded.
        task = ray.remote(max_retries=RETRIES, max_calls=0, **needs)(attempt)
        pending = {task.remote(_from_anywhere(job)): job for job in jobs}
        while pending:
            [ready], _ = ray.wait(list(pending))
            job = pending.pop(ready)
            try:
                yield replace(ray.get(ready), job=job)
            except ray.exceptions.RayError as error:
                yield Outcome(
                    job, "failed", remark=f"On Ray: {str(error).strip().splitlines()[-1]}"
                )
    finally:
        ray.shutdown()


def _local_needs(resources: dict[str, float]) -> dict[str, Any]:
    """Ray counts a quota of less than one CPU as none. Tours then run one at a time."""
    if resources.get("CPU"):
        return {"resources": {CORE: 1}}
    return {"num_cpus": 0, "resources": {CORE: resources[CORE]}}


def _connected(address: str) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == LOCAL:  # Ray runs any code that it is sent, so it listens to this machine alone
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    require_extra("ray", "--ray")
    import ray

    settings: dict[str, Any] = {"address": address}
    if address == LOCAL:
        settings = {
            "address": "local",
            "_node_ip_address": "127.0.0.1",
            "resources": {CORE: cores(most=None)},
            "include_dashboard": False,
            "object_store_memory": OBJECT_STORE,
        }
    else:
        _check_reachable(address)
    try:
        ray.init(logging_level=logging.ERROR, log_to_driver=False, **settings)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise FloorplanError(f"Cannot join Ray at {address}: {error}") from error
    return ray


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for many minutes."""
    try:
        parts = urlsplit(address if "//" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError(f"give {LOCAL}, or a cluster's HOST:PORT")
        socket.create_connection((parts.hostname, parts.port), PATIENCE).close()
    except (OSError, ValueError) as error:
        raise FloorplanError(f"Cannot join Ray at {address}: {error}.") from error


def _from_anywhere(job: Job) -> Job:
    options = replace(job.options, weights=job.options.weights and job.options.weights.absolute())
    return replace(job, tour=job.tour.absolute(), out=job.out.absolute(), options=options)
