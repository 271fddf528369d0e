"""From a file to a level panorama, or to its reason."""

import io

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image
from scipy.spatial.transform import Rotation

from floorplan import FloorplanError
from floorplan.photos import finding
from floorplan.photos.exposure import well_exposed
from floorplan.photos.finding import find_photos
from floorplan.photos.gpano import Tags
from floorplan.photos.levelling import levelled, rotated, zenith
from floorplan.photos.preparing import level, thumbnail
from floorplan.photos.reading import UnusablePhoto
from floorplan.photos.repeats import repeats
from floorplan.photos.spheres import sphere_fault
from floorplan.photos.unwrapping import load_panorama
from floorplan.store.results import publish
from tests.support import pictures
from tests.support.commands import PANOS
from tests.support.pictures import gpano, lean, pixels_of, save, save_cropped, tilted

NAMES = sorted(path.name for path in PANOS.glob("*.jpg"))


@pytest.fixture
def image():
    return Image.fromarray(pixels_of()).resize((1024, 512))


def degrees_between(one, other):
    return np.degrees(np.arccos(np.clip(one @ other, -1, 1)))


def difference(path, image):
    return abs(load_panorama(path).pixels - np.asarray(image.convert("RGB"), int)).mean()


def test_finds_pictures_but_not_hidden_ones_nor_our_own(tmp_path):
    wanted = ["B.JPG", "a.b c.png", "model.jpg", "plan-1.png", "upstairs/B.JPG", "厨房.HeIc"]
    ours = ["floorplan/B.layout.jpg", "plan.png", "old/plan-2.new.png", "model-texture-1.png"]
    junk = ["._B.JPG", ".cache/x.jpg", "Thumbs.db", "R001.MP4", "$RECYCLE.BIN/x.jpg", "truth.json"]
    for name in ours:
        publish((tmp_path / name).parent, {name.rpartition("/")[2]: b"ours"})
    for name in wanted + junk:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "upstairs" / "loop").symlink_to(tmp_path)
    assert list(find_photos(tmp_path).photos) == wanted


def test_a_folder_of_videos_or_of_too_many_pictures_is_refused(tmp_path, monkeypatch):
    (tmp_path / "a.insv").touch()
    with pytest.raises(FloorplanError, match="Videos are not read"):
        find_photos(tmp_path)
    monkeypatch.setattr(finding, "MAX_PICTURES", 2)
    for name in "abc":
        (tmp_path / f"{name}.jpg").touch()
    with pytest.raises(FloorplanError, match="more than 2 pictures"):
        find_photos(tmp_path)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *[("a.png", mode) for mode in ("RGBA", "P", "L", "LA")],
        *[(f"a.{suffix}", "RGB") for suffix in ("tif", "webp", "avif", "heic", "bmp")],
        ("a.jpg", "CMYK"),
    ],
)
def test_formats_give_the_same_pixels(tmp_path, image, name, mode):
    image = image.convert(mode, palette=Image.Palette.ADAPTIVE)
    image.save(tmp_path / name)
    assert difference(tmp_path / name, image) < 3.5


