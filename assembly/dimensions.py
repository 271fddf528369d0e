"""Facts of building, and resolutions, that several stages share. Lengths are in metres."""

MIN_THICKNESS = 0.08  # the thinnest partition: studs on the flat, boarded on both sides
USUAL_THICKNESS = 0.12  # of a wall between rooms: studs, boarded on both sides
OUTER_THICKNESS = 0.16  # nominal: nobody sees an outer wall's other face
MAX_THICKNESS = 0.62  # a wider gap between rooms is space that nobody photographed
DOOR_HEIGHT = 2.03  # of a leaf
JAMB = 0.03  # of wall left between an opening and a corner
GRID = 0.001  # corners are rounded to it, so that neighbouring shapes share them exactly
