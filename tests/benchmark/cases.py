"""Each case: its name, and a function that gives its command's arguments for an empty folder."""

import shutil
from functools import partial

from floorplan import Format
from floorplan.photos.finding import find_photos
from tests.support.commands import PANOS

USUAL, ORIGINALS = "reconstruct: the usual tour", "reconstruct: the same, at 11,008 x 5,504"
UNLOOKED = "reconstruct: the same, without the second look"
FEW, MANY = "reconstruct: 30 panoramas", "reconstruct: 300 panoramas"
STEPS = {"one home": 2, "all homes": 8}  # of training


def copied(tour, results, out):
    """A copy of the tour in `out`, with these results in their usual place."""
    copy = shutil.copytree(tour, out / "tour")
    shutil.copytree(results, copy / "floorplan")
    return copy


def cases(inputs, stored, device):
    """`stored(name, arguments)` runs a command once, untimed, and gives its output folder."""
    on = ["--device", device]

    def reconstruct(tour, out):
        return ["reconstruct", tour(), "-o", out, *on]

    def results(size):
        return stored(f"plan-{size}", partial(reconstruct, tours[size]))

    def crops(size):
        return stored(f"crops-{size}", lambda out: ["crops", data[size](), "-o", out, *on])

    tours = {"usual": lambda: inputs.usual, "300": lambda: inputs.tour(300)}
    data = {"one home": lambda: inputs.home, "all homes": lambda: inputs.homes}

    def export(size, kind, out):
        return ["export", results(size), "-f", kind, "-o", out]

    def corrected(size, out):
        tour = copied(tours[size](), results(size), out)
        first = next(iter(find_photos(tour).photos))
        (tour / "corrections.txt").write_text(f"rename {first} to Den\n")
        return ["reconstruct", tour, *on]

    def one_fewer(out):
        tour = shutil.copytree(inputs.usual, out.with_name(f"{out.name}-tour"))
        max(find_photos(tour).photos.values()).unlink()
        return reconstruct(lambda: tour, out)

    def one_added(out):
        return ["reconstruct", copied(inputs.usual, stored("one-fewer", one_fewer), out), *on]

    def batch(more, out):
        return ["reconstruct", *sorted(inputs.homes.glob("*/panos"))[:8], "-o", out, *on, *more]

    def on_data(command, task, size, out):
        given = ["--data", crops(size) if task == "doors" else data[size]()]
        if command == "train":
            return [command, task, *given, "--steps", STEPS[size], "-o", out, *on]
        return [command, task, *given, *["--split", "train"] * (task != "doors"), *on]

    def layout(picture, out):
        return ["layout", picture(), "-o", out, *on]

    yield "--help", lambda out: ["--help"]
    yield "schema", lambda out: ["schema"]
    yield "layout: 1,536 x 768", partial(layout, lambda: PANOS / "00.jpg")
    yield "layout: 11,008 x 5,504", partial(layout, lambda: inputs.originals / "000.jpg")
    yield "reconstruct: 11 panoramas", partial(reconstruct, lambda: PANOS)
    yield USUAL, partial(reconstruct, tours["usual"])
    yield UNLOOKED, lambda out: [*reconstruct(tours["usual"], out), "--no-second-look"]
    yield "rerun: usual, with a photograph added", one_added
    yield ORIGINALS, partial(reconstruct, lambda: inputs.originals)
    yield FEW, partial(reconstruct, lambda: inputs.tour(30))
    yield MANY, partial(reconstruct, tours["300"])
    yield "batch: 8 homes", partial(batch, [])
    yield "batch: 8 homes, on a local Ray", partial(batch, ["--ray", "auto"])
    for size in tours:
        yield f"rerun: {size}, with a name corrected", partial(corrected, size)
        for kind in Format:
            yield f"export {kind}: {size}", partial(export, size, kind)
    for width in 512, 2048:
        yield f"generate: {width} wide", lambda out, w=width: ["generate", out, "--width", w, *on]
    for size in data:
        yield f"crops: {size}", lambda out, size=size: ["crops", data[size](), "-o", out, *on]
        for task in "layout", "pose", "plan", "doors":
            yield f"evaluate {task}: {size}", partial(on_data, "evaluate", task, size)
        for task in "layout", "pose", "all", "doors":
            yield f"train {task}: {size}", partial(on_data, "train", task, size)