@pytest.mark.parametrize("suffix", ["png", "tiff"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_sixteen_bits_give_the_same_pixels(tmp_path, image, suffix, mode):
    deep = np.asarray(image.convert(mode), np.uint16) * 257
    cv2.imwrite(tmp_path / f"a.{suffix}", deep if mode == "L" else deep[..., ::-1])
    assert difference(tmp_path / f"a.{suffix}", image.convert(mode)) == 0


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif", "heic"])
@pytest.mark.parametrize(("orientation", "turn"), [(6, 90), (3, 180)])
def test_exif_orientation_is_undone(tmp_path, image, suffix, orientation, turn):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    image.rotate(turn, expand=True).save(tmp_path / f"a.{suffix}", exif=exif.tobytes())
    assert difference(tmp_path / f"a.{suffix}", image) < 3.5


@pytest.mark.parametrize("size", [(5376, 2687), (12000, 6000), (2047, 1024)])
def test_any_size_gives_the_same_picture(tmp_path, image, size):
    image.resize(size, Image.Resampling.BILINEAR).save(tmp_path / "a.jpg")
    pixels = load_panorama(tmp_path / "a.jpg").pixels
    assert 1024 < pixels.shape[1] <= 2048
    assert (
        abs(cv2.resize(pixels, image.size, interpolation=3) - np.asarray(image, int)).mean() < 2.5
    )


@pytest.mark.parametrize("elements", [False, True])
@pytest.mark.parametrize(("top", "bottom"), [(0.2, 1), (0, 0.8), (0.15, 0.75)])
def test_a_cropped_sphere_is_placed_by_its_tags(tmp_path, elements, top, bottom):
    save_cropped(whole := pixels_of(), tmp_path / "a.jpg", top, bottom, elements=elements)
    found = level(tmp_path / "a.jpg")
    rows = slice(round(top * len(whole)), round(bottom * len(whole)))
    assert (found.pixels.shape, found.fault) == (whole.shape, None)
    assert abs(found.pixels[rows] - whole[rows].astype(int)).mean() < 2


def cut_off(suffix):
    def make(image, path):
        image.save(whole := io.BytesIO(), suffix)
        path.write_bytes(whole.getvalue()[: whole.tell() * 2 // 3])

    return make


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda image, path: path.touch(), "an empty file"),
        (lambda image, path: path.write_text("hello"), "not a readable picture"),
        *[(cut_off(kind), "damaged") for kind in ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF")],
        (lambda image, path: image.resize((800, 600)).save(path), "800 x 600 is not 2:1"),
        (lambda image, path: image.crop((0, 90, 760, 400)).save(path), "edges do not meet"),
        (lambda image, path: save(pictures.ordinary(pixels_of(), 1280, 720), path), "edges do not"),
        (lambda image, path: save(pictures.ordinary(pixels_of(), 700, 700), path), "it is square"),
        (lambda image, path: save_cropped(pixels_of(), path, 0.25, 0.75, 0.5), "covers 180°"),
        (lambda image, path: save_cropped(pixels_of(), path, 0.35, 0.65), "too narrow a strip"),
        (lambda image, path: image.resize((512, 1024)).save(path), "taller than wide"),
        (lambda image, path: image.resize((200, 100)).save(path), "too small"),
        (lambda image, path: Image.new("RGB", image.size, "teal").save(path), "blank"),
        (lambda image, path: Image.new("1", (17000, 8500)).save(path, "PNG"), "134 megapixels"),
        (lambda image, path: Image.new("1", (20000, 10000)).save(path, "PNG"), "134 megapixels"),
    ],
)
def test_unusable_pictures_get_their_reason(tmp_path, image, make, reason):
    make(image, tmp_path / "a.jpg")
    with pytest.raises(UnusablePhoto, match=reason) as raised:
        load_panorama(tmp_path / "a.jpg")
    assert str(tmp_path) not in str(raised.value)


@pytest.mark.parametrize("name", NAMES)
def test_a_sphere_is_told_from_other_pictures_of_its_shape(name):
    pixels = pixels_of(name)
    capped, wedged, seamed = (
        pixels.copy(),
        pixels.copy(),
        pixels * np.linspace(0.7, 1, 1536)[:, None],
    )
    capped[:130] = capped[-130:] = wedged[:, -300:] = 0
    for sphere in (
        pixels,
        capped,
        seamed.astype(np.uint8),
        pictures.with_nadir(pixels),
        pictures.exposed(pixels, -5),
    ):
        assert sphere_fault(sphere) is None
    assert "edges do not meet" in sphere_fault(pictures.ordinary(pixels))
    assert "part of the circle is black" in sphere_fault(wedged)
    assert "export it as a 360° JPEG" in sphere_fault(pictures.two_fisheyes(pixels))


@pytest.mark.parametrize("number", range(len(NAMES)))
def test_a_tilt_is_found_to_half_a_degree_whatever_the_tags_say(number):
    tilt = lean(np.linspace(1, 15, len(NAMES))[number], towards=2.4 * number)
    pixels = tilted(pixels_of(NAMES[number]), tilt)
    for hint in None, Tags(gpano(PosePitchDegrees=-7, PoseRollDegrees=5)).up:
        assert degrees_between(zenith(pixels, hint), tilt.inv().apply([0, 0, 1])) < 0.5


@pytest.mark.parametrize("degrees", [0.5, 4, 40, 90, 180])
def test_a_rotation_is_exact_at_the_seam_and_the_poles_too(degrees):
    pixels, tilt = pixels_of(), lean(degrees, towards=1)
    gaps = abs(rotated(pixels, tilt.as_matrix()) - tilted(pixels, tilt).astype(int)).mean(2)
    assert max(gaps.mean(0).max(), gaps.mean(1).max()) < 2


def test_levelling_gives_the_level_picture_back():
    pixels = pixels_of()
    assert abs(levelled(tilted(pixels, lean(12, 1))) - pixels.astype(int)).mean() < 3


@pytest.mark.parametrize("name", NAMES)
def test_a_level_picture_stays_as_it_is_despite_wrong_tags(tmp_path, name):
    save(pixels_of(name), tmp_path / "a.jpg", xmp=gpano(PosePitchDegrees=4, PoseRollDegrees=-2.5))
    panorama = load_panorama(tmp_path / "a.jpg")
    assert panorama.tagged_up is not None
    assert levelled(panorama.pixels, panorama.tagged_up) is panorama.pixels


def test_tags_decide_between_two_sets_of_lines():
    poles = np.tile(np.uint8([60, 200]).repeat(32), (512, 16))[..., None].repeat(3, 2)

    for pitch, roll in (8, 0), (0, 9), (0, -9):
        own = Rotation.from_euler("XY", [pitch, roll], degrees=True)
        both = tilted(poles, own) // 2 + tilted(np.roll(poles, 16, 1), own.inv()) // 2
        hint = Tags(gpano(PosePitchDegrees=pitch, PoseRollDegrees=roll)).up
        assert degrees_between(hint, own.inv().apply([0, 0, 1])) < 0.01
        assert degrees_between(zenith(both, hint), hint) < 2


def test_only_a_poor_exposure_is_changed():
    pixels = pixels_of()
    assert well_exposed(pixels) is pixels
    assert 100 < np.median(well_exposed(pictures.exposed(pixels, -5))) < 160


def test_brackets_are_repeats_and_an_opened_door_is_not():
    pixels, opened = pixels_of(), pixels_of().copy()
    opened[280:520, 700:800] = pixels_of("05.jpg")[280:520, 700:800] // 3
    brackets = [pictures.exposed(pixels, stops) for stops in (-3, -1, 2)]
    shots = [pixels, *brackets, np.roll(pixels, 2, 1), opened, *map(pixels_of, NAMES[1:])]
    assert repeats([thumbnail(well_exposed(shot)) for shot in shots]) == {1: 0, 2: 0, 3: 0, 4: 0}
