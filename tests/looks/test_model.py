"""The published model, on the bundled tour."""

import pytest

import floorplan
from floorplan.api import NO_SECOND_LOOK
from floorplan.models.inference import exporting
from floorplan.models.owl import prompts as things
from floorplan.models.siglip import prompts
from floorplan.models.siglip.eye import Eye
from tests.support.commands import run, succeed


def test_every_prompt_has_its_vector():
    asked = {p for question in prompts.QUESTIONS for own in question.values() for p in own}
    assert prompts._vectors().keys() == asked
    assert things._vectors().keys() == {p for own in things.THINGS.values() for p in own}


def test_the_second_look_names_rooms_and_is_not_taken_twice(tour, look_model, monkeypatch):
    file = tour / "floorplan" / "plan.json"
    [before] = floorplan.FloorPlan.load(file).floors
    command = "reconstruct", tour, "--camera-height", 1.5, "--look-model", look_model
    monkeypatch.setattr(exporting, "converted", None)  # `download` has done that
    succeed(*command)
    [floor] = (plan := floorplan.FloorPlan.load(file)).floors
    assert {"kitchen", "bath", "bedroom", "living"} <= {room.kind for room in floor.rooms}
    assert floor.area == pytest.approx(before.area, rel=0.01)
    assert sum(door.kind == "hinged" for door in floor.doors) >= 3
    assert len(floor.windows) == len(before.windows)
    sills = [window.sill for window in floor.windows if window.sill]
    assert len(sills) > len(floor.windows) / 2
    # The kitchen has one unit, 0.6 m wide, in a corner.
    [counter] = (each for each in floor.fixtures if each.kind == "counter")
    [kitchen] = (room for room in floor.rooms if room.kind == "kitchen")
    assert counter.back.length == pytest.approx(0.6, abs=0.3)
    assert counter.outline.intersection(kitchen.outline).area > 0.95 * counter.outline.area

    monkeypatch.setattr(Eye, "embed", None)
    monkeypatch.setattr(Eye, "detect", None)
    succeed(*command)
    assert floorplan.FloorPlan.load(file) == plan


def test_without_the_model_one_line_says_what_is_missing(tour, caplog):
    succeed("reconstruct", tour, "--no-second-look")
    assert caplog.messages == []
    succeed("reconstruct", tour)
    assert caplog.messages == [NO_SECOND_LOOK]


def test_a_folder_without_the_whole_model_is_refused(tour, tmp_path):
    (tmp_path / "siglip.safetensors").write_bytes(b"cut short")
    assert "does not hold the whole" in run("reconstruct", tour, "--look-model", tmp_path).stderr
