"""Prints the warm networks' seconds: for one layout alone, and for each of 32 with their pairs."""

import sys
import time
from itertools import batched
from statistics import median

from floorplan.core.threads import in_threads
from floorplan.models.inference.predictor import Predictor
from tests.support.pictures import pixels_of


def seconds(work, repeats):
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times[1:])


def main(device):
    pictures = [pixels_of(f"{k % 11:02}.jpg") for k in range(32)]
    alone, many = Predictor(device=device, single=True), Predictor(device=device)
    one = seconds(lambda: alone.encode(pictures[:1]), 9)

    def layouts():
        batches = in_threads(many.encode, batched(pictures, many.batch, strict=False))
        return [encoded for batch in batches for encoded in batch]

    tour = layouts()
    print(one, seconds(layouts, 1) / 32, seconds(lambda: list(many.match_all(tour)), 1))


if __name__ == "__main__":
    main(sys.argv[1])
