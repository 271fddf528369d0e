"""One tour being edited. The file is the only record: every state is worked out from it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import RLock

from filelock import FileLock

from floorplan import api, pipeline
from floorplan.core.choices import Device
from floorplan.core.digests import digest_of
from floorplan.core.errors import FloorplanError
from floorplan.core.output import user_cache, write_files
from floorplan.core.plan import FloorPlan
from floorplan.core.progress import Track, untracked
from floorplan.core.units import Units
from floorplan.corrections.finding import corrections_file, decoded, read_bytes
from floorplan.corrections.lines import FILE_NAME, Line
from floorplan.corrections.placing import constraints_of, puts_of
from floorplan.corrections.reading import parse_corrections
from floorplan.editor.document import Document, Patch, inverse
from floorplan.editor.intents import Intent
from floorplan.editor.patching import patch_for
from floorplan.photos.finding import TourFolder, find_photos


class Stale(FloorplanError):
    """The page shows a plan whose points no longer hold."""


@dataclass(frozen=True)
class Settings:
    tour: Path
    results: Path
    camera_height: float | None = None
    units: Units = Units.METRIC
    weights: Path | None = None
    device: Device = Device.AUTO
    second_look: bool | Path = True


@dataclass(frozen=True, eq=False)
class Source:
    """What the plan is made from, as it is on the disk."""

    folder: TourFolder
    file: Path
    data: bytes
    photos: str  # a digest of their names, sizes and times

    @property
    def version(self) -> str:
        return digest_of(self.photos, self.data.hex())


@dataclass(frozen=True, eq=False)
class Outcome:
    draft: FloorPlan
    plan: FloorPlan
    lines: list[Line]
    document: Document
    misfits: dict[int, str] = field(default_factory=dict)  # causes, by line number

    @property
    def frame(self) -> str:
        """It changes when points on the plan come to mean other places."""
        cameras = [[(c.file, c.floor_from_camera) for c in f.cameras] for f in self.plan.floors]
        return digest_of(repr(cameras))


class Session:
    """Any thread may call it. A change is on the disk before it is answered."""

    def __init__(self, settings: Settings, track: Track = untracked) -> None:
        self.settings, self.lock = settings, RLock()
        api.check_height(settings.camera_height)
        self.models = api.load_models(settings.weights, settings.device, settings.second_look)
        self.undone: list[Patch] = []
        self.done: list[Patch] = []
        self._draft: tuple[object, FloorPlan] | None = None
        self._version = (source := self.source()).version
        self.outcome, self.error = self._worked_out(source, source.data, track), ""

    def source(self) -> Source:
        folder = find_photos(self.settings.tour)
        file = corrections_file(folder, self.settings.results) or folder.path / FILE_NAME
        stats = [(name, path.stat()) for name, path in folder.photos.items() if path.exists()]
        photos = digest_of(repr([(name, s.st_size, s.st_mtime_ns) for name, s in stats]))
        return Source(folder, file, read_bytes(file) if file.exists() else b"", photos)

    def version(self) -> str:
        """It takes no lock, so a page can ask while another's change is solved."""
        try:
            return self.source().version
        except (FloorplanError, OSError) as error:
            return digest_of(str(error))

    def refresh(self) -> str:
        """Follows the disk, and gives the version. On a mistake there, the last plan stays."""
        with self.lock:
            if (version := self.version()) != self._version:
                self._version = version
                try:
                    source = self.source()
                    self.outcome, self.error = self._worked_out(source, source.data), ""
                except FloorplanError as error:
                    self.error = str(error)
            return self._version

    def change(self, intend: Callable[[Outcome], Intent], frame: str | None = None) -> None:
        """A change that does not fit, or that the solver refuses, is not saved."""

        def patch(source: Source) -> Patch:
            if self.error:
                raise FloorplanError(f"Mend this first: {self.error}")
            if frame not in (None, self.outcome.frame):
                raise Stale("The plan changed meanwhile, so that was not done. Please do it again.")
            try:
                now = self.outcome
                return patch_for(intend(now), now.document, now.lines, source.folder)
            except ValueError as cause:
                raise FloorplanError(_sentence(str(cause))) from None

        with self.lock:
            if made := self._save(patch, must_fit=True):
                self.done.append(made)
                self.undone.clear()

    def step(self, back: bool) -> None:
        """Undo, or redo. One whose lines were changed meanwhile is passed over, with an error."""
        with self.lock:
            start, stop = (self.done, self.undone) if back else (self.undone, self.done)
            if start:
                patch = inverse(start.pop())
                stop.append(self._save(lambda _: patch, must_fit=False))

    def _save(self, patch_of: Callable[[Source], Patch], must_fit: bool) -> Patch:
        while True:
            version, source = self.refresh(), self.source()
            if source.version != version:
                continue
            patch = patch_of(source)
            data = Document.of(source.data).patched(patch).data
            outcome = self._worked_out(source, data)
            # A new line that points is the last, and its file ends in an empty one.
            is_added = must_fit and any(old is None for old, _ in patch)
            if is_added and (cause := outcome.misfits.get(len(outcome.document.lines) - 1)):
                raise FloorplanError(_sentence(cause))
            # Other editors take this lock too. A text editor does not, so the file is read again.
            file = source.file.resolve()
            with FileLock(user_cache() / "editing" / digest_of(str(file))):
                if self.version() == version:
                    write_files(file.parent, {file.name: data})
                    self._version = Source(source.folder, file, data, source.photos).version
                    self.outcome, self.error = outcome, ""
                    return patch

    def _worked_out(self, source: Source, data: bytes, track: Track = untracked) -> Outcome:
        settings, folder = self.settings, source.folder
        lines = parse_corrections(decoded(data), folder)
        key = source.photos, constraints_of(lines, folder.photos), puts_of(lines)
        if self._draft is None or self._draft[0] != key:
            height, results = settings.camera_height, settings.results
            self._draft = key, pipeline.draft(folder, lines, *self.models, height, results, track)
        misfits: dict[int, str] = {}
        plan = pipeline.finish(
            self._draft[1], lines, lambda line, cause: misfits.setdefault(line.number, cause)
        )
        return Outcome(self._draft[1], plan, lines, Document.of(data), misfits)


def _sentence(cause: str) -> str:
    first = cause.split()[0]
    return f"{cause if '.' in first else cause[0].upper() + cause[1:]}."
