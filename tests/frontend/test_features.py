from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from floorplan.frontend import features
from floorplan.models.inference.predictor import Encoded
from floorplan.photos.preparing import level
from tests.support.commands import PANOS
from tests.support.homes import CAMERAS, layout_at


@pytest.mark.parametrize(("aside", "is_turned"), [((0.9, 0.1, 0), True), ((0.1, 0.9, 0), False)])
def test_a_vague_shot_is_turned_only_to_what_looks_like_a_room(aside, is_turned, monkeypatch):
    def reading(spread, scene_classes):
        layout = layout_at(CAMERAS[0])
        room = replace(layout.room, spread=np.full_like(layout.room.spread, spread))
        layout = replace(layout, room=room, scene_classes=np.array(scene_classes))
        return [Encoded(layout, None, None)]

    readings = iter([reading(0.5, (0.9, 0.1, 0)), reading(0.005, aside)])
    monkeypatch.setattr(features, "encode_facing", lambda *_: next(readings))
    monkeypatch.setattr(features, "_other_zeniths", lambda *_: [(np.array([1.0, 0, 0]), 0.7)])
    [(found, _)] = features.extract_features([level(PANOS / "00.jpg")], None, 1)
    assert (found.up is not None) == is_turned


@pytest.mark.parametrize(("spread", "passes"), [(0.01, 1), (0.08, 2)])
def test_a_clear_room_with_a_dull_ceiling_is_encoded_once(spread, passes, monkeypatch):
    layout = layout_at(CAMERAS[0])
    room = replace(layout.room, spread=np.full_like(layout.room.spread, spread))
    encode = Mock(return_value=[Encoded(replace(layout, room=room), None, None)])
    monkeypatch.setattr(features, "encode_facing", encode)
    monkeypatch.setattr(features, "uprightness", lambda _: 0.3)
    features.extract_features([level(PANOS / "00.jpg")], None, 1)
    assert encode.call_count == passes
