"""corrections.txt: how it is read, and what it does to the bundled tour."""

import unicodedata
from dataclasses import replace

import pytest
import shapely
from shapely import LineString, box

import floorplan
from floorplan import FloorplanError
from floorplan.core.geometry import Pose
from floorplan.core.observations import Role
from floorplan.corrections.edits import apply_edits
from floorplan.corrections.lengths import metres_of
from floorplan.corrections.lines import Join, LeaveOut, Measure, OnFloor, Rename
from floorplan.corrections.placing import constraints_of
from floorplan.corrections.reading import read_corrections
from floorplan.photos.finding import TourFolder
from floorplan.pipeline import assemble
from tests.support.commands import run, succeed, tour_of
from tests.support.homes import HEIGHT, LIVING, assert_close, layout_at, observed
from tests.support.plans import home, plan_of

FILES = ["a.jpg", "up/b.JPG", "up/c.jpg", "down/c.jpg", "door to yard.jpg", "küche.jpg"]
TEXT = """\
# Küche
rename a.jpg to Bedroom #2 # the small one
rename door to yard.jpg to Way to garden
Rename the Closet near küche.jpg to "厨房"
length of b is 3,84 m
put up/c.jpg on Floor 2
rename the floor of down\\c.jpg to Souterrain
leave out B.jpg
join a.jpg and küche.jpg
separate a and up/c
"""
LINES = [
    Rename(2, "a.jpg", None, "Bedroom #2"),
    Rename(3, "door to yard.jpg", None, "Way to garden"),
    Rename(4, "küche.jpg", "Closet", "厨房"),
    Measure(5, "up/b.JPG", None, "length", 3.84),
    OnFloor(6, "up/c.jpg", "Floor 2", alone=True),
    OnFloor(7, "down/c.jpg", "Souterrain", alone=False),
    LeaveOut(8, "up/b.JPG"),
    Join(9, ("a.jpg", "küche.jpg"), wanted=True),
    Join(10, ("a.jpg", "up/c.jpg"), wanted=False),
]


def read(folder, photos):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return read_corrections(TourFolder(folder, {name: folder / name for name in photos}, files))


def joined_plan(tour, lines):
    return apply_edits(assemble(tour, HEIGHT, constraints_of(lines, tour.files)), lines)


def corrected(tour, *lines, height=1.5):
    (tour / "corrections.txt").write_text("\n".join(lines), "utf-8")
    return floorplan.reconstruct(tour, camera_height=height, cache=tour / "floorplan")


def room_at(plan, file):
    [(floor, camera)] = [(f, c) for f in plan.floors for c in f.cameras if c.file == file]
    return floor.room_of(camera)


def floors(plan):
    return {floor.name: [camera.file[:2] for camera in floor.cameras] for floor in plan.floors}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("corrections.txt", TEXT.encode()),
        ("Corrections.TXT", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("corrections.txt.txt", TEXT.replace("\n", "\r\n").encode("utf-16")),
        ("corrections", ("\ufeff" + TEXT).encode("utf-16-be")),
        ("corrections.txt", unicodedata.normalize("NFD", TEXT).replace("\n", "\r").encode()),
        ("corrections.txt", TEXT.replace(" ", "\u00a0").replace('"厨房"', "“厨房”").encode()),
        ("corrections.txt", TEXT.replace(" ", " \t").replace("\n", " \n  ").strip().encode()),
    ],
)
def test_it_reads_the_same_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read(tmp_path, FILES) == LINES


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"renme a.jpg to Hall", "is no correction"),
        (b"rename a.jpg Hall", 'write it as "rename PHOTO to NAME"'),
        (b"leave out", 'write it as "leave out PHOTO"'),
        (b"rename aa.jpg to Hall", r"no photograph aa.jpg in the tour \(the nearest name is a.jpg"),
        (b"leave out a.jpg, z.jpg", "no photograph z.jpg"),
        (b"leave out ,", 'write it as "leave out PHOTO"'),
        (b"rename a.jpg to Den; leave out z", "no photograph z in"),
        (b"rename a.jpg to Den; leve out b.jpg", "may hold a second correction"),
        (b"rename a.jpg to Den, b.jpg to Hall", "may hold a second correction"),
        (b"rename a.jpg to Den leave out b.jpg", "may be a second correction"),
        (b"leave out c.jpg", "may be up/c.jpg or down/c.jpg"),
        (b"length of a.jpg is 384", "no length with a unit"),
        (b"length of a.jpg is 3,840 mm", "thousands or decimals"),
        (b"join a.jpg and A.JPG", "names a.jpg twice"),
        ("rename a.jpg to Küche".encode("cp1252"), "save the file as UTF-8"),
    ],
)
def test_a_mistake_gets_its_line_and_its_cause(tmp_path, line, cause):
    (tmp_path / "corrections.txt").write_bytes(b"# mine\n\n" + line)
    with pytest.raises(FloorplanError, match=f"corrections.txt, line 3: .*{cause}"):
        read(tmp_path, FILES)


