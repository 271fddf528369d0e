"""What the benchmark runs on. Each input is made once, and kept in the work folder."""

import shutil
import subprocess
from functools import cached_property
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from floorplan.photos.finding import find_photos
from tests.support.commands import CLI

FIRST_SEED = 0  # of homes that nothing was tuned on
LARGE_TOUR, ORIGINAL = 300, (11008, 5504)
GRAIN = 7  # grey levels; without it an enlarged picture decodes far faster than a camera's


class Inputs:
    def __init__(self, work, tour=None):
        self.work, self.given = work, tour

    @cached_property
    def homes(self):
        """Generated homes in ZInD's form, with LARGE_TOUR panoramas or more among them."""
        folder = self.work / "homes"
        for seed in count(FIRST_SEED):
            if len(list(folder.glob("*/panos/*"))) >= LARGE_TOUR:
                return folder
            if not (folder / str(seed) / "zind_data.json").exists():
                shutil.rmtree(folder / str(seed), ignore_errors=True)
                command = [
                    *CLI,
                    "generate",
                    folder / str(seed),
                    "--seed",
                    str(seed),
                    "--width",
                    "1024",
                ]
                subprocess.run(command, check=True, capture_output=True)

    @property
    def home(self):
        return self.homes / str(FIRST_SEED)

    def tour(self, size):
        """The first so many of those panoramas in one folder, at 2,048 x 1,024."""
        files = sorted(self.homes.glob("*/panos/*"))[:size]
        return self._resized(f"tour-{size}", files, (2048, 1024))

    @property
    def usual(self):
        return self.given or self.tour(32)

    @property
    def originals(self):
        name = "originals-of-given" if self.given else "originals"
        return self._resized(name, find_photos(self.usual).photos.values(), ORIGINAL, GRAIN)

    def _resized(self, name, files, size, grain=0):
        folder, draft = self.work / name, self.work / f"{name}.partial"
        if not folder.exists():
            draft.mkdir(parents=True, exist_ok=True)
            noise = np.random.default_rng(0).integers(
                grain + 1, size=(*size[::-1], 3), dtype=np.uint8
            )
            for number, file in enumerate(files):
                picture = cv2.resize(cv2.imread(Path(file)), size, interpolation=cv2.INTER_CUBIC)
                cv2.imwrite(
                    draft / f"{number:03}.jpg",
                    cv2.add(picture, noise),
                    [cv2.IMWRITE_JPEG_QUALITY, 93],
                )
            draft.rename(folder)
        return folder
