"""Picking pairs in a large tour, against a made-up building whose overlaps are known."""

from types import SimpleNamespace

import numpy as np
import pytest

from floorplan.core.floor_names import numbered
from floorplan.frontend.candidates import PAIRS_PER_PANORAMA, Candidates


def building(rng, rooms, each):
    """Cameras of one room overlap, as do two on either side of a door. Looks hint at both."""
    owners = np.arange(rooms).repeat(each)
    overlap = np.where(owners == owners[:, None], 7.0, -5.0)
    descriptor = rng.normal(size=(rooms, 1, 64))[owners] + rng.normal(size=(len(owners), 16, 64))
    for room in range(1, rooms):
        a, b = room * each, rng.integers(room * each)
        overlap[a, b] = overlap[b, a] = 4
        # Each is seen through the door from the other.
        descriptor[a, :5], descriptor[b, :5] = descriptor[b, -5:], descriptor[a, -5:]
    return [SimpleNamespace(descriptor=own) for own in descriptor], overlap


def matched(tour, overlap, floors=None, **options):
    candidates, pairs = Candidates(tour, floors or [None] * len(tour), **options), []
    while picked := candidates.next_round():
        pairs += picked
        for a, b in picked:
            candidates.learn(a, b, overlap[a, b])
    assert len(set(pairs)) == len(pairs)
    return pairs


@pytest.mark.parametrize(("seed", "rooms", "each"), [(0, 100, 3), (1, 150, 2), (2, 50, 4)])
def test_the_budget_finds_every_room_and_most_doors_that_one_pair_sees(seed, rooms, each):
    tour, overlap = building(np.random.default_rng(seed), rooms, each)
    pairs = matched(tour, overlap)
    assert len(pairs) < 1.05 * PAIRS_PER_PANORAMA * len(tour)
    assert sum(overlap[pair] == 7 for pair in pairs) == rooms * each * (each - 1) / 2
    assert sum(overlap[pair] == 4 for pair in pairs) > 0.7 * (rooms - 1)


def test_a_usual_tour_has_all_its_pairs_but_those_between_floors():
    tour, overlap = building(np.random.default_rng(0), 7, 7)
    assert len(matched(tour, overlap)) == 49 * 48 / 2
    floors = [numbered(1)] * 20 + [numbered(2)] * 28 + [None]
    assert len(matched(tour, overlap, floors)) == 49 * 48 / 2 - 20 * 28


def test_a_pair_that_is_asked_for_is_matched():
    tour, overlap = building(np.random.default_rng(0), 100, 3)
    pairs = set(matched(tour, overlap))
    spare = next((0, b) for b in range(1, 300) if (0, b) not in pairs)
    assert spare in matched(tour, overlap, asked=[spare[::-1]])
