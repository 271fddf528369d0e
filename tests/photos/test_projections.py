"""Panoramas that are no plain sphere: crops without tags, cubes, stereo pairs and cylinders."""

import cv2
import numpy as np
import pytest

from floorplan.photos.finding import find_photos
from floorplan.photos.reading import UnusablePhoto
from floorplan.photos.unwrapping import load_panorama
from tests.support import pictures
from tests.support.pictures import cube_faces, pixels_of, save

NAMES = ["00.jpg", "04.jpg", "08.jpg"]
ROWS = 768  # of a bundled panorama


def difference(path, pixels, rows=slice(None)):
    """In grey levels. A horizon that is half a degree off gives 3."""
    panorama = load_panorama(path)
    assert panorama.fault is None
    found = cv2.resize(panorama.pixels, pixels.shape[1::-1], interpolation=cv2.INTER_AREA)
    return abs(found - pixels.astype(int))[rows].mean()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("top", "bottom", "padded"), [(77, 691, 0), (38, 640, 0), (0, 614, 77)])
def test_the_horizon_of_an_untagged_band_is_found(tmp_path, name, top, bottom, padded):
    pixels = pixels_of(name)
    save(np.pad(pixels[top:bottom], [(padded, padded), (0, 0), (0, 0)]), tmp_path / "a.png")
    found = load_panorama(tmp_path / "a.png").pixels
    [row] = np.flatnonzero((found == pixels[ROWS // 2]).all((1, 2)))
    assert (len(found), abs(row - ROWS // 2) * 180 / ROWS < 0.5) == (ROWS, True)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "pack",
    [
        lambda pixels: cv2.resize(pixels, (1920, 1080)),
        lambda pixels: np.vstack([pixels, np.roll(pixels, 6, 1)]),
        lambda pixels: cv2.resize(np.vstack([pixels, np.roll(pixels, 6, 1)]), (2048, 1024)),
        lambda pixels: np.hstack([pixels, np.roll(pixels, 6, 1)]),
    ],
    ids=["16:9", "over and under", "over and under at 2:1", "side by side"],
)
def test_a_squeezed_or_stereo_sphere_is_unpacked(tmp_path, name, pack):
    save(pack(pixels := pixels_of(name)), tmp_path / "a.jpg")
    assert difference(tmp_path / "a.jpg", pixels) < 2.5


@pytest.mark.parametrize("name", NAMES)
def test_cylinders_and_half_spheres_are_refused_by_name(tmp_path, name):
    cylinder, half = pictures.cylindrical(pixels_of(name)), pixels_of(name)[:, 384:1152]
    for picture, reason in [
        (cylinder, "cylindrical"),
        (np.hstack([half, half]), "VR180"),
        (pictures.two_fisheyes(pixels_of(name)), "not stitched"),
    ]:
        save(picture, tmp_path / "a.jpg")
        assert reason in load_panorama(tmp_path / "a.jpg").fault
    save(cylinder[80:-60], tmp_path / "a.jpg")
    with pytest.raises(UnusablePhoto, match="cylindrical"):
        load_panorama(tmp_path / "a.jpg")


@pytest.mark.parametrize(
    ("names", "turns"),
    [
        ([f"pano_{face}.jpg" for face in "frblud"], 0),
        ([f"Hall {face}.png" for face in ("Front", "Right", "Back", "Left", "Top", "Bottom")], 1),
        ([f"{face}.jpg" for face in ("pz", "px", "nz", "nx", "py", "ny")], 2),
        ([f"node1_o_{k}.jpg" for k in range(6)], 0),
        ([f"ab12_skybox{k}.jpg" for k in (1, 2, 3, 4, 0, 5)], 3),
    ],
    ids=["krpano", "words", "axes", "Pano2VR", "Matterport"],
)
def test_six_faces_are_one_panorama(tmp_path, names, turns):
    faces = cube_faces(pixels := pixels_of("04.jpg"))
    faces[4:] = np.rot90(faces[4], turns), np.rot90(faces[5], -turns)
    for name, face in zip(names, faces, strict=True):
        save(face, tmp_path / name)
    [cube] = find_photos(tmp_path).photos.values()
    assert difference(cube, pixels) < 2.5


def test_tiles_are_one_panorama_from_their_finest_whole_level(tmp_path):
    pictures.save_tiles(pixels := pixels_of("04.jpg"), folder := tmp_path / "tiles" / "0-bath")
    assert find_photos(tmp_path).photos == {"tiles/0-bath": folder}
    fine = difference(folder, pixels)
    (folder / "2/u/1/0.jpg").unlink()
    assert fine < difference(folder, pixels) < 3
    (folder / "1/u/0/0.jpg").unlink()
    with pytest.raises(UnusablePhoto, match="no whole level"):
        load_panorama(folder)


def test_numbered_photographs_are_no_cube(tmp_path):
    for k in range(6):
        pixels = pixels_of(f"0{k}.jpg")
        save(pixels, tmp_path / "spheres" / f"room_{k}.jpg")
        save(np.vstack([pixels, pixels]), tmp_path / "stereo" / f"room_{k}.jpg")
        save(cube_faces(pixels)[k], tmp_path / "mixed" / f"room_{'frblud'[k]}.jpg")
    assert [len(find_photos(tmp_path / name).photos) for name in ("spheres", "stereo")] == [6, 6]
    with pytest.raises(UnusablePhoto, match="six faces do not meet"):
        load_panorama(tmp_path / "mixed" / "room_f.jpg")
