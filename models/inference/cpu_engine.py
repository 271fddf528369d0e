"""Runs the networks on a CPU, in OpenVINO. They are exported once, and kept in the user's cache."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Lock
from typing import Any

import numpy as np
from filelock import FileLock

from floorplan.core.digests import code_digest, digest_of
from floorplan.core.errors import FloorplanError
from floorplan.core.geometry import Floats, Pixels
from floorplan.core.output import DRAFTS, unzipped, user_cache, write_files, zipped
from floorplan.core.threads import cores
from floorplan.models.files import weights_digest
from floorplan.models.inference.engines import Arrays
from floorplan.models.inference.runtime import OUTPUT, openvino

PAIR_BATCH = 4  # stays in a core's cache
BACKBONE = "backbone"
KEPT = 4  # sets of exported networks, of about 135 MB each
# Two threads that first hand OpenVINO an array at the same moment deadlock, as its bindings set
# themselves up. So threads take turns in them, and only wait for their results side by side.
_BINDINGS = Lock()


class CpuEngine:
    """One core to a panorama: that is fastest, and rounds alike on any number of cores."""

    batch, pair_batch = 1, PAIR_BATCH

    def __init__(self, weights: Path) -> None:
        self.core = openvino.Core()
        abilities = self.core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        precision = "bf16" if "BF16" in abilities else "f32"  # never Arm's float16: it is untried
        self.settings = {
            "INFERENCE_PRECISION_HINT": precision,
            "NUM_STREAMS": cores(),
            "INFERENCE_NUM_THREADS": cores(),
            "ENABLE_CPU_PINNING": False,
        }
        machine = self.core.get_property("CPU", "FULL_DEVICE_NAME"), abilities, openvino.__version__
        sources = weights_digest(weights), code_digest("floorplan.models")
        file = user_cache() / "networks" / f"{digest_of(*sources, repr(machine))}.zip"
        with _one_at_a_time(file.parent):
            self.backbone, models = _stored(file) or self._made(weights, file)
        with _BINDINGS:
            self.requests = {name: self._loaded(model) for name, model in models.items()}

    def encode(self, pixels: Pixels) -> Arrays:
        each = [self.requests["encode"].run(picture[None]) for picture in pixels]
        return {name: np.concatenate([found[name] for found in each]) for name in each[0]}

    def hold(self, tokens: Floats) -> Floats:
        return tokens.astype(np.float32)

    def pair(self, held: Floats, cameras: list[int]) -> Arrays:
        count = len(cameras) // 2
        padded = np.pad(np.reshape(cameras, (2, count)), [(0, 0), (0, PAIR_BATCH - count)])
        found = self.requests["pair"].run(held[padded.ravel()])
        rows = np.r_[:count, PAIR_BATCH : PAIR_BATCH + count]
        return {name: values[rows] for name, values in found.items()}

    def _loaded(self, compiled: bytes) -> _Requests:
        return _Requests(self.core.import_model(io.BytesIO(compiled), "CPU", self.settings))

    def _made(self, weights: Path, file: Path) -> tuple[str, dict[str, bytes]]:
        from floorplan.models.inference.exporting import exported

        backbone, graphs = exported(weights, PAIR_BATCH)
        models = {
            name: self.core.compile_model(graph, "CPU", self.settings).export_model().getvalue()
            for name, graph in graphs.items()
        }
        with suppress(FloorplanError, OSError):  # with no room for it, the next run exports again
            for draft in file.parent.glob(DRAFTS):
                draft.unlink()
            write_files(file.parent, {file.name: zipped(models | {BACKBONE: backbone.encode()})})
            for old in sorted(file.parent.glob("*.zip"), key=lambda p: -p.stat().st_mtime)[KEPT:]:
                old.unlink()
        return backbone, models


def _stored(file: Path) -> tuple[str, dict[str, bytes]] | None:
    """The backbone's name and the compiled models. None if they are missing or damaged."""
    models = unzipped(file)
    with suppress(OSError):
        os.utime(file)  # the sets that were used last are kept
    return (
        (models.pop(BACKBONE).decode(), models) if {BACKBONE, "encode"} <= models.keys() else None
    )


@contextmanager
def _one_at_a_time(folder: Path) -> Iterator[None]:
    """So that workers which start together export once. A read-only cache does without."""
    lock = FileLock(folder / "lock")
    with suppress(OSError):
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


class _Requests:
    """A model's buffers, a set for each thread that may call it at once."""

    def __init__(self, model: Any) -> None:
        self.names = [
            next(name.removeprefix(OUTPUT) for name in output.names if name.startswith(OUTPUT))
            for output in model.outputs
        ]
        self.idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(cores()):
            self.idle.put(model.create_infer_request())

    def run(self, given: Floats | Pixels) -> Arrays:
        request = self.idle.get()
        try:
            with _BINDINGS:
                request.start_async(given)
            request.wait()
            with _BINDINGS:
                return dict(zip(self.names, request.results.values(), strict=True))
        finally:
            self.idle.put(request)
