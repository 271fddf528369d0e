"""Prints the warm networks' seconds: for each of 32 layouts, and for all their pairs."""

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
    many = Predictor(device=device)

    def layouts():
        batches = in_threads(many.encode, batched(pictures, many.batch, strict=False))
        return [encoded for batch in batches for encoded in batch]

    tour = layouts()
    print(seconds(layouts, 1) / 32, seconds(lambda: list(many.match_all(tour)), 1))


if __name__ == "__main__":
    main(sys.argv[1])
