import numpy as np
import pytest
from PIL import ExifTags, Image

from floorplan.datasets import EXAMPLE
from floorplan.photos import UnusablePhoto, find_photos, load_panorama

SAMPLE = EXAMPLE / "panos" / "00.jpg"


@pytest.fixture
def image():
    with Image.open(SAMPLE) as opened:
        return opened.resize((1024, 512))


def test_finds_pictures_but_not_hidden_ones_nor_our_own(tmp_path):
    wanted = ["B.JPG", "a.b c.png", "upstairs/B.JPG", "厨房.jpeg"]
    for name in [*wanted, "._B.JPG", ".cache/x.jpg", "truth.json", "floorplan/B.layout.jpg"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert list(find_photos(tmp_path)) == wanted


@pytest.mark.parametrize(
    ("name", "mode"), [("a.png", "RGBA"), ("a.png", "P"), ("a.tif", "RGB"), ("a.jpg", "CMYK")]
)
def test_formats_give_the_same_pixels(tmp_path, image, name, mode):
    image.convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name)
    assert abs(load_panorama(tmp_path / name).pixels - np.asarray(image, int)).mean() < 3


def test_exif_orientation_is_undone(tmp_path, image):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.rotate(90, expand=True).save(tmp_path / "a.png", exif=exif)
    assert (load_panorama(tmp_path / "a.png").pixels == np.asarray(image)).all()


def test_a_large_picture_is_reduced(tmp_path, image):
    image.resize((5376, 2687)).save(tmp_path / "a.jpg")
    assert load_panorama(tmp_path / "a.jpg").pixels.shape == (1024, 2048, 3)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda image, path: path.touch(), "not a readable picture"),
        (lambda image, path: path.write_bytes(SAMPLE.read_bytes()[:30_000]), "cut off"),
        (lambda image, path: image.resize((800, 600)).save(path), "800 x 600 is not 2:1"),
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
