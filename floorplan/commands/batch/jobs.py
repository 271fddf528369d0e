"""A job is one tour, with its options and the folder for its results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from floorplan import api
from floorplan.core.choices import Device, Format
from floorplan.core.errors import FloorplanError
from floorplan.core.output import check_writable
from floorplan.core.progress import Track, untracked
from floorplan.core.units import Units

if TYPE_CHECKING:
    from floorplan.core.plan import FloorPlan
    from floorplan.photos.finding import TourFolder
    from floorplan.store.results import Written

DEFAULT_FOLDER = "floorplan"  # beside the photographs, so that no two homes share one


@dataclass(frozen=True)
class Options:
    camera_height: float | None
    units: Units
    formats: tuple[Format, ...]
    cameras: bool
    device: Device
    weights: Path | None
    second_look: bool | Path = True

    @property
    def unwanted(self) -> list[str]:
        """The files that an earlier run may have left, and that this one was told not to write."""
        return [] if Format.HTML in self.formats else ["report.html"]


@dataclass(frozen=True)
class Job:
    name: str  # the tour as the user typed it
    tour: Path
    out: Path
    options: Options


def jobs_for(tours: Sequence[Path], out: Path | None, options: Options) -> list[Job]:
    """Several tours each get a folder in `out`, named by as much path as tells them apart."""
    if len(tours) > 1:
        tours = [tour for tour in tours if not _is_results(tour, out)] or tours
    typed = {tour.resolve(): tour for tour in tours}
    if out is None or len(tours) == 1:
        return [Job(str(t), t, out or t / DEFAULT_FOLDER, options) for t in typed.values()]
    for depth in range(1, max(len(path.parts) for path in typed) + 1):
        names = [Path(*path.parts[1:][-depth:]) for path in typed]
        if max(Counter(str(name).casefold() for name in names).values()) == 1:
            break
    return [Job(str(t), t, out / n, options) for t, n in zip(typed.values(), names, strict=True)]


def _is_results(folder: Path, out: Path | None) -> bool:
    """Whether a pattern such as `homes/*` has caught a folder of results, which is no tour."""
    from floorplan.core.ledger import STORE

    stores = {store for depth in range(3) for store in folder.glob("*/" * depth + STORE)}
    is_out = out is not None and out.resolve().is_relative_to(folder.resolve())
    if not (folder.is_dir() and (is_out or stores - {folder / DEFAULT_FOLDER / STORE})):
        return False

    from floorplan.photos.finding import NoPhotographs, find_photos
    from floorplan.photos.reading import has_panorama_header

    try:
        return not any(map(has_panorama_header, find_photos(folder).photos.values()))
    except NoPhotographs:
        return True
    except FloorplanError:
        return False  # its job reports that


def run_job(
    job: Job, folder: TourFolder, key: str, track: Track = untracked
) -> tuple[FloorPlan, Written]:
    from floorplan.commands.batch.finished import Totals, finishing

    options = job.options
    check_writable(job.out)
    _load_ahead(job, folder)

    from floorplan.export.drawing.floors import DrawingOptions
    from floorplan.store.publishing import export_plan

    removed: list[Path] = []
    plan = api.reconstruct(
        folder,
        camera_height=options.camera_height,
        cache=job.out,
        weights=options.weights,
        device=options.device,
        second_look=options.second_look,
        track=track,
        on_remove=removed.append,
    )
    with finishing(job.out, key, Totals.of(plan)) as files:
        look = DrawingOptions(options.units, options.cameras)
        written = export_plan(plan, job.out, options.formats, look, options.unwanted)
        files += written.files
    return plan, replace(written, removed=removed + written.removed)


def _load_ahead(job: Job, folder: TourFolder) -> None:
    """If the tour has new panoramas, the networks load on one core while the other imports."""
    from floorplan.commands.batch.finished import has_new_pictures
    from floorplan.photos.reading import has_panorama_header

    photos = folder.photos.values()
    if has_new_pictures(job.out, len(photos)) and any(map(has_panorama_header, photos)):
        api.start_networks(job.options.weights, job.options.device)

        # In the order in which any job imports them, so that one beside this waits its turn.
        import floorplan.pipeline  # noqa: F401
        from floorplan.export.formats import import_writers

        import_writers(job.options.formats)


def job_inputs(job: Job) -> tuple[TourFolder, str]:
    """Its files, and a key of all that the results depend on. Photographs go by size and time."""
    from floorplan.core.digests import code_digest, digest_of, files_digest
    from floorplan.corrections.finding import corrections_file
    from floorplan.models.files import SHIPPED, weights_digest
    from floorplan.models.siglip.files import find_weights
    from floorplan.photos.cube_files import files_of
    from floorplan.photos.finding import find_photos

    folder = find_photos(job.tour)
    read = (file for photo in folder.photos.values() for file in files_of(photo) if file.exists())
    marks = [*folder.photos, *((stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, read))]
    corrections = files_digest(filter(None, [corrections_file(folder, job.out)]))
    options, weights = replace(job.options, weights=None), job.options.weights or SHIPPED
    has_model = options.second_look is True and find_weights() is not None
    parts = (
        repr([marks, options, has_model]),
        weights_digest(weights),
        corrections,
        code_digest("floorplan"),
    )
    return folder, digest_of(*parts)
