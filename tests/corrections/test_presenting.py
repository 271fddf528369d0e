"""The corrections for the sheet: its header, north, and the floors' own wording."""

import math
from dataclasses import replace

import pytest
from PIL import ExifTags, Image

from floorplan import FloorPlan, FloorplanError
from floorplan.core.plan import Presentation
from floorplan.corrections.edits import apply_edits
from floorplan.corrections.lines import Caption, LeaveOut
from floorplan.corrections.reading import read_corrections
from floorplan.export.logo import logo_picture
from floorplan.photos.finding import find_photos
from tests.support.commands import succeed
from tests.support.plans import home, plan_of


def read(folder, text):
    for name in "0.jpg", "1.jpg", "broken.png":
        (folder / name).write_bytes(b"no picture")
    Image.new("I;16", (30, 10), 32768).save(folder / "logo.png")
    (folder / "corrections.txt").write_text(text, "utf-8")
    return read_corrections(find_photos(folder))


def storey(name, folder, **fields):
    cameras = tuple(replace(camera, file=folder + camera.file) for camera in home().cameras)
    return replace(home(), name=name, cameras=cameras, **fields)


def test_the_lines_go_into_the_plan(tmp_path):
    text = """
        Address: Flat #3, 12 Elm Street
        the address is Springfield # not printed
        disclaimer is Not to scale; separate survey advised. North is approximate.
        disclaimer is "Mine; leave out 1.jpg"
        logo is LOGO; all floors on one page
    """
    given = apply_edits(plan_of(), read(tmp_path, text)).presentation
    assert replace(given, logo=None) == Presentation(
        "Flat #3, 12 Elm Street\nSpringfield",
        "Not to scale; separate survey advised. North is approximate.\nMine; leave out 1.jpg",
        one_page=True,
    )
    assert logo_picture(given.logo).getpixel((0, 0)) == pytest.approx((128, 128, 128, 255), abs=1)


def test_an_address_does_not_swallow_a_correction(tmp_path):
    lines = read(tmp_path, "address is 12 Elm Street; leave out 1")
    assert lines == [Caption(1, "address", "12 Elm Street"), LeaveOut(1, "1.jpg")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("logo is logo.svg", "there is no picture logo.svg in the tour"),
        ("logo is ../logo.png", "there is no picture"),
        ("logo is broken.png", "broken.png cannot be read as a picture"),
        ("logo is logo.png\nlogo is logo.png", "a sheet has one logo"),
        ("address:", 'write it as "address is TEXT"'),
        ("address is Elm St; leve out 1.jpg", "may hold a second correction"),
        ("north is 400", "400 is no direction"),
        ("north is up\nnorth is left", "line 1 gives north already"),
        ("heading of 0.jpg is left", "left is no direction"),
        ("all floors together", 'write it as "all floors on one page"'),
    ],
)
def test_a_mistake_gets_its_cause(tmp_path, text, cause):
    with pytest.raises(FloorplanError, match=rf"corrections.txt, line \d: .*{cause}"):
        apply_edits(plan_of(), read(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "degrees"),
    [
        ("north is left", [270, 270, 270, None]),
        ("North: 22,5°", [22.5, 22.5, 22.5, None]),
        ("heading of 0.jpg is South-East", [255, 255, None, None]),
        ("heading of 0 is 20; north is up-right", [10, 10, 45, None]),
    ],
)
def test_north_holds_on_the_floors_whose_turn_is_known(tmp_path, text, degrees):
    camera = home().cameras[0]
    pose = replace(camera.floor_from_camera, heading=math.radians(30))
    plan = plan_of(
        replace(home(), cameras=(replace(camera, floor_from_camera=pose),), stacked_by="stairs"),
        storey("Floor 2", "b/", stacked_by="stairs"),
        storey("Floor 3", "c/", stacked_by="walls"),
        storey("Unjoined group 1", "d/", joined=False),
    )
    floors = apply_edits(plan, read(tmp_path, text)).floors
    assert [f.north and round(math.degrees(f.north) % 360, 2) for f in floors] == degrees


def test_a_floor_keeps_the_users_wording(tmp_path):
    plan = plan_of(
        storey("Floor 1", "01_first-floor/"),
        storey("Floor 2", "level 2/"),
        storey("Floor 3", "other/"),
        storey("Unjoined group 1 (Floor 1)", "1F/", joined=False),
    )
    floors = apply_edits(plan, read(tmp_path, "rename floor of 0.jpg to 2nd Floor")).floors
    names = ["First floor", "2nd Floor", "Floor 3", "Unjoined group 1 (First floor)"]
    assert [floor.name for floor in floors] == names


def test_a_logo_of_a_panoramas_shape_is_no_photograph_and_is_kept_for_export(tour, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "SECRET"
    Image.effect_noise((2048, 1024), 60).save(tour / "mark.jpg", exif=exif)
    lines = "logo is mark.jpg\naddress is 12 Elm Street\nrename floor of 07 to First floor"
    (tour / "corrections.txt").write_text(lines)
    summary = succeed("reconstruct", tour, "--camera-height", 1.5).stdout
    assert "Panoramas placed: 11 of 11\n" in summary
    assert "First floor:" in summary
    assert "mark.jpg" not in summary
    logo = FloorPlan.load(tour / "floorplan" / "plan.json").presentation.logo
    assert logo_picture(logo).size == (800, 400)
    assert b"SECRET" not in logo
    succeed("export", tour / "floorplan", "-o", tmp_path / "out")
    drawing = (tmp_path / "out" / "plan.svg").read_text("utf-8")
    assert "12 Elm Street" in drawing
    assert "<image" in drawing
