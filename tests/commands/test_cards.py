"""Whole tours as they come off a card. Each must give the clean tour's plan."""

import base64
import re
import resource
import shutil
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import ExifTags, Image

import floorplan
from floorplan import FloorPlan
from floorplan.api import NO_SECOND_LOOK
from floorplan.datasets.generated.photography import photograph
from floorplan.datasets.generated.shoots import training_shoot
from floorplan.frontend import selection
from floorplan.models.devices import as_pixels
from floorplan.models.projection import EQUIRECTANGULAR
from tests.support import pictures
from tests.support.commands import CLI, PANOS, run, succeed, tour_of
from tests.support.pictures import exposed, lean, pixels_of, save, tilted
from tests.support.plans import assert_same_plan

NAMES = [f"{number:02}.jpg" for number in range(11)]


def plan_in(tour):
    return FloorPlan.load(tour / "floorplan" / "plan.json")


def test_mixed_formats_sizes_and_names(reconstructed, tmp_path):
    files = ["a/x.JPG", "b/x.JPG", "v1.2 hall.Png", "кухня.TIFF", "厨房.webp", "e.avif", "f.HEIC",
             "g.jpeg", "h.jpg", "i.png", "j.tif"]  # fmt: skip
    sizes = {"g.jpeg": (1024, 512), "h.jpg": (8703, 4352), "b/x.JPG": (5376, 2688)}
    for name, file in zip(NAMES, files, strict=True):
        image = Image.fromarray(pixels_of(name))
        save(np.asarray(image.resize(sizes.get(file, image.size))), tmp_path / file)
    plan = floorplan.reconstruct(tmp_path, camera_height=1.5)
    assert_same_plan(plan, plan_in(reconstructed), dict(zip(files, NAMES, strict=True)))
    assert not (tmp_path / "floorplan").exists()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda pixels, k, path: save(tilted(pixels, lean(1 + 1.4 * k, 2.4 * k)), path),
        lambda pixels, k, path: pictures.save_cropped(
            pixels, path, 0.05 * (k % 4), 1 - 0.05 * (k % 3 + 1)
        ),
        lambda pixels, k, path: save(pictures.with_nadir(pixels), path),
        lambda pixels, k, path: save(exposed(pixels, [-5, 1.5, -3][k % 3]), path),
    ],
    ids=["tilted", "cropped", "nadir", "dark or burnt out"],
)
def test_flawed_panoramas(reconstructed, tmp_path, spoil):
    for k, name in enumerate(NAMES):
        spoil(pixels_of(name), k, tmp_path / name)
    assert_same_plan(floorplan.reconstruct(tmp_path, camera_height=1.5), plan_in(reconstructed))


def test_stray_files_change_nothing_and_each_gets_its_reason(tour):
    succeed("export", tour / "floorplan", "-f", "png,obj", "-o", tour)
    succeed("layout", tour / "00.jpg", "-o", tour)
    clean, pixels = plan_in(tour), pixels_of("03.jpg")
    shutil.copy(tour / "01.jpg", tour / "01 - Copy.jpg")
    save(exposed(pixels, -2), tour / "0 dark.jpg")
    save(exposed(pixels, 2), tour / "03 light.jpg")
    save(pictures.ordinary(pixels), tour / "wide.jpg")
    save(pictures.two_fisheyes(pixels), tour / "raw.jpg")
    save(pixels[200:560, :1152], tour / "sweep.jpg")
    save(pixels * 0, tour / "cap.jpg")
    for k in range(20):
        save(pictures.ordinary(pixels_of(NAMES[k % 11]), 800, 600), tour / "stills" / f"{k}.jpg")
    (tour / "cut.jpg").write_bytes((PANOS / "02.jpg").read_bytes()[:40_000])
    for name in "empty.jpg", "IMG.insp", "._00.jpg", "Thumbs.db", "R001.MP4":
        (tour / name).touch()
    inputs = {path: path.read_bytes() for path in tour.glob("*.*") if path.is_file()}

    summary = succeed("reconstruct", tour, "--camera-height", 1.5).stdout
    assert plan_in(tour).floors == clean.floors
    reasons = {entry.file: entry.reason for entry in plan_in(tour).unplaced}
    expected = {
        "01 - Copy.jpg": "the same view as 01.jpg",
        "0 dark.jpg": "the same view as 03.jpg",
        "03 light.jpg": "the same view as 03.jpg",
        "wide.jpg": "its edges do not meet",
        "raw.jpg": "not stitched: export it",
        "IMG.insp": "not stitched: export it",
        "sweep.jpg": "edges do not meet",
        "cap.jpg": "blank",
        "cut.jpg": "cut off",
        "empty.jpg": "empty",
    } | {f"stills/{k}.jpg": "is not 2:1" for k in range(20)}
    assert reasons.keys() == expected.keys()
    assert all(
        part in reasons[file] and reasons[file] in summary for file, part in expected.items()
    )
    assert all(path.read_bytes() == data for path, data in inputs.items())


