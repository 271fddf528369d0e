import pytest

from floorplan import pipeline
from floorplan.core.plan import FloorPlan
from tests.support.commands import succeed


def test_a_new_name_solves_nothing_and_a_new_height_does(tour, monkeypatch):
    (tour / "corrections.txt").write_text("rename 01.jpg to Garage\n")
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "assemble", None)
        succeed("reconstruct", tour, "--camera-height", 1.5)
    [floor] = FloorPlan.load(tour / "floorplan" / "plan.json").floors
    assert [room.kind for room in floor.rooms if room.name == "Garage"] == ["garage"]

    succeed("reconstruct", tour, "--camera-height", 1.4)
    [smaller] = FloorPlan.load(tour / "floorplan" / "plan.json").floors
    assert smaller.area / floor.area == pytest.approx((1.4 / 1.5) ** 2, abs=0.03)