@pytest.mark.parametrize(
    "line",
    [
        "rename a.jpg to Study; leave out b.jpg",
        "rename a.jpg to Study;leave out b;",
        "rename a.jpg to Study, leave out b.jpg",
        "Rename a.jpg to Study. Leave out b.jpg.",
        "rename a.jpg to Study and then leave out b.jpg",
        'rename a.jpg to "Study"; leave out "b.jpg" # private',
        "rename a.jpg to “Study”, and leave out b.jpg",
    ],
)
def test_two_corrections_may_share_a_line(tmp_path, line):
    (tmp_path / "corrections.txt").write_text(line, "utf-8")
    expected = [Rename(1, "a.jpg", None, "Study"), LeaveOut(1, "up/b.JPG")]
    assert read(tmp_path, FILES) == expected


def test_a_line_may_hold_corrections_of_every_kind(tmp_path):
    lines = [line.partition(" # ")[0] for line in TEXT.splitlines()[1:]]
    (tmp_path / "corrections.txt").write_text("; ".join(lines), "utf-8")
    assert read(tmp_path, FILES) == [replace(line, number=1) for line in LINES]


@pytest.mark.parametrize(
    "name",
    ["Kitchen; dining", "Bath, separate WC and shower", "Store; put away on Sundays", "Den;",
     "Hall, length of house", "Study, see a.jpg", '"Study; leave out a.jpg"'],
)  # fmt: skip
def test_a_name_may_hold_commas_and_semicolons(tmp_path, name):
    (tmp_path / "corrections.txt").write_text(f"rename a.jpg to {name}")
    rename = Rename(1, "a.jpg", None, name.strip('"'))
    assert read(tmp_path, FILES) == [rename]
    (tmp_path / "corrections.txt").write_text(f"rename a.jpg to {name}; leave out b.jpg")
    assert read(tmp_path, FILES) == [rename, LeaveOut(1, "up/b.JPG")]


@pytest.mark.parametrize(
    ("typed", "files"),
    [
        ("c.jpg, b.jpg", ["c.jpg", "b.jpg"]),
        ("b,a;", ["b.jpg", "a.jpg"]),
        ('"b.jpg"; "a.jpg"', ["b.jpg", "a.jpg"]),
        ("b, c, and a", ["b.jpg", "c.jpg", "a.jpg"]),
        ("a, b", ["a, b.jpg"]),
        ("c.jpg, a, b.jpg and bed and bath; 2.jpg", ["c.jpg", "a, b.jpg", "bed and bath; 2.jpg"]),
        ("bath, separate wc.jpg", ["bath, separate wc.jpg"]),
    ],
)
def test_leave_out_takes_a_list(tmp_path, typed, files):
    (tmp_path / "corrections.txt").write_text(f"leave out {typed}")
    tour = ["a.jpg", "b.jpg", "c.jpg", "a, b.jpg", "bed and bath; 2.jpg", "bath.jpg"]
    lines = read(tmp_path, [*tour, "bath, separate wc.jpg"])
    assert lines == [LeaveOut(1, file) for file in files]


