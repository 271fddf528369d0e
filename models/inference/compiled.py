"""Models compiled by OpenVINO. They are exported once, and kept in the user's cache."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future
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
from floorplan.core.mapped import MappedEntry, mapped_zip
from floorplan.core.output import DRAFTS, user_cache, write_files, zipped
from floorplan.core.threads import background, cores, in_threads
from floorplan.models.inference.engines import Arrays
from floorplan.models.inference.runtime import OUTPUT, openvino

LABEL = "label"
KEPT = 6  # sets of exported networks, of up to 135 MB each

# Two threads that first hand OpenVINO an array at the same moment deadlock, as its bindings set
# themselves up. So threads take turns in them, and only wait for their results side by side.
_BINDINGS = Lock()
_LOADER = background()

type Export = Callable[[], tuple[str, dict[str, Any]]]  # a label, and OpenVINO's models by name


def compiled(weights: str, export: Export) -> tuple[str, dict[str, Requests]]:
    """What `export` gives, which is called only if these `weights`, a digest, are new.

    Stored models load in the background, in `export`'s order, and each waits only for itself.
    One core takes one input: that is fastest, and rounds alike on any number of cores.
    """
    core = openvino.Core()
    abilities = core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    precision = "bf16" if "BF16" in abilities else "f32"  # never Arm's float16: it is untried
    settings = {
        "INFERENCE_PRECISION_HINT": precision,
        "NUM_STREAMS": cores(),
        "INFERENCE_NUM_THREADS": cores(),
        "ENABLE_CPU_PINNING": False,
    }
    machine = core.get_property("CPU", "FULL_DEVICE_NAME"), abilities, openvino.__version__
    name = digest_of(weights, code_digest("floorplan.models"), repr(machine))
    file = user_cache() / "networks" / f"{name}.zip"

    def built(graph: Any) -> Any:
        return core.compile_model(graph, "CPU", settings)

    def imported(entry: MappedEntry) -> Any:
        with _BINDINGS:
            blob = openvino.Tensor(np.frombuffer(entry.data, np.uint8), shared_memory=True)
        model = core.import_model(blob, "CPU", settings)
        entry.page_out()  # OpenVINO has copied most weights, into the layout that it computes in
        return model

    with _one_at_a_time(file.parent):
        if LABEL in (stored := _stored(file)):
            label = bytes(stored.pop(LABEL).data).decode()
            return label, {n.partition(" ")[2]: Requests(imported, e) for n, e in stored.items()}
        label, graphs = export()
        models = dict(zip(graphs, in_threads(built, graphs.values()), strict=True))
        blobs = {f"{k:02} {n}": models[n].export_model().getvalue() for k, n in enumerate(models)}
        _store(file, blobs | {LABEL: label.encode()})
    return label, {name: Requests(lambda model: model, each) for name, each in models.items()}


def _store(file: Path, models: dict[str, bytes]) -> None:
    with suppress(FloorplanError, OSError):  # with no room for it, the next run exports again
        for draft in file.parent.glob(DRAFTS):
            draft.unlink()
        write_files(file.parent, {file.name: zipped(models)})
        for old in sorted(file.parent.glob("*.zip"), key=lambda p: -p.stat().st_mtime)[KEPT:]:
            old.unlink()


def _stored(file: Path) -> dict[str, MappedEntry]:
    """Nothing, if it is missing or damaged."""
    with suppress(OSError):
        os.utime(file)  # the sets that were used last are kept
    return mapped_zip(file)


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


class Requests:
    """A model's buffers, a set for each thread that may call it at once."""

    def __init__[Source](self, load: Callable[[Source], Any], source: Source) -> None:
        self.source = source  # the model reads weights from it for as long as it lives
        self.idle: SimpleQueue[Any] = SimpleQueue()
        self.names: Future[list[str]] = _LOADER.submit(lambda: self._prepare(load(source)))

    def _prepare(self, model: Any) -> list[str]:
        """Gives the names of its outputs."""
        for _ in range(cores()):
            self.idle.put(model.create_infer_request())
        return [
            next(name.removeprefix(OUTPUT) for name in output.names if name.startswith(OUTPUT))
            for output in model.outputs
        ]

    def run(self, given: Floats | Pixels) -> Arrays:
        names, request = self.names.result(), self.idle.get()
        try:
            with _BINDINGS:
                request.start_async(given)
            request.wait()
            with _BINDINGS:
                return dict(zip(names, request.results.values(), strict=True))
        finally:
            self.idle.put(request)
