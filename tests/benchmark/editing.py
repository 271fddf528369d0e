"""Prints the editor's seconds on a reconstructed tour: to load it, and to answer a local edit."""

import sys
import time
from pathlib import Path

from floorplan import Device
from tests.support.editor import Tab

EDITS = 3

start = time.perf_counter()
tab = Tab(Path(sys.argv[1]), camera_height=None, device=Device(sys.argv[2]))
loaded = time.perf_counter()
for _ in range(EDITS):
    tab.delete_door()
print(loaded - start, (time.perf_counter() - loaded) / EDITS)
