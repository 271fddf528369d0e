import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated

import typer

from floorplan.photos.finding import find_photos
from tests.benchmark.cases import FEW, MANY, ORIGINALS, UNLOOKED, USUAL, cases, copied
from tests.benchmark.inputs import Inputs
from tests.support.commands import CLI, PANOS, ROOT

LONG = 20  # seconds; a longer case is run once


def main(
    work: Annotated[Path, typer.Argument(help="A folder for the inputs, which are kept.")],
    tour: Annotated[Path | None, typer.Option(help="The usual tour; else 32 generated.")] = None,
    only: Annotated[str, typer.Option(help="A pattern for the cases' names.")] = "",
    repeats: int = 3,
    device: str = "cpu",
    peer_seconds: Annotated[float | None, typer.Option(help="The peer's, for one layout.")] = None,
    peer_command: Annotated[str | None, typer.Option(help="Prints those seconds last.")] = None,
):
    """Prints a Markdown table: the median seconds from start to exit, and the peak memory."""
    work = work.absolute()
    os.environ["FLOORPLAN_CACHE"] = str(work / "cache")
    shutil.rmtree(work / "stored", ignore_errors=True)
    inputs, times = Inputs(work, tour), {}

    def stored(name, arguments):
        if not (out := work / "stored" / name).exists():
            measured(arguments(out))
        return out

    def time_case(name, arguments, repeats):
        runs = []
        while len(runs) < repeats and not (runs and runs[0][0] > LONG):
            with TemporaryDirectory(dir=work) as out:
                runs.append(measured(arguments(Path(out))))
        times[name] = median(seconds for seconds, _ in runs)
        print(f"| {name} | {times[name]:.2f} | {max(gb for _, gb in runs):.2f} |", flush=True)

    work.mkdir(parents=True, exist_ok=True)
    measured(["download"])
    shutil.rmtree(work / "cache", ignore_errors=True)
    print("| Case | Seconds | Peak GB |\n|---|---|---|")
    first = ["layout", PANOS / "00.jpg", "--device", device]
    time_case("the first run ever, of `layout`", lambda out: [*first, "-o", out], 1)
    shutil.rmtree(work / "cache", ignore_errors=True)
    time_case("download: preparing the models", lambda out: ["download"], 1)
    for name, arguments in cases(inputs, stored, device):
        if re.search(only, name):
            time_case(name, arguments, repeats)

    in_turn, pairs = printed("networks", device)
    print(f"\nOne layout: {in_turn:.3f} s in a tour. 496 pairs: {pairs:.2f} s")
    for size in "usual", "300":
        if (results := work / "stored" / f"plan-{size}").exists():
            with TemporaryDirectory(dir=work) as out:
                photos = inputs.usual if size == "usual" else inputs.tour(300)
                loading, edit = printed("editing", copied(photos, results, Path(out)), device)
            print(f"The editor, {size}: {loading:.2f} s to load, and {edit:.2f} s for an edit")
    for slow, quick in (ORIGINALS, USUAL), (MANY, FEW):
        if {slow, quick} <= times.keys():
            print(f"{slow} / {quick}: {times[slow] / times[quick]:.2f}")
    if peer_command:
        peer_seconds = float(subprocess.check_output(shlex.split(peer_command)).split()[-1])
    if peer := peer_seconds:
        print(f"The peer: {peer:.3f} s, or {peer / in_turn:.1f} times that")
        for name in filter(times.__contains__, (USUAL, UNLOOKED)):
            share = times[name] / peer / len(find_photos(inputs.usual).photos)
            print(f"{name} / the peer's layouts of it: {share:.2f}")


def printed(module, *arguments):
    command = [sys.executable, "-m", f"tests.benchmark.{module}", *arguments]
    return map(float, subprocess.check_output(command, cwd=ROOT).split())


def measured(arguments):
    """Seconds, and the gigabytes of the largest process."""
    with TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([*CLI, *map(str, arguments)], stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        if status:
            output.seek(0)
            sys.exit(f"{arguments} failed:\n{output.read().decode()}")
    return seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


typer.run(main)