@pytest.mark.parametrize("beside_the_right_one", [False, True])
@pytest.mark.parametrize(
    "name",
    ["tour/corrections (1).txt", "tour/corrections.md", "tour/floorplan/corrections.txt",
     "tour/Copy of Corrections.txt", "tour/corections.txt", "tour/up/corrections.docx",
     "out/corrections.txt"],
)  # fmt: skip
def test_a_misnamed_or_misplaced_file_stops_the_run(tmp_path, name, beside_the_right_one):
    tour = tour_of(tmp_path / "tour", "05.jpg", "06.jpg")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("leave out 05.jpg")
    if beside_the_right_one:
        (tour / "corrections.txt").write_text("rename 06.jpg to Den")
    result = run("reconstruct", tour, "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert result.stderr.startswith(f"Error: {tmp_path / name} would not be read")
    assert not (tmp_path / "out" / "report.html").exists()


def test_a_file_one_folder_up_stops_the_run_if_it_leaves_out_a_photograph(tmp_path):
    tour = tour_of(tmp_path / "panos", "05.jpg")
    (tmp_path / "corrections.txt").write_text("leave out 06.jpg")
    assert read(tour, ["05.jpg"]) == []
    (tmp_path / "corrections.txt").write_text("leave out 05.jpg")
    with pytest.raises(FloorplanError, match="would not be read"):
        read(tour, ["05.jpg"])


def test_backups_copies_and_other_files_stop_nothing(tmp_path):
    for name in "corrections.txt", "corrections (1).txt":
        (tmp_path / name).write_text("leave out a.jpg")
    others = ["corrections.txt~", "corrections.txt.bak", ".corrections.txt.swp", "corrections.rtf",
              "colour correction.jpg", "lens corrections.xmp", "connections.txt"]  # fmt: skip
    for name in others:
        (tmp_path / name).write_text("other")
    assert read(tmp_path, FILES) == [LeaveOut(1, "a.jpg")]


def test_a_word_processors_file_is_not_passed_over(tmp_path):
    (tmp_path / "corrections.rtf").write_text("{\\rtf1 leave out a.jpg}")
    with pytest.raises(FloorplanError, match="not plain text"):
        read(tmp_path, FILES)


@pytest.mark.parametrize(
    "typed",
    ["3.81 m", "3,81m", "381 CM", "3810 mm", "3.81 metres", "12' 6\"", "12'6", "12\u2019-6\u201d",
     "12 ft 6 in", "12.5 feet", "150 in", "12' 6''"],
)  # fmt: skip
def test_lengths(typed):
    assert metres_of(typed) == pytest.approx(3.81)


@pytest.mark.parametrize("typed", ["12' 6 1/2\"", "12' 6½\"", "150 1/2 in"])
def test_fractions_of_an_inch(typed):
    assert metres_of(typed) == pytest.approx(3.8227)


def test_a_name_survives_a_rerun_with_another_photograph_gone(tour):
    (tour / "corrections.txt").write_text("rename 07.jpg to <b>=Büro [red]", "utf-8")
    (tour / "00.jpg").unlink()
    succeed("reconstruct", tour)
    plan = floorplan.FloorPlan.load(tour / "floorplan" / "plan.json")
    assert room_at(plan, "07.jpg").name == "<b>=Büro [red]"


def test_one_length_sets_the_scale(tour):
    before = corrected(tour, height=None)
    plan = corrected(tour, "width of 07.jpg is 3 m", height=None)
    factor = 3 / min(room_at(before, "07.jpg").size)
    assert abs(factor - 1) > 0.02
    assert min(room_at(plan, "07.jpg").size) == pytest.approx(3, abs=0.002)
    assert plan.floors[0].area == pytest.approx(before.floors[0].area * factor**2, rel=0.002)
    assert plan.scale.source == "measured"
    assert plan.scale.camera_height == pytest.approx(before.scale.camera_height * factor, abs=0.002)


def test_a_photograph_left_out_is_in_no_result(tour):
    [floor] = corrected(tour).floors
    picture = corrected(tour).picture_of(floor.cameras[7])
    plan = corrected(tour, "leave out 07.jpg")
    assert [(e.file, e.reason) for e in plan.unplaced] == [
        ("07.jpg", "left out by the corrections")
    ]
    assert picture not in plan.pictures.values()
    assert picture not in (tour / "floorplan" / ".floorplan" / "cache.zip").read_bytes()


def test_put_moves_one_panorama_and_rename_floor_names_them_all(tour):
    moved = floors(corrected(tour, "put 07.jpg on basement"))
    assert (list(moved), moved["Basement"]) == (["Basement", "Floor 1"], ["07"])
    assert len(floors(corrected(tour, "put 07.jpg on floor 1"))["Floor 1"]) == 11
    assert len(floors(corrected(tour, "rename floor of 07.jpg to 一階"))["一階"]) == 11


def test_a_forbidden_join_is_not_made(tour):
    groups = floors(corrected(tour, "separate 05.jpg and 06.jpg")).values()
    assert not any({"05", "06"} <= set(group) for group in groups)
    assert sum(map(len, groups)) == 11


def test_a_forced_join_takes_the_door_that_both_photographs_see():
    hall, study = box(0, 0, 3.2, 5), box(3.32, 2.5, 5.9, 4.3)
    door = (Role.CLOSED_DOOR, LineString([(3.26, 2.7), (3.26, 3.55)]))
    poses = Pose(1.5, 1.1, 0.4), Pose(4.5, 3.5, 2)
    tour = observed(
        [layout_at(pose, room, [door]) for pose, room in zip(poses, (hall, study), strict=True)], []
    )
    assert len(joined_plan(tour, []).floors) == 2
    join = Join(4, ("1.jpg", "0.jpg"), wanted=True)
    [floor] = joined_plan(tour, [join]).floors
    one, other = (camera.floor_from_camera for camera in floor.cameras)
    assert_close(one.inverse() @ other, poses[0].inverse() @ poses[1], 0.04, 0.3)

    doorless = replace(tour, layouts=[tour.layouts[0], layout_at(poses[1], study, [])])
    with pytest.raises(FloorplanError, match="line 4: they share no view"):
        joined_plan(doorless, [join])


def test_two_names_divide_an_open_plan():
    lines = [Rename(1, "0.jpg", None, "Dining"), Rename(2, "1.jpg", None, "Lounge")]
    plan = apply_edits(plan_of(), lines)
    dining, lounge = room_at(plan, "0.jpg"), room_at(plan, "1.jpg")
    assert (dining.name, lounge.name) == ("Dining", "Lounge")
    assert dining.area + lounge.area == pytest.approx(LIVING.area, rel=0.005)
    assert shapely.intersection(dining.outline, lounge.outline).area < 1e-6


def test_a_numbered_room_is_found_by_its_name_and_keeps_its_kind():
    living, bedroom = home().rooms
    bedroom = replace(bedroom, name="Bedroom 2", kind="bedroom", presumed=True)
    plan = plan_of(replace(home(), rooms=(living, bedroom)))
    for near in "Bedroom", "bedroom 2":
        _, room = apply_edits(plan, [Rename(1, "1.jpg", near, "Study")]).floors[0].rooms
        assert (room.name, room.kind, room.presumed) == ("Study", "bedroom", False)
    with pytest.raises(FloorplanError, match="is drawn as Bedroom 1"):
        apply_edits(plan, [Rename(1, "1.jpg", "Bedroom 1", "Study")])


@pytest.mark.parametrize(("metres", "drawn"), [(5.6, 5.8), (3.9, 3.8)])
def test_a_length_may_be_of_a_whole_room_or_of_its_main_part(metres, drawn):
    room = replace(home().rooms[0], outline=box(0, 0, 3.2, 3.8) | box(3, 0, 5.8, 0.9))
    plan = plan_of(replace(home(), rooms=(room,)))
    scale = apply_edits(plan, [Measure(1, "0.jpg", None, "length", metres)]).scale
    assert scale.camera_height == pytest.approx(HEIGHT * metres / drawn)


def test_a_room_without_a_photograph_is_named_by_one_near_it():
    plan = apply_edits(plan_of(), [Rename(1, "1.jpg", "bedroom", "Study")])
    assert [room.name for room in plan.floors[0].rooms] == ["Room", "Study"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["leave out 07.jpg", "rename 07.jpg to Den"], "line 1 leaves 07.jpg out"),
        (["join 05 and 06", "separate 06 and 05"], "it contradicts line 1"),
        (["length of 07 is 4 m", "width of 07 is 3 m"], "one length sets the scale"),
        (["", "length of 07 is 4 ft"], "check the unit and the room"),
        (["", "rename Garage near 07 to Den"], "no room within 3 m of 07.jpg is drawn as Garage"),
        (["put 05 on attic", "join 05 and 06"], "they are on different floors"),
    ],
)
def test_a_correction_that_cannot_hold_loses_no_result(tour, lines, cause):
    before = (tour / "floorplan" / "plan.json").read_bytes()
    (tour / "corrections.txt").write_text("\n".join(lines))
    result = run("reconstruct", tour, "--camera-height", 1.5)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: corrections.txt, line 2: ")
    assert cause in result.stderr
    assert (tour / "floorplan" / "plan.json").read_bytes() == before