def test_a_panorama_of_another_home_is_drawn_apart(tour):
    shoot = training_shoot(5, 1)
    [pixels] = as_pixels(photograph(shoot, EQUIRECTANGULAR.dips, 1024, torch.device("cpu")))
    save(pixels.numpy(), tour / "other.jpg")
    clean = plan_in(tour)
    own, other = floorplan.reconstruct(tour, camera_height=1.5, cache=tour / "floorplan").floors
    # A second room of one kind puts numbers on both.
    rooms = (
        replace(r, name=old.name) for r, old in zip(own.rooms, clean.floors[0].rooms, strict=True)
    )
    assert replace(own, rooms=tuple(rooms)) == clean.floors[0]
    assert ([camera.file for camera in other.cameras], other.joined) == (["other.jpg"], False)


def test_the_user_may_insist_on_a_picture_that_was_left_out(tmp_path):
    wedged = pixels_of("05.jpg").copy()
    wedged[:, -100:] = 0
    save(wedged, tmp_path / "a.jpg")
    assert "a.jpg: not a full 360° panorama" in run("reconstruct", tmp_path).stderr
    (tmp_path / "corrections.txt").write_text("put a.jpg on Floor 3")
    assert [floor.name for floor in floorplan.reconstruct(tmp_path).floors] == ["Floor 3"]


def test_no_tag_or_path_reaches_any_result(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "SECRET"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.BodySerialNumber] = "SECRET"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "SECRET"
    tour = tmp_path / "SECRET street"
    save(
        pixels_of(), tour / "a.jpg", exif=exif, xmp=pictures.gpano(Place="SECRET"), comment="SECRET"
    )
    (tour / "gone.jpg").symlink_to(tour / "nowhere.jpg")
    succeed("reconstruct", tour, "-f", "all")
    succeed("layout", tour / "a.jpg")
    contents = [path.read_bytes() for path in (tour / "floorplan").rglob("*") if path.is_file()]
    report = (tour / "floorplan" / "report.html").read_text("utf-8")
    embedded = [
        base64.b64decode(data) for data in re.findall(r'text/plain" id="\S+">([^<]+)', report)
    ]
    assert len(embedded) == 2
    assert zipfile.is_zipfile(tour / "floorplan" / ".floorplan" / "cache.zip")
    for data in contents + embedded:
        assert not re.search(
            rb"SECRET|Exif\0|ns\.adobe\.com|site-packages|" + re.escape(bytes(tmp_path)), data
        )


def test_reconstruct_uses_no_network(tmp_path):
    """Python's sockets are watched from its start, with telemetry's own switch for CI unset."""
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "def watch(event, _):\n"
        "    if event.startswith(('socket.', 'urllib.')) and event != 'socket.gethostname':\n"
        "        print(event, file=sys.stderr, flush=True); os._exit(3)\n"
        "sys.addaudithook(watch)\n"
    )
    settings = {
        "PYTHONPATH": str(tmp_path),
        "HOME": str(tmp_path / "home"),
        "FLOORPLAN_CACHE": str(tmp_path / "cache"),
    }
    (tmp_path / "home").mkdir()
    command = [*CLI, "reconstruct", tour_of(tmp_path / "tour", "05.jpg", "06.jpg")]
    result = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, f"{NO_SECOND_LOOK}\n")
    assert list((tmp_path / "home").iterdir()) == []


def test_input_past_the_limits_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    def capped(tour):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
            resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

        result = subprocess.run(
            [*CLI, "reconstruct", tour], capture_output=True, text=True, preexec_fn=cap
        )
        assert result.returncode == 1
        return result.stderr

    huge, many = tour_of(tmp_path / "huge"), tour_of(tmp_path / "many", "00.jpg")
    header = bytearray((PANOS / "00.jpg").read_bytes())
    at = header.index(b"\xff\xc0") + 5
    header[at : at + 4] = (30000).to_bytes(2) + (60000).to_bytes(2)
    (huge / "a.jpg").write_bytes(header)
    assert "larger than 134 megapixels" in capped(huge)
    for k in range(selection.MAX_PANORAMAS):
        (many / f"more {k}.jpg").hardlink_to(many / "00.jpg")
    assert "1,001 panoramas are more than the 1,000 of one tour" in capped(many)
